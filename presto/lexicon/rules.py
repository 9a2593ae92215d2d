"""Spelling rules as a philologist writes them. The format is in docs/rules.md."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from presto import tagset
from presto.errors import InputError, PrestoError
from presto.files import BUNDLED, piled_accents, too_many_accents
from presto.formats.tables import read_table, tables_in
from presto.lexicon.alphabet import CONSONANTS, LETTERS, MARGIN, VOWELS
from presto.translation import gettext

SHIPPED_RULES = BUNDLED / "rules_archaism"
COLUMNS = ["id", "old", "modern", "context", "category", "inflection", "period", "cost", "use", "example"]
MAX_RULES = 4000  # a path through the rules is packed into one integer, twelve bits a rule
MAX_INSERTIONS = 200  # rewrites of ∅, which are tried at every letter

_NAMED_CONTEXTS = {"": "_", "anywhere": "_", "initial": "#_", "final": "_#", "between vowels": "V_V"}
_CLASSES = {"V": VOWELS, "C": CONSONANTS, "#": "\n"}

Surroundings = tuple[tuple[str, ...], tuple[str, ...]]  # the letters allowed at each place before, and after
_ANYWHERE: tuple[Surroundings, ...] = (((), ()),)


@dataclass(frozen=True)
class Rule:
    id: str
    rewrites: tuple[tuple[str, str], ...]  # old, modern
    contexts: tuple[Surroundings, ...] = _ANYWHERE
    categories: tuple[str, ...] = ()
    inflection: tuple[tuple[str, ...], ...] = ()  # one feature of each group must hold
    period: tuple[int, int] = (0, 9999)
    cost: float = 3.0
    use: str = ""  # always: before any other rule; often: on unknown words too; mostly: and on unknown names
    example: tuple[str, ...] = ()

    def admits(self, pos: str, morph: str) -> bool:
        features = morph.split("|")
        return pos.startswith(self.categories or "") and all(
            any(feature in features for feature in group) for group in self.inflection
        )

    def sets_aside(self, modern: str) -> bool:
        """Whether this modern side, such as `très ` or `l'`, is a part that comes before the word proper."""
        return modern.endswith((" ", "'", "-")) and all(before == ("\n",) for before, _ in self.contexts)

    def __str__(self) -> str:
        return self.id


def _letters(cell: str) -> list[str]:
    return [part.strip().lower().replace("∅", "").replace("␣", " ") for part in cell.split(",")]


def _rewrites(old_cell: str, modern_cell: str, always: bool) -> tuple[tuple[str, str], ...]:
    old, modern = _letters(old_cell), _letters(modern_cell)
    if not old_cell or not modern_cell:
        raise ValueError(gettext("`old` and `modern` must both be filled in; write ∅ for nothing"))
    if len(old) != len(modern) and 1 not in (len(old), len(modern)):
        raise ValueError(
            gettext(
                "%(count)s old spellings for %(count2)s modern ones; give as many, or one",
                count=len(old),
                count2=len(modern),
            )
        )
    if always and "" in old:
        raise ValueError(gettext("a rule that is always applied cannot have ∅ as its old spelling"))
    if not always:
        old, modern = ([side.replace("’", "'") for side in sides] for sides in (old, modern))
        if strange := set("".join(old) + "".join(side.removesuffix(" ") for side in modern)) - set(LETTERS):
            raise ValueError(
                gettext(
                    "%(strange)r is not a letter that rules see; fold it with an `always` rule", strange=min(strange)
                )
            )
    size = max(len(old), len(modern))
    return tuple(zip(old * (size // len(old)), modern * (size // len(modern)), strict=True))


def _places(pattern: str) -> tuple[str, ...]:
    places = []
    for item in re.findall(r"\[[^\]]+\]|.", pattern):
        if item in _CLASSES:
            places.append(_CLASSES[item])
        elif item[0] == "[" and len(item) > 1:
            ranges = re.sub(r"([a-z])-([a-z])", _letter_range, item[1:-1])
            places.append("".join(_CLASSES.get(letter, letter) for letter in ranges))
        else:
            places.append(item)
        if strange := set(places[-1]) - set(LETTERS + "\n"):
            raise ValueError(
                gettext("%(strange)r in the context is not a small letter, V, C, # or a [set]", strange=min(strange))
            )
    return tuple(places)


def _letter_range(match: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))


def _contexts(cell: str) -> tuple[Surroundings, ...]:
    contexts = []
    for written in cell.split("|"):
        pattern = _NAMED_CONTEXTS.get(written.strip().lower(), written.replace(" ", ""))
        if pattern.count("_") != 1:
            raise ValueError(
                gettext(
                    "the context %(written)r is not initial, final, between vowels, or a "
                    "pattern with one _ where the letters stand",
                    written=written.strip(),
                )
            )
        before, after = pattern.split("_")
        contexts.append((_places(before), _places(after)))
    return tuple(contexts)


def _categories(cell: str) -> tuple[str, ...]:
    categories = []
    for name in cell.replace(",", " ").split():
        tags = [tag for tag in tagset.CATTEX if tag.lower().startswith(name.lower())]
        if not tags:
            raise ValueError(
                gettext("the category %(name)r is not a CATTEX tag or the start of one, such as VER", name=name)
            )
        categories.append(tags[0][: len(name)])
    return tuple(categories)


def _inflection(cell: str) -> tuple[tuple[str, ...], ...]:
    groups = []
    for condition in cell.replace("|", " ").split():
        name, _, values = condition.partition("=")
        groups.append(tuple(f"{name.upper()}={value.lower()}" for value in values.split(",")))
        if not set(groups[-1]) <= set(tagset.MORPH_FEATURES):
            raise ValueError(
                gettext(
                    "the inflection %(condition)r is not among %(morph_features)s",
                    condition=condition,
                    morph_features=" ".join(tagset.MORPH_FEATURES),
                )
            )
    return tuple(groups)


def _period(cell: str) -> tuple[int, int]:
    if not cell:
        return 0, 9999
    years = re.fullmatch(r"(\d{3,4})\s*[-–]\s*(\d{3,4})", cell)
    if not years or int(years[1]) > int(years[2]):
        raise ValueError(gettext("the period %(cell)r is not two years in order, such as 1500-1650", cell=cell))
    return int(years[1]), int(years[2])


def _cost(cell: str) -> float:
    if cell and not re.fullmatch(r"(?ai)(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?", cell):
        raise ValueError(gettext("the cost %(cell)r is not a number of 0 or more", cell=cell))
    return float(cell.replace(",", ".")) if cell else Rule.cost


def parse_rule(row: dict[str, str]) -> Rule:
    """Raises ValueError with the cause."""
    cell = {name: unicodedata.normalize("NFC", row.get(name, "")) for name in COLUMNS}
    use = cell["use"].lower()
    if use not in ("", "always", "mostly", "often"):
        raise ValueError(gettext("`use` is %(use)r; it is always, mostly, often or empty", use=cell["use"]))
    if not cell["id"]:
        raise ValueError(gettext("the rule has no identifier"))
    rule = Rule(
        cell["id"],
        _rewrites(cell["old"], cell["modern"], use == "always"),
        _contexts(cell["context"]),
        _categories(cell["category"]),
        _inflection(cell["inflection"]),
        _period(cell["period"]),
        _cost(cell["cost"]),
        use,
        tuple(side.strip() for side in re.split("[>→]", cell["example"]) if cell["example"]),
    )
    if len(rule.example) not in (0, 2):
        raise ValueError(gettext("the example %(example)r is not written as: old > modern", example=cell["example"]))
    if use == "always" and (rule.categories or rule.inflection):
        raise ValueError(gettext("a rule that is always applied takes no category or inflection"))
    for _, modern in rule.rewrites:
        if " " in modern and not rule.sets_aside(modern):
            raise ValueError(gettext("only a rule with the context `initial` can split a word"))
    longest = max(len(side) for rewrite in rule.rewrites for side in rewrite)
    if any(max(len(before), longest + len(after)) > MARGIN for before, after in rule.contexts):
        raise ValueError(
            gettext("the rule spans over %(margin)s letters; put a whole word in a lexicon patch", margin=MARGIN)
        )
    return rule


def files_of(source: Path) -> list[Path]:
    return tables_in(source, COLUMNS[:3])


def read_rules(paths: Iterable[str | Path]) -> list[Rule]:
    """The rules in files and folders. One in a later path replaces an earlier one with the same identifier."""
    rules: dict[str, Rule] = {}
    for source in paths:
        places: dict[str, str] = {}
        for path in files_of(Path(source)):
            for line, row in read_table(path, COLUMNS[:3], COLUMNS[3:]).rows():
                if row["id"].startswith("#"):
                    continue
                try:
                    rule = parse_rule(row)
                except ValueError as error:
                    raise InputError(path, str(error), line) from None
                if rule.id in places:
                    raise InputError(
                        path,
                        gettext("the identifier %(id)s is taken by %(id2)s", id=rule.id, id2=places[rule.id]),
                        line,
                    )
                rules[rule.id], places[rule.id] = rule, f"{path.name}:{line}"
            if sum(len(rule.rewrites) for rule in rules.values()) > MAX_RULES:
                raise InputError(
                    path,
                    gettext(
                        "more than %(most_rules)s rewrites; put whole words in a lexicon patch", most_rules=MAX_RULES
                    ),
                )
            if sum(not old for rule in rules.values() for old, _ in rule.rewrites) > MAX_INSERTIONS:
                raise InputError(
                    path,
                    gettext(
                        "more than %(most_insertions)s rewrites of ∅; give them the letter before or after",
                        most_insertions=MAX_INSERTIONS,
                    ),
                )
    return list(rules.values())


@cache
def _in_context(old: str, contexts: tuple[Surroundings, ...]) -> re.Pattern[str]:
    def sets(places: tuple[str, ...]) -> str:
        return "".join(f"[{re.escape(letters)}]" for letters in places)

    letters = re.escape(old)
    sides = (f"(?<={sets(before)}{letters})(?={sets(after)})" for before, after in contexts)
    return re.compile(f"{letters}(?:{'|'.join(sides)})")


def fold(forms: Sequence[str], rules: Iterable[Rule]) -> list[str]:
    """The forms in lower case, after the rules that are always applied."""
    text = "\n".join(["", *forms, ""]).lower()
    if piled_accents(text) is not None:
        raise PrestoError(too_many_accents())
    text = unicodedata.normalize("NFC", text)
    for rule in rules:
        for old, modern in rule.rewrites * (rule.use == "always"):
            if old in text and rule.contexts == _ANYWHERE:
                text = text.replace(old, modern)
            elif old in text:
                text = modern.join(_in_context(old, rule.contexts).split(text))
    return text.split("\n")[1:-1]
