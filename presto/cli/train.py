"""`presto train`, and what the workflow's `model` and `parser` targets call."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli import options
from presto.settings import EngineName, Part, TrainSettings

Gold = Annotated[list[Path], typer.Argument(metavar="GOLD...", help="Corrected tables or CoNLL-U: files or folders.")]
Base = Annotated[
    str | None,
    typer.Option("--from", metavar="MODEL", help="Adapt this model; 'default' is the shipped one."),
]
Trials = Annotated[int, typer.Option(min=0, metavar="N", help="Try N other settings on the development split.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")]
Data = Annotated[Path, typer.Option(metavar="DIR", envvar="PRESTO_DATA", help="The downloaded sources.")]
Work = Annotated[Path, typer.Option(metavar="DIR", help="Where checkpoints are kept.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same split and the same model.")]


def train(
    gold: Gold,
    output: Output,
    base: Base = None,
    engine: Annotated[EngineName, typer.Option(help="The tagger to train.")] = "presto",
    tune: Trials = 0,
    seed: Seed = 0,
    rules_only: Annotated[
        bool,
        typer.Option("--rules-only", help="Leave the networks as they are, and learn rules on top of them."),
    ] = False,
    keep_if_better: Annotated[
        bool,
        typer.Option(
            "--keep-if-better", help="Save the starting model instead, unless the new one beats it beyond chance."
        ),
    ] = False,
    only: Annotated[
        Part | None, typer.Option(help="Default: the tagger, and the parser too if the gold has trees.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Train a model on your corrected text. Prints its scores on the sentences held out."""
    from presto.formats.gold import find_gold, read_gold
    from presto.training.fit import train_to

    golds = [read_gold(path) for path in find_gold(gold)]
    about = train_to(
        output, golds, TrainSettings(base, engine, tune, seed, rules_only, keep_if_better, only=only), force
    )
    trained = {"tagger": about} | ({"parser": about["parser"]} if "parser" in about else {})
    measures = ["pos", "lemma", *["uas", "las"] * ("parser" in about)]
    print("model", "split", "tokens", *measures, sep="\t")
    for name, is_base in [(base or "default", True), (output, False)]:
        for part in ("development", "test"):
            own = (each["scores"].get("base", {}) if is_base else each["scores"] for each in trained.values())
            if scores := {key: value for each in own for key, value in each.get(part, {}).items()}:
                cells = (f"{scores[key]:.2f}" if key in scores else "" for key in measures)
                print(name, part, scores.get("tokens") or scores["words"], *cells, sep="\t")
    for name, each in trained.items():
        what = "model" if len(trained) == 1 else name
        if each["gain"]:
            print(f"Against the starting {what}: {each['gain']['evidence']}.", file=sys.stderr)
        if keep_if_better:
            print(f"{output} holds the {'new' if each['adapted'] else 'starting'} {what}.", file=sys.stderr)


def rebuild(
    data: Data,
    lexicon: Annotated[Path, typer.Option(metavar="FILE", help="From `presto lexicon build`.")],
    output: Output,
    work: Work,
    seed: Seed = 1,
    jobs: options.Jobs = 1,
) -> None:
    """Make the shipped model from its sources."""
    from presto.training.fit import require_torch

    require_torch()
    from presto.recipe.distil import Recipe
    from presto.recipe.rebuild import make_model
    from presto.recipe.sources import Sources

    make_model(Sources(data), lexicon, work, Recipe(seed), jobs).save(output)


def rebuild_parser(data: Data, output: Output, work: Work, seed: Seed = 1, jobs: options.Jobs = 1) -> None:
    """Make the shipped parser from its sources, for the shipped tagger."""
    from presto.training.fit import require_torch

    require_torch()
    from presto.pipeline import load
    from presto.recipe.sources import Sources
    from presto.recipe.trees.rebuild import ParserRecipe, make_parser

    make_parser(Sources(data), load(tagset="cattex"), output, work, ParserRecipe(seed), jobs)


COMMANDS = [train]
HIDDEN = [rebuild, rebuild_parser]
