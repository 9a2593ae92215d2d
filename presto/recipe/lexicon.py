"""Builds the modern lexicon from the LEFFF, the lemma lists, lexicons/, and counts in the silver corpora."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from presto import resources
from presto.files import read_text
from presto.lexicon.alphabet import LETTERS
from presto.lexicon.patches import read_patches
from presto.lexicon.rules import Rule
from presto.lexicon.store import Entry, Lexicon
from presto.recipe import frequencies
from presto.recipe.conventions import modern_lemmas
from presto.recipe.lefff import LIGATURE, read_lefff
from presto.recipe.paradigms import Paradigms, category
from presto.recipe.sources import Sources

_LGERM = {"subst": "NOMcom", "adj": "ADJqua", "verbe": "VER", "adv": "ADVgen", "interj": "INJ"}
_SHORTHAND = {"PERS.": "123", "NOMB.": "sp", "GENRE": "mfn", "CAS": "NRI"}
# How often an entry is taken to occur when no corpus has its lemma.
_CLOSED, _LISTED, _UNLISTED, _INFLECTED = 5.0, 0.1, 0.01, 0.02


def closed_classes() -> Iterator[Entry]:
    for row in resources.table(resources.LEXICONS / "closed_classes.tsv"):
        for item in row["forms"].split():
            form, _, inflections = item.partition(":")
            for inflection in inflections.split(","):
                parts = [(name, code) for name, codes in _SHORTHAND.items() for code in inflection if code in codes]
                morph = "|".join(f"{name}={code.lower()}" for name, code in parts)
                yield from (Entry(form, row["lemma"] or form, pos, morph) for pos in row["pos"].split())


def numerals() -> Iterator[Entry]:
    """The compound cardinals under a hundred, and every ordinal in -ième."""
    units = ["un", "deux", "trois", "quatre", "cinq", "six", "sept", "huit", "neuf"]
    teens = [
        "dix",
        "onze",
        "douze",
        "treize",
        "quatorze",
        "quinze",
        "seize",
        "dix-sept",
        "dix-huit",
        "dix-neuf",
    ]
    tens = ["vingt", "trente", "quarante", "cinquante", "soixante", "quatre-vingt"]
    compounds = [f"{ten}-{unit}" for ten in tens for unit in [*units, "et-un", *(teens if ten in tens[-2:] else ())]]
    for number in compounds:
        yield from (Entry(number, number, pos, "NOMB.=p") for pos in ("DETcar", "ADJcar", "PROcar"))
    for number in [*units, *teens, *tens, *compounds, "cent", "mille"]:
        ordinal = re.sub("f$", "v", re.sub("q$", "qu", number.removesuffix("e"))) + "ième"
        for pos, gender, (ending, count) in product(("ADJord", "PROord"), "mf", [("", "s"), ("s", "p")]):
            yield Entry(ordinal + ending, ordinal, pos, f"NOMB.={count}|GENRE={gender}")


def _listed_lemmas(sources: Sources, paradigms: Paradigms) -> Iterator[tuple[str, str]]:
    """Lemmas with their category: LGeRM gives it, and for FreEM's list the ending does."""
    categorised = set()
    for line in read_text(sources.file("lexicons/lgerm_lemmas.txt")).splitlines():
        lemma, _, label = line.strip().partition("\t")
        categorised.add(lemma)
        if line.rstrip().endswith("nom propre"):
            yield line.rstrip().removesuffix("nom propre").strip(), "NOMpro"
        elif not label.startswith(("loc", "adj. num", "adj. poss")) and lemma.islower():
            lemma = re.sub("(?<=[ei]r)se$", "", lemma) if "verbe" in label else lemma  # for se souvenir
            yield from ((lemma, _LGERM[word]) for word in re.findall(r"\w+", label) if word in _LGERM)
    for lemma in read_text(sources.file("lexicons/lemmas.txt")).split("\n"):
        if lemma not in categorised and lemma.islower():
            yield lemma, paradigms.likely_category(lemma)
    yield from ((name, "NOMpro") for name in read_text(sources.file("lexicons/proper_nouns.txt")).split("\n"))


def _doubles_of_names(names: set[str]) -> set[str]:
    """Those that only lack another's capital or accent, as Jésus-christ and Sevigné do."""
    spellings = defaultdict(list)
    for name in sorted(names):
        spellings[re.sub("[éè]", "e", name.lower())].append(name)

    def marks(name: str) -> tuple[bool, int]:
        return name == name.title(), sum(not letter.isascii() for letter in name)

    return {name for each in spellings.values() for name in each if name != max(each, key=marks) and not name.islower()}


def _respelt(entry: Entry) -> Entry:
    """Where the lemma has only changed its spelling, so has the form."""
    if not (lemma := modern_lemmas().get(entry.lemma)):
        return entry
    is_respelling = entry.form.startswith(entry.lemma) and entry.lemma[-1] == lemma[-1] and "_" not in lemma
    return entry._replace(lemma=lemma, norm=entry.form.replace(entry.lemma, lemma) if is_respelling else entry.norm)


def build_lexicon(sources: Sources, rules: Sequence[Rule]) -> Lexicon:
    lefff, closed = list(read_lefff(sources.file("lexicons/lefff-3.4.mlex"))), list(closed_classes())
    allowed = {
        *read_text(sources.file("lexicons/lemmas.txt")).split("\n"),
        *read_text(sources.file("lexicons/proper_nouns.txt")).split("\n"),
    }
    floors = {entry: _LISTED if entry.lemma in allowed else _UNLISTED for entry in lefff}

    paradigms = Paradigms(entry for entry in lefff if not entry.norm)
    known = {(entry.lemma, category(entry.pos)) for entry in lefff}
    grammatical = {entry.form for entry in closed}
    for lemma, kind in _listed_lemmas(sources, paradigms):
        lemma = LIGATURE.sub("œ", lemma)
        if (lemma, kind) not in known and lemma.lower() not in grammatical and len(lemma) > 2:
            entries = [Entry(lemma.lower(), lemma, kind)] if kind == "NOMpro" else paradigms.inflect(lemma, kind)
            floors |= dict.fromkeys(entries, _LISTED if kind == "NOMpro" else _INFLECTED)
    floors |= dict.fromkeys(closed, _CLOSED) | dict.fromkeys(numerals(), _LISTED)

    patches = read_patches([resources.LEXICONS / name for name in ("add.tsv", "remove.tsv")], rules)
    removals = [patch for patch in patches if patch.action == "remove"]
    doubted, letters = {patch.entry.form for patch in removals}, set(LETTERS)
    floors = {
        entry: floor
        for entry, floor in floors.items()
        if entry.form
        and letters.issuperset(entry.form)
        and not (entry.form in doubted and any(patch.removes(*entry[:3]) for patch in removals))
    }
    floors |= {patch.entry: _CLOSED for patch in patches if patch.action == "add"}
    floors = {_respelt(entry): floor for entry, floor in floors.items()}
    doubles = _doubles_of_names({entry.lemma for entry in floors if entry.pos == "NOMpro"})
    floors = {entry: floor for entry, floor in floors.items() if entry.lemma not in doubles}
    return frequencies.weighted(floors, {entry.lemma for entry in lefff}, sources, rules)
