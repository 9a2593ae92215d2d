"""What docs/architecture.md promises a newcomer."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import presto
from presto.fields import FIELDS, Analysis, is_shared

PACKAGE = Path(presto.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in PACKAGE.rglob("*.py")
}


def imported(tree):
    """Inside functions and for type checkers too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield inner if (inner := f"{node.module}.{alias.name}") in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_have_no_cycle():
    graph = {name: set(imported(tree)) & set(MODULES) for name, tree in MODULES.items()}
    graph["presto"] = set()  # it holds the version, and resolves the API's names when they are first used
    assert "presto.tagging.cascade" in graph["presto.pipeline"]
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_a_public_class_name_has_one_meaning():
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    assert homes["Document"] == ["presto.document"]
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


def test_an_analysis_has_the_registry_s_shared_fields():
    assert Analysis._fields == tuple(name for name, field in FIELDS.items() if is_shared(field))
