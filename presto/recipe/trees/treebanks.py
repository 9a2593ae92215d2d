"""The trees that the shipped parser learns from."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from presto.files import write_text
from presto.recipe.sources import Sources
from presto.recipe.trees import nodes, penn
from presto.recipe.trees.conventions import reconcile

# ALTS's development set and Sequoia's test set are kept for scoring.
TREEBANKS = {
    "alts": ("ud/fr_alts-ud-train*",),
    "sequoia": ("ud/fr_sequoia-ud-train*",),
    "sequoia-dev": ("ud/fr_sequoia-ud-dev*",),
    "gsd": ("ud/fr_gsd-*",),
    "fqb": ("ud/fr_fqb-*",),
    "profiterole": ("ud/frm_profiterole-*",),
    "partut": ("ud/fr_partut-*",),
    "speech": ("ud/fr_rhapsodie-*", "ud/fr_parisstories-*"),
}
SCORED = {"alts_dev": "ud/fr_alts-ud-dev.conllu", "sequoia_test": "ud/fr_sequoia-ud-test.conllu"}


def write(sources: Sources, folder: Path, changes: Counter[str]) -> dict[str, Path]:
    """Each corpus as CoNLL-U, in the conventions of ALTS. `changes` counts what each rule changes."""

    def written(name: str, trees: Iterable[nodes.Tree]) -> Path:
        write_text(path := folder / f"{name}.conllu", "".join(map(nodes.as_conllu, trees)))
        return path

    paths = {}
    for name, patterns in TREEBANKS.items():
        reconcile(trees := list(nodes.read(sources.files(*patterns))), name, changes)
        paths[name] = written(name, trees)
    return paths | {"penn": written("penn", penn.trees(sources.files("penn/1*.psd")))}
