"""`presto explain`, and the commands under `presto lexicon`."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from presto.cli import options
from presto.errors import PrestoError

if TYPE_CHECKING:
    from presto.lexicon.rules import Rule

Pairs = Annotated[
    list[Path],
    typer.Argument(
        metavar="PAIRS...",
        help="Files or folders: lines of old spelling, tab, modern spelling; or TEI with orig and reg.",
    ),
]


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    sys.stdout.buffer.write("".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]).encode())


def explain(
    form: Annotated[str, typer.Argument(metavar="FORM", help="A word, as it is written in the text.")],
    tagset: options.Tagset = None,
    model: options.Model = "default",
    rules: options.Rules = None,
    patches: options.Patches = None,
) -> None:
    """List a form's analyses, each with its modern form and the rules that lead there."""
    from presto import pipeline
    from presto import tagset as tagsets

    tagger = pipeline.load_with(options.tagger(model, tagset, rules, patches))
    rows = []
    for each in tagger.explain(form.strip()):
        tag = tagsets.convert(each.pos, each.lemma, tagger.tagset)
        used = " ".join(rule.id for rule in each.rules)
        rows.append((each.modern, each.lemma, tag, each.morph or "_", each.origin, f"{each.cost:g}", used or "_"))
    _print_table(["modern", "lemma", "pos", "morph", "origin", "cost", "rules"], dict.fromkeys(rows))


def audit(
    inputs: options.Inputs,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Number of pairs to list.")] = 1000,
    tagset: options.Tagset = None,
    model: options.Model = "default",
    rules: options.Rules = None,
    patches: options.Patches = None,
) -> None:
    """List your texts' commonest forms whose lemma comes from a rule, a corpus or a guess. The output is a patch."""
    from presto import formats
    from presto.formats.lines import one_line
    from presto.formats.tables import as_text
    from presto.steps import auditing

    paths, faults = [path for path, _ in formats.find_inputs(inputs)], options.Faults()
    pairs = auditing.audit(paths, options.tagger(model, tagset, rules, patches), faults)[:top]
    rows = (["skip", *row[:5], str(count), row.origin, one_line(context)] for count, row, context in pairs)
    header = ["action", "form", "lemma", "pos", "morph", "norm", "count", "origin", "context"]
    _print_table(header, (list(map(as_text, row)) for row in rows))
    if faults:
        raise PrestoError(f"{len(faults)} of {len(paths)} files could not be read")


def build(
    data: Annotated[Path, typer.Option(metavar="DIR", envvar="PRESTO_DATA", help="The downloaded sources.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .safetensors file.")],
    force: options.Force = False,
) -> None:
    """Compile the modern lexicon from the LEFFF and the lemma lists."""
    from presto import outputs
    from presto.lexicon.rules import SHIPPED_RULES, read_rules
    from presto.recipe.lexicon import build_lexicon
    from presto.recipe.sources import Sources

    if output.suffix != ".safetensors":
        raise PrestoError("the compiled lexicon's name ends in .safetensors")
    with outputs.staged_file(output, "lexicon", force) as staged:
        build_lexicon(Sources(data), read_rules([SHIPPED_RULES])).save(staged)


def archaise(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")],
    year: Annotated[int | None, typer.Option(help="Use only the rules whose period holds this year.")] = None,
    tagset: Annotated[Literal["presto", "cattex"], typer.Option(help="Tags of the TreeTagger lexicon.")] = "presto",
    model: options.Model = "default",
    rules: options.Rules = None,
    patches: options.Patches = None,
    force: options.Force = False,
) -> None:
    """Write the lexicon with its old spellings, as a table and for TreeTagger."""
    from presto import outputs, pipeline
    from presto.lexicon import archaisation

    table = archaisation.archaised(pipeline.load_with(options.tagger(model, None, rules, patches)).analyser, year)
    with outputs.staged(output, "lexicon", force) as stage:
        archaisation.write(table, stage, "pos" if tagset == "presto" else tagset)
    print(f"{len(table):,} analyses written to {output}", file=sys.stderr)


def _evidence(paths: list[Path], own_rules: list[Path] | None) -> tuple[list[tuple[str, str]], list[Rule]]:
    from presto.lexicon.induction import distinct_pairs
    from presto.lexicon.pairs import word_pairs
    from presto.lexicon.rules import SHIPPED_RULES, read_rules

    rules = read_rules([SHIPPED_RULES, *(own_rules or ())])
    if not (counted := word_pairs(paths)) or not (pairs := distinct_pairs(counted, rules)):
        raise PrestoError("these files hold no pair of an old and a modern word")
    return pairs, rules


def propose(
    pairs: Pairs,
    min_count: Annotated[int, typer.Option(min=1, metavar="N", help="Distinct pairs that a rule must explain.")] = 3,
    min_precision: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="Share of its matches in which it must be right."),
    ] = 0.02,
    rules: options.Rules = None,
) -> None:
    """Propose rules for the spellings that no rule explains. The output is a rule file."""
    from presto.lexicon import induction
    from presto.lexicon.rules import COLUMNS

    found = induction.propose(*_evidence(pairs, rules), min_count, min_precision)
    rows = ([*(each.row[name] for name in COLUMNS), each.pairs, f"{each.precision:.3f}"] for each in found)
    _print_table([*COLUMNS, "count", "precision"], rows)


def costs(pairs: Pairs, rules: options.Rules = None) -> None:
    """Count how often each rule is used, and give the cost that this implies."""
    from presto.lexicon import induction

    found = induction.learn_costs(*_evidence(pairs, rules))
    rows = ([each.row["id"], each.row["cost"], each.cost, each.pairs, f"{each.precision:.3f}"] for each in found)
    _print_table(["id", "cost", "learnt_cost", "count", "precision"], rows)


COMMANDS = [explain]
GROUP = ("lexicon", "Build the lexicon, and work on its spelling rules.", [audit, archaise, propose, costs, build])
