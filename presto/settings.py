"""What each step can be told, with the defaults. The commands' options and config.yaml both end up here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from presto.periods import Periods

_SKIPPED = "teiHeader sourceDoc facsimile standOff fw del surplus formula index fs figDesc gap metamark wit"
_PREFERRED = ("corr", "expan", "orig", "lem")


@dataclass(frozen=True)
class ReadingSettings:
    """What counts as the text of a TEI file."""

    skip: tuple[str, ...] = ()  # elements to leave untagged, besides the usual ones
    branches: tuple[str, ...] = ()  # of choice and app, to prefer to the usual ones
    notes: tuple[str, ...] = ("note",)
    keep: tuple[str, ...] = ()  # usually skipped elements to read after all

    @property
    def skipped(self) -> tuple[str, ...]:
        kept = set(map(str.lower, self.keep))
        return (*(name for name in _SKIPPED.split() if name.lower() not in kept), *self.skip)

    @property
    def preferred(self) -> tuple[str, ...]:
        return (*self.branches, *_PREFERRED)


@dataclass(frozen=True)
class TaggerSettings:
    """The arguments of `presto.load`."""

    model: str | Path = "default"
    tagset: str | None = None
    rules: tuple[Path, ...] = ()
    patches: tuple[Path, ...] = ()
    reading: ReadingSettings = ReadingSettings()
    parse: bool = False
    next_heads: bool = False


Strategy = Literal["uncertain", "random"]


@dataclass(frozen=True)
class SampleSettings:
    reader: TaggerSettings = TaggerSettings()  # cuts the texts into tokens, as it will when they are corrected
    judge: TaggerSettings | None = None  # whose doubts count, if not the reader's
    metadata: Path | None = None
    tokens: int = 2000
    passage: int = 50  # the least number of tokens in one
    strategy: Strategy = "uncertain"
    periods: Periods = "centuries"
    seed: int = 0


@dataclass(frozen=True)
class PreannotationSettings:
    tagger: TaggerSettings = TaggerSettings()
    tagset: str = "presto"  # the annotators'
    modern: bool = False  # the tagger knows only modern French, and is given modernised forms
    tags: Path | None = None  # a copy of lexicons/simplified_tags.tsv


SheetFormat = Literal["xlsx", "tsv", "pyrrha"]


@dataclass(frozen=True)
class MergeSettings:
    tagger: TaggerSettings = TaggerSettings()  # its lexicon chooses between spellings of a lemma
    quorum: int | None = None
    reference: Path | None = None  # the sheet as handed out; for journals, their text
    tags: tuple[str, ...] = ()  # those allowed, in place of the tagset's
    check: bool = True  # whether to look for tags and lemmas that seem mistyped


@dataclass(frozen=True)
class ScoreSettings:
    taggers: tuple[TaggerSettings, ...] = (TaggerSettings(),)
    periods: Periods = "centuries"
    metadata: Path | None = None
    curve: bool = False  # adapt the first model's parser to growing samples of the gold


EngineName = Literal["presto", "treetagger"]
Part = Literal["tagger", "parser"]


@dataclass(frozen=True)
class TrainSettings:
    base: str | None = None  # a model to adapt
    engine: EngineName = "presto"
    tune: int = 0  # trials
    seed: int = 0
    rules_only: bool = False  # learn correction rules on top of the base, and leave its tagger as it is
    keep_if_better: bool = False
    rival: str | None = None  # the model to beat, if there is no base
    only: Part | None = None  # by default, the tagger if the gold has tags and the parser if it has trees


QUERY_TIMEOUT = 10.0  # seconds
