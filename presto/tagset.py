"""The three tagsets, and morphology. CATTEX is the pivot: tables in lexicons/ lead from it to the others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, product, repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np

from presto.errors import PrestoError
from presto.resources import LEXICONS, listed, table


class _Equivalents(NamedTuple):
    presto: str
    ud: str
    features: str
    rank: str


_TABLE = {
    (row["cattex"], lemma): _Equivalents(*map(row.__getitem__, _Equivalents._fields))
    for row in table(LEXICONS / "tagsets.tsv")
    for lemma in row["lemmas"].split() or [""]
}
_PRESTO = {tag: row.presto for (tag, lemma), row in _TABLE.items() if not lemma}
_PRESTO_BY_LEMMA = {key: row.presto for key, row in _TABLE.items() if key[1]}

CATTEX = sorted(_PRESTO, key=lambda tag: (float(_TABLE[tag, ""].rank or "inf"), tag))
TAGS = {
    "presto": sorted({row.presto for row in _TABLE.values()}.union(listed("other_presto_tags"))),
    "cattex": CATTEX,
    "ud": sorted({row.ud for row in _TABLE.values()}.union(listed("other_ud_tags"))),
}
HASHES = np.array([crc32(tag.encode()) for tag in CATTEX], np.uint32)  # for weights, which outlive this order
AUXILIARIES = listed("auxiliaries")
_SYMBOLS = listed("symbols")

_MORPHOLOGY = {row["cattex"]: row["ud"] for row in table(LEXICONS / "morphology.tsv")}
MORPH_FEATURES = list(_MORPHOLOGY)
UNKNOWN = "?"  # in gold, a morphology that nobody has given
_UD_FEATURES = {ours: theirs for ours, theirs in _MORPHOLOGY.items() if theirs}
_MORPH_ORDER = listed("feature_order")
_ONLY_WITH = {row["feature"]: row["tags"] for row in table(LEXICONS / "ud_features.tsv")}


def _row(tag: str, lemma: str) -> _Equivalents:
    if tag not in _PRESTO:
        raise PrestoError(f"{tag!r} is not a CATTEX tag of lexicons/tagsets.tsv, so it has no equivalent")
    return _TABLE.get((tag, lemma)) or _TABLE[tag, ""]


def to_presto(tag: str, lemma: str) -> str:
    return _row(tag, lemma).presto


def all_to_presto(tags: Sequence[str], lemmas: Sequence[str]) -> list[str]:
    """`to_presto` of each, with no Python call a word."""
    usual = {tag: to_presto(tag, "") for tag in set(tags)}
    return list(map(_PRESTO_BY_LEMMA.get, zip(tags, lemmas, strict=True), map(usual.__getitem__, tags)))


def to_ud(tag: str, lemma: str) -> str:
    is_symbol = len(lemma) == 1 and (lemma in _SYMBOLS or unicodedata.category(lemma) == "Sc")
    return "SYM" if is_symbol and tag.startswith("PON") else _row(tag, lemma).ud


def convert(tag: str, lemma: str, tagset: str) -> str:
    """A CATTEX tag in another tagset. A custom tagset has no table, and keeps the CATTEX tag."""
    return to_presto(tag, lemma) if tagset == "presto" else to_ud(tag, lemma) if tagset == "ud" else tag


def compound(tags: Sequence[str], tagset: str) -> str:
    """The tag of a token that holds several words."""
    return ("." if tagset == "cattex" else "+").join(tags)


@lru_cache(1 << 12)
def words_of_tag(tag: str, tagset: str) -> tuple[str, ...]:
    """The tags that a `compound` was made of. A contraction's tag, or any other, is given whole."""
    known = TAGS.get(tagset, ())
    first, _, rest = tag.partition("." if tagset == "cattex" else "+")
    if tag in known or first not in known or (others := words_of_tag(rest, tagset))[-1] not in known:
        return (tag,)
    return first, *others


def is_tag(tag: str, tagset: str) -> bool:
    return words_of_tag(tag, tagset)[-1] in TAGS.get(tagset, ())


def features(tag: str, morph: str, lemma: str, upos: str = "") -> str:
    """UD features for a CATTEX analysis, whose tag may be empty. Given `upos`, only those that go with it."""
    return _features(tag and _row(tag, lemma).features, morph, tag.endswith("pos"), upos)


