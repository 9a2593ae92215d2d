"""What the silver corpora add to the lexicon: how often each entry is met, and spellings that no rule explains."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from presto.formats.token_table import TokenTable
from presto.lexicon.alphabet import LETTERS
from presto.lexicon.lookup import Analyser, Reading
from presto.lexicon.rules import Rule
from presto.lexicon.store import Entry, Lexicon
from presto.recipe.conventions import modern_lemma
from presto.recipe.corpora import silver_table
from presto.recipe.paradigms import category
from presto.recipe.sources import Sources
from presto.resources import listed

# The start of a Presto or French Treebank tag, and the lexicon's categories that it counts for.
_COUNTED_AS = {
    "NOMpro": ("Np", "NP"),
    "NOMcom": ("Nc", "NC"),
    "ADJqua": ("Ag", "ADJ"),
    "VER": ("V", "G"),
    "ADVgen": ("R", "ADV"),
}
_UNTAGGED = "?"
_OF_ITS_LEMMA = {"VER": 0.005}, 0.03  # the share of a lemma's count that each of its forms has on top of its own
_ATTESTED, _NEAR = 2, 0.34  # a spelling is kept if it has been seen so often, and is no further from a modern form
_NAMED = 4  # times that a name is seen, to be kept
_DETERMINERS = {
    "m": ("le", "un", "vn", "du", "au", "ce", "cet"),
    "f": ("la", "une", "vne", "cette", "ceste", "sa", "ma"),
}
_RESPELT = 2.0  # the cost under which a listed lemma is only an old spelling of one of the LEFFF's


class Counted(NamedTuple):
    form: str
    lemma: str
    kind: str  # a key of _COUNTED_AS, or empty for a grammatical word


def _kind(pos: str) -> str:
    kind = "ADVgen" if pos.startswith("ADV") else category(pos)
    return kind if kind in _COUNTED_AS else ""


def _counted(tables: Sequence[TokenTable]) -> Counter[Counted]:
    rows: Counter[tuple[str, ...]] = Counter()
    for table in tables:
        rows.update(zip(*(table.column(name).tolist() for name in ("form", "lemma", "pos")), strict=True))
    counts: Counter[Counted] = Counter()
    for (form, lemma, tag), count in rows.items():
        kind = "".join(kind for kind, starts in _COUNTED_AS.items() if tag.startswith(starts)) if tag else _UNTAGGED
        if form and lemma:
            counts[Counted(form, modern_lemma(lemma), kind)] += count
    return counts


def _gender_losses(tables: Sequence[TokenTable], entries: Sequence[Entry]) -> dict[Entry, float]:
    """For nouns of both genders, such as somme: how much less often a determiner shows the entry's than the other."""
    nouns = {
        entry: gender
        for entry in entries
        for gender in "mf"
        if entry.pos == "NOMcom" and f"GENRE={gender}" in entry.morph
    }
    listed_as, seen = {(entry.form, entry.lemma, gender) for entry, gender in nouns.items()}, Counter[tuple[str, str]]()
    for table in tables:
        for gender, words in _DETERMINERS.items():
            after = table.column("form").where(words.__contains__)[:-1].nonzero()[0] + 1
            seen.update((lemma, gender) for lemma in table.column("lemma").take(after).tolist())
    return {
        entry: max(math.log((seen[entry.lemma, other] + 1) / (seen[entry.lemma, gender] + 1)), 0)
        for entry, gender in nouns.items()
        for other in "mf".replace(gender, "")
        if (entry.form, entry.lemma, other) in listed_as
    }


def _by_modern_form(counts: Counter[Counted], readings: dict[str, list[Reading]]) -> dict[Counted, float]:
    """A row that could be several words, as dist is dit or dît, is shared out as the rows that cannot are."""
    found, doubtful = defaultdict[Counted, float](float), []
    for (form, lemma, kind), count in counts.items():
        right = [each for each in readings[form] if each.lemma == lemma and kind in (_kind(each.pos), _UNTAGGED)]
        least = min((each.cost for each in right), default=0)
        words = sorted({Counted(each.modern, lemma, _kind(each.pos)) for each in right if each.cost <= least + 0.5})
        if len(words) == 1:
            found[words[0]] += count
        else:
            doubtful.append((words, count))
    shares = [[found.get(word, 0) + 0.3 for word in words] for words, _ in doubtful]
    for (words, count), own in zip(doubtful, shares, strict=True):
        for word, share in zip(words, own, strict=True):
            found[word] += count * share / sum(own)
    return found


