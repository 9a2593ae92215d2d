"""What config.yaml may hold. The settings are described in docs/config.md."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from presto.periods import Periods
from presto.settings import (
    EngineName,
    ReadingSettings,
    SampleSettings,
    SheetFormat,
    Strategy,
    TaggerSettings,
    TrainSettings,
)

VERSION = 1


def _listed(value: Any) -> Any:
    """`exports: tsv, vrt` means the same as `exports: [tsv, vrt]`."""
    return [each.strip() for each in value.split(",") if each.strip()] if isinstance(value, str) else value


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Listed, AnyCase = BeforeValidator(_listed), BeforeValidator(_lower)
WordList = Annotated[tuple[str, ...], Listed]
ElementNames = Annotated[tuple[Annotated[str, Field(pattern=r"^[\w.-]+$")], ...], Listed]
ExportName = Annotated[Literal["tsv", "conllu", "vrt", "txm", "pyrrha", "parquet", "brackets"], AnyCase]


class ConfigSection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class ReadingSection(ConfigSection):
    skip: ElementNames = ()
    keep: ElementNames = ()
    branches: ElementNames = ()
    notes: ElementNames = ReadingSettings.notes


class TrainingSection(ConfigSection):
    adapt: Annotated[Literal["none", "corpus", "periods"], AnyCase] = "none"
    engine: Annotated[EngineName, AnyCase] = TrainSettings.engine
    from_scratch: bool = False
    rules_only: bool = False
    curve: bool = False
    tune: int = Field(default=TrainSettings.tune, ge=0)
    seed: int = Field(default=TrainSettings.seed, ge=0)

    @model_validator(mode="after")
    def _has_a_base(self) -> TrainingSection:
        if self.rules_only and (self.from_scratch or self.tune or self.engine != "presto"):
            raise ValueError("rules_only leaves the tagger as it is, so it takes no engine, from_scratch or tune")
        return self


class RoundsSection(ConfigSection):
    tokens: int = Field(default=SampleSettings.tokens, ge=1, le=100_000)
    passage: int = Field(default=SampleSettings.passage, ge=1)
    sampling: Annotated[Strategy, AnyCase] = SampleSettings.strategy
    start: Annotated[Literal["model", "modern"], AnyCase] = "model"
    retrain: bool = True
    tags: Path | None = None
    format: Annotated[SheetFormat, AnyCase] = "xlsx"
    seed: int = Field(default=SampleSettings.seed, ge=0)


class ReportSection(ConfigSection):
    lemmas: WordList = ("en", "dans", "dedans")
    spellings: WordList = ("être", "roi")
    years: int = Field(default=30, ge=1, le=1000)
    top: int = Field(default=12, ge=1, le=1000)


class RebuildSection(ConfigSection):
    seed: int = Field(default=1, ge=0)


class Settings(ConfigSection):
    version: int = VERSION
    texts: Path = Path("texts")
    metadata: Path | None = None
    model: str = "default"
    tagset: Annotated[Literal["presto", "cattex", "ud"] | None, AnyCase] = None
    parse: bool = False
    exports: Annotated[tuple[ExportName, ...], Listed] = ()
    periods: Periods = SampleSettings.periods
    reading: ReadingSection = ReadingSection()
    rules: Path = Path("rules")
    patches: Path = Path("patches")
    annotations: Path = Path("annotations")
    gold: Path = Path("gold")
    training: TrainingSection = TrainingSection()
    rounds: RoundsSection = RoundsSection()
    report: ReportSection = ReportSection()
    rebuild: RebuildSection = RebuildSection()
    batches: int = Field(default=1, ge=1, le=64)

    @field_validator("version")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version != VERSION:
            raise ValueError(f"this presto reads version {VERSION} of the settings, not {version}")
        return version

    @field_validator("texts", "metadata", "rules", "patches", "annotations", "gold")
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("exports")
    @classmethod
    def _each_once(cls, exports: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(exports)))

    @field_validator("periods", mode="before")
    @classmethod
    def _periods(cls, given: Any) -> Periods:
        if str(given).lower() in ("centuries", "century"):
            return "centuries"
        if str(given).isdecimal() and int(given):
            return int(given)
        if not given or not isinstance(given, dict):
            raise ValueError("write `centuries`, a number of years, or lines such as `Early: [1500, 1609]`")
        spans = sorted((_span(name, years), str(name)) for name, years in given.items())
        for ((_, end), one), ((start, _), other) in pairwise(spans):
            if start <= end:
                raise ValueError(f"{one} and {other} both hold the year {start}")
        return {name: span for span, name in spans}

    @property
    def tagger(self) -> TaggerSettings:
        """The starting model, with the project's rules and patches where it has any."""
        rules, patches = ((path,) if path.exists() else () for path in (self.rules, self.patches))
        return TaggerSettings(self.model, self.tagset, rules, patches, ReadingSettings(**self.reading.model_dump()))

    def part(self, *names: str) -> str:
        """Some of the settings, as a rule hands them to its step. The rule reruns when they change."""
        return self.model_dump_json(include=set(names), exclude_defaults=True)


def _span(name: str, given: Any) -> tuple[int, int]:
    years = given.replace("–", "-").split("-") if isinstance(given, str) else given
    if not isinstance(years, list | tuple) or [str(year).strip().isdecimal() for year in years] != [True] * 2:
        raise ValueError(f"{name} needs its first and last years, such as [1500, 1609]")
    first, last = map(int, years)
    if last < first:
        raise ValueError(f"{name} ends in {last}, before it starts")
    return first, last
