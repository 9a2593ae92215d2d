"""`presto train`, and `presto rebuild`, which the workflow's `model` target calls."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli import options
from presto.settings import EngineName, TrainSettings

Gold = Annotated[list[Path], typer.Argument(metavar="GOLD...", help="Corrected tables or CoNLL-U: files or folders.")]
Base = Annotated[
    str | None,
    typer.Option("--from", metavar="MODEL", help="Adapt this model; 'default' is the shipped one."),
]
Trials = Annotated[int, typer.Option(min=0, metavar="N", help="Try N other settings on the development split.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model folder to write.")]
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
        typer.Option("--rules-only", help="Leave the tagger as it is, and learn correction rules on top of it."),
    ] = False,
    keep_if_better: Annotated[
        bool,
        typer.Option(
            "--keep-if-better", help="Save the starting model instead, unless the new one beats it beyond chance."
        ),
    ] = False,
    force: options.Force = False,
) -> None:
    """Train a model on your corrected text. Prints its scores on the sentences held out."""
    from presto.formats.gold import find_gold, read_gold
    from presto.training.fit import train_to

    golds = [read_gold(path) for path in find_gold(gold)]
    about = train_to(output, golds, TrainSettings(base, engine, tune, seed, rules_only, keep_if_better), force)
    print("model\tsplit\ttokens\tpos\tlemma")
    for name, scores in [(base or "default", about["scores"].get("base")), (output, about["scores"])]:
        for part in ("development", "test") if scores else ():
            print(f"{name}\t{part}\t{scores[part]['tokens']}\t{scores[part]['pos']:.2f}\t{scores[part]['lemma']:.2f}")
    if about["gain"]:
        print(f"Against the starting model: {about['gain']['evidence']}.", file=sys.stderr)
    if keep_if_better:
        print(f"{output} holds the {'new' if about['adapted'] else 'starting'} model.", file=sys.stderr)


def rebuild(
    data: Annotated[Path, typer.Option(metavar="DIR", envvar="PRESTO_DATA", help="The downloaded sources.")],
    lexicon: Annotated[Path, typer.Option(metavar="FILE", help="From `presto lexicon build`.")],
    output: Output,
    work: Annotated[Path, typer.Option(metavar="DIR", help="Where checkpoints are kept.")],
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


COMMANDS = [train]
HIDDEN = [rebuild]