def _attested(
    counts: Counter[Counted], readings: dict[str, list[Reading]], analyser: Analyser, entries: Sequence[Entry]
) -> Iterator[Entry]:
    """A form that no rule leads to its lemma gets the analysis of that lemma's nearest form."""
    paradigms, missed = defaultdict(list), Counter[tuple[str, str]]()
    for entry in entries:
        if not entry.norm and entry.pos in (*listed("open_classes"), "NOMpro"):
            paradigms[entry.lemma].append(entry)
    for (form, lemma, _), count in counts.items():
        if lemma in paradigms and all(each.lemma != lemma and each.cost > 0 for each in readings[form]):
            missed[analyser.fold([form])[0], lemma] += count
    for (form, lemma), count in missed.items():
        distances = [Levenshtein.normalized_distance(form, entry.form) for entry in paradigms[lemma]]
        if count >= _ATTESTED and min(distances) <= _NEAR and len(form) > 3 and set(form) <= set(LETTERS) - {"'"}:
            nearest = paradigms[lemma][distances.index(min(distances))].form
            for entry in paradigms[lemma]:
                if entry.form == nearest != form:
                    yield entry._replace(form=form, norm=nearest, weight=math.log(count / 2))


def _names(counts: Counter[Counted], known: set[str]) -> Iterator[Entry]:
    """Those that the corpora often have and no list does, unless they are another word as well."""
    seen, common = Counter[str](), set[str]()
    for (form, lemma, kind), count in counts.items():
        if lemma.islower():
            common.add(form.lower())
        elif form == lemma and form.istitle() and kind in ("NOMpro", _UNTAGGED):
            seen[lemma] += count
    for name, count in seen.items():
        form = name.lower()
        if (
            count >= _NAMED
            and name not in known
            and form not in common
            and form.isalpha()
            and set(form) <= set(LETTERS)
        ):
            yield Entry(form, name, "NOMpro", weight=math.log(count))


def _old_spellings(lemmas: set[str], modern: set[str], analyser: Analyser, counts: Counter[Counted]) -> set[str]:
    """The lists have long-temps and quarré, where the corpora most often say longtemps and carré."""
    seen: Counter[str] = Counter()
    for word, count in counts.items():
        seen[word.lemma] += count
    others = sorted(lemma for lemma in lemmas - modern if lemma.islower())
    return {
        lemma
        for lemma, readings in zip(others, analyser.readings(others), strict=True)
        for each in readings
        if each.modern == each.lemma != lemma and each.lemma in modern and each.cost <= _RESPELT
        if _kind(each.pos) in {_kind(own.pos) for own in readings if own.lemma == lemma} - {""}
        if seen[each.lemma] > 2 * seen[lemma]
    }


def weighted(floors: dict[Entry, float], modern: set[str], sources: Sources, rules: Sequence[Rule]) -> Lexicon:
    """`floors` say how often each entry is taken to occur at least. `modern` are the lemmas of today's dictionary."""
    tables = list(map(silver_table, sources.files("silver/*")))
    counts, analyser = _counted(tables), Analyser(Lexicon.compile(floors), rules)
    doubles = _old_spellings({entry.lemma for entry in floors}, modern, analyser, counts)
    entries = [entry for entry in floors if entry.lemma not in doubles or floors[entry] >= 1]
    forms = list(dict.fromkeys(word.form for word in counts))
    readings = dict(zip(forms, analyser.readings(forms), strict=True))
    seen, lemmas = _by_modern_form(counts, readings), defaultdict[tuple[str, str], float](float)
    for word, count in seen.items():
        lemmas[word[1:]] += count

    def weight(entry: Entry) -> float:
        word, (shares, usual) = Counted(entry.norm or entry.form, entry.lemma, _kind(entry.pos)), _OF_ITS_LEMMA
        if entry.norm and entry.norm != entry.form:  # its count has gone to the modern form
            return math.log(
                floors[entry] + sum(counts[Counted(entry.form, entry.lemma, kind)] for kind in (word.kind, _UNTAGGED))
            )
        return math.log(floors[entry] + seen.get(word, 0) + shares.get(word.kind, usual) * lemmas.get(word[1:], 0))

    attested = _attested(counts, readings, analyser, entries)
    names = _names(counts, {form for form, found in readings.items() if any(each.cost < 1 for each in found)})
    losses = _gender_losses(tables, entries)
    own = (entry._replace(weight=weight(entry) - losses.get(entry, 0)) for entry in entries)
    return Lexicon.compile([*own, *attested, *names])