@cache
def _features(inherent: str, morph: str, possessive: bool, upos: str) -> str:
    parts = "|".join([inherent, *(_UD_FEATURES.get(part, "") for part in morph.split("|"))])
    found = dict(part.split("=") for part in parts.split("|") if part)
    if possessive and "Person" in found:
        found["Person[psor]"] = found.pop("Person")
    written = "|".join(f"{name}={found[name]}" for name in sorted(found, key=str.lower))
    return allowed_features(written, upos.rpartition("+")[2]) if upos else written


@lru_cache(1 << 14)
def allowed_features(morph: str, upos: str) -> str:
    def allowed(feature: str) -> bool:
        return upos in _ONLY_WITH.get(feature, _ONLY_WITH.get(feature.partition("=")[0], upos)).split()

    return "|".join(filter(allowed, morph.split("|")))


def from_features(morph: str) -> str:
    """CATTEX morphology for UD features. CATTEX morphology itself comes back as it is."""
    given = set(morph.split("|"))
    found = {ours for ours, theirs in _UD_FEATURES.items() if given.issuperset(theirs.split("|"))}
    if "MODE=con" in found or not any(part.startswith("MODE") for part in found) or "MODE=imp" in found:
        found = {part for part in found if not part.startswith("TEMPS")}
    return canonical_morph("|".join(found | given.intersection(MORPH_FEATURES)))


@cache
def canonical_morph(morph: str) -> str:
    """One spelling for each morphology: no unknown values (`x`), and CATTEX features in their usual order."""
    parts = [part for part in re.split(r"[|\s]+", morph) if "=" in part]
    parts = [part for part in parts if not part.endswith(("=x", "=empty"))]
    rank = {name: place for place, name in enumerate(_MORPH_ORDER)}
    return "|".join(sorted(parts, key=lambda part: (rank.get(part.split("=")[0], len(rank)), part.lower())))


def _plain_feature(feature: str) -> str:
    return feature.casefold().replace(".", "")


def typed_morph(typed: str) -> str:
    """As it was meant, in any order or letter case; `_` for none. A notation of another kind is left as it is."""
    parts = re.split(r"[|;,\s]+(?=[\w.\[\]]+=)|\|", re.sub(r"\s*=\s*", "=", typed).strip("| "))
    if not all("=" in part for part in parts):
        return typed
    known = {_plain_feature(feature): feature for feature in MORPH_FEATURES}
    return canonical_morph("|".join(known.get(_plain_feature(part), part) for part in parts)) or "_"


def faulty_feature(morph: str) -> str:
    """The first part that is no feature, or has a value that its CATTEX feature cannot have."""
    parts = morph.split("|") if "=" in morph else []
    is_ours = (part.partition("=")[0] in _MORPH_ORDER or "=" not in part for part in parts)
    return next((part for part, ours in zip(parts, is_ours, strict=True) if ours and part not in MORPH_FEATURES), "")


def _plain(tag: str) -> str:
    return unicodedata.normalize("NFKC", tag).casefold().rstrip(".")


@cache
def respelt(tag: str, tagset: str) -> str:
    """The tag that NC or nc. stands for in this tagset; any other is left as it is."""
    return next((known for known in TAGS.get(tagset, ()) if _plain(known) == _plain(tag)), tag)


def _count_of(counts: Mapping[str, int], tagset: str) -> int:
    return sum(count for tag, count in counts.items() if is_tag(tag, tagset))


def likeliest(counts: Mapping[str, int]) -> str:
    """The tagset of most of the tokens. More lenient than `detect`: in a short sheet, two typos must not hide it."""
    total = sum(count for tag, count in counts.items() if tag)
    return next((name for name in TAGS if _count_of(counts, name) > total / 2), "custom")


def detect(tags: Iterable[str]) -> str:
    """The tagset of these tags, one for each token. A few stray tags do not make it a custom one."""
    counts = Counter(filter(None, tags))
    return next((name for name in TAGS if _count_of(counts, name) >= 0.9 * counts.total()), "custom")


@cache
def equivalents(tag: str, lemma: str, source: str, target: str) -> tuple[str, ...]:
    """The tags of `target` that `tag` may stand for, the usual one first."""
    if source == target or not (tag and source and target):
        return (tag,)
    if source not in TAGS or target not in TAGS:
        return (tag,) if tag in TAGS.get(target, ()) else ()
    if len(parts := words_of_tag(tag, source)) > 1:
        each = (
            equivalents(part, own, source, target)
            for part, own in zip(parts, chain(lemma.split("_"), repeat("")), strict=False)
        )
        return tuple(compound(tags, target) for tags in product(*each))
    finest = [cattex for cattex in CATTEX if convert(cattex, lemma, source) == tag]
    return tuple(dict.fromkeys(convert(cattex, lemma, target) for cattex in finest))
