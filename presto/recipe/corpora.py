"""The published corpora that the shipped model learns from, each read in its own way."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from presto import tagset
from presto.fields import Analysis
from presto.formats.conllu_reader import DEPREL, FEATS, FORM, LEMMA, UPOS, XPOS, Cells, misc_value, sentence_lines
from presto.formats.gold import read_gold
from presto.formats.tables import read_table
from presto.formats.token_table import TokenTable
from presto.recipe.conventions import reconcile, rejoin
from presto.recipe.sources import Sources
from presto.tagging.division.parts import words_in

Sentences = list[list[Analysis]]

# The works of presto_gold.tsv, by their first line.
PRESTO_WORKS = {2: "Saulsaye", 6188: "Lisandre", 18174: "Bussy", 29981: "Essay", 46205: "Paysan"}
_CASES = {"nsubj": "n", "obj": "r", "iobj": "i", "obl": "i", "nmod": "i"}  # by relation
_FROM_UD = {
    "NOUN": ("NOMcom",),
    "PROPN": ("NOMpro",),
    "ADJ": ("ADJ", "DETind", "DETint", "DETrel"),
    "PRON": ("PRO",),
    "DET": ("DET",),
    "ADP": ("PRE",),
    "ADV": ("ADV",),
    "SCONJ": ("CONsub", "ADVsub"),
    "CCONJ": ("CONcoo", "ADVgen"),
    "NUM": ("DETcar", "ADJcar", "PROcar"),
}


def presto_works(sources: Sources, counts: Counter[str]) -> dict[str, Sentences]:
    document = reconcile(read_gold(sources.file("gold/presto_gold.tsv")), "presto", counts)
    assert document.rows is not None
    works: dict[str, Sentences] = {}
    for line, sentence in zip(document.rows[document.sentences[:-1]], document.by_sentence(), strict=True):
        name = PRESTO_WORKS[max(first for first in PRESTO_WORKS if first <= line)]
        works.setdefault(name, []).append(rejoin(sentence, counts))
    return works


def cornmol_works(sources: Sources, counts: Counter[str]) -> dict[str, Sentences]:
    works: dict[str, Sentences] = {}
    name = ""
    for sentence in reconcile(read_gold(sources.file("gold/cornmol_gold.tsv")), "cornmol", counts).by_sentence():
        words: list[Analysis] = []
        for row in sentence:
            if marker := re.fullmatch(r"([A-Z]+_\w+)_(TRAIN|DEV|TEST)", row.form):
                name = marker[1]
            elif row.pos == "PONfrt" and row.lemma == "…" and row.form not in ("...", "…"):
                counts["markers"] += 1
            elif words and words[-1].form.endswith("-t") and row.form.startswith("-"):
                # Both ways of cutting a-t-il are met in the benchmark, so each is kept for half of the cases.
                counts["euphonic-t"] += 1
                cut = 2 * (counts["euphonic-t"] % 2)
                verb = words[-1].form
                words[-1] = words[-1]._replace(form=verb[: len(verb) - cut])
                words.append(row._replace(form="-t"[:cut] + row.form))
            else:
                words.append(row)
        works.setdefault(name, []).append(words)
    return works


def _printed_word(row: Analysis) -> list[Analysis]:
    """A glued form becomes its words, and a tag with a slip in it says nothing."""
    words, lemmas, tags = words_in(row.form), row.lemma.split("_"), row.pos.split(".")
    if row.pos not in tagset.CATTEX and len(words) == len(lemmas) == len(tags) == 2:
        return [Analysis(words[0], lemmas[0], tags[0]), Analysis(words[1], lemmas[1], tags[1], row.morph)]
    return [row if set(row.pos.split()) <= set(tagset.CATTEX) else row._replace(pos="", morph="")]


def gallicorpora_works(sources: Sources, counts: Counter[str]) -> dict[str, Sentences]:
    """By the names of their files, which start with the century."""
    works = {}
    for path in sources.files("gallicorpora/*"):
        sentences = reconcile(read_gold(path), "gallicorpora", counts).by_sentence()
        works[path.stem] = [[word for row in rejoin(each, counts) for word in _printed_word(row)] for each in sentences]
    return works


def silver_table(path: Path) -> TokenTable:
    """Form, lemma and sometimes a tag, by position: some files have no header, and some rows outrun theirs."""
    return TokenTable.of(path, read_table(path, ["form", "lemma"], ["pos"], header=["form", "lemma", "pos", "morph"]))


def _silver_sentences(table: TokenTable) -> Iterator[list[Analysis]]:
    """Only some have a blank row after them. The first is left out: it holds any header, or starts anywhere."""
    forms = table.columns["form"]
    opens = table.breaks.copy()
    opens[1:] |= forms.where({".", "!", "?"}.__contains__)[:-1] & forms.where(lambda form: re.match(r"\w", form))[1:]
    rows = list(map(cache(Analysis), *(table.column(name).tolist() for name in ("form", "lemma", "pos"))))
    for start, end in pairwise([*np.flatnonzero(opens).tolist(), len(table)]):
        yield [row for row in rows[start:end] if row.form]


def silver(paths: Sequence[Path], counts: Counter[str], *, hyphens_apart: bool) -> Sentences:
    """Each sentence once: the slices overlap."""
    distinct = dict.fromkeys(tuple(sentence) for path in paths for sentence in _silver_sentences(silver_table(path)))
    return [rejoin(list(sentence), counts) if hyphens_apart else list(sentence) for sentence in distinct]


def _cattex_of_ud(lemma: str, upos: str, features: str, relation: str) -> str:
    """The CATTEX tags that a word of a modern treebank can have; none where the two tagsets part ways."""
    if upos in ("VERB", "AUX"):
        forms = {"Inf": "VERinf", "Fin": "VERcjg", "Part": "VERppa" if "Tense=Pres" in features else "VERppe"}
        return next((tag for form, tag in forms.items() if f"VerbForm={form}" in features), "")
    if upos == "PRON" and lemma in ("il", "lui"):
        return "PROimp" if relation == "expl:subj" else "PROper"
    if relation == "fixed" or upos not in _FROM_UD:
        return ""
    return " ".join(tag for tag in tagset.CATTEX if tag.startswith(_FROM_UD[upos])) + " CONsub" * (upos == "ADV")


def _word(cells: Cells, column: str) -> Analysis:
    if column == "cattex":
        tag = _cattex_of_ud(cells[LEMMA], cells[UPOS], cells[FEATS], cells[DEPREL])
    else:
        tag = misc_value(cells, "prpos") if column == "presto" else cells[UPOS if column == "upos" else XPOS]
    morph = tagset.from_features(cells[FEATS])
    if cells[UPOS] == "PRON" and cells[FORM].lower().strip("-") in ("nous", "vous"):
        morph = tagset.canonical_morph(f"{morph}|CAS={_CASES.get(cells[DEPREL].partition(':')[0], 'x')}")
    return Analysis(cells[FORM], cells[LEMMA].rstrip("0123456789") or cells[LEMMA], tag.strip("_"), morph)


def _contraction(form: str, words: list[Analysis], column: str) -> Analysis:
    if column == "cattex":
        tag = " ".join(tag for tag in tagset.CATTEX if tag.startswith("PRE."))
    elif column == "xpos":
        tag = ".".join(word.pos for word in words if word.pos)
    else:
        tag = "+".join(word.pos for word in words)
    return Analysis(form, "_".join(word.lemma for word in words), tag)


def treebank(paths: Sequence[Path], column: str) -> Sentences:
    """`column` is upos, xpos, presto (the tags that ALTS keeps in MISC), or cattex (those that UD implies).

    Contractions are whole in two sentences of three, and split into their words in the third.
    """
    sentences: Sentences = []
    for number, (_, tokens) in enumerate(sentence for path in paths for sentence in sentence_lines(path)):
        sentences.append([])
        for token in tokens:
            words = [_word(cells, column) for cells in token.words]
            is_whole = len(words) > 1 and number % 3
            sentences[-1] += [_contraction(token.cells[FORM], words, column)] if is_whole else words
    return sentences


def presto_to_cattex(row: Analysis) -> str:
    """The CATTEX tags that a Presto tag leaves possible."""
    return _sources(row.pos, row.lemma)


@cache
def _sources(tag: str, lemma: str) -> str:
    if lemma.endswith("dit") and "D" in tag:
        return "PRE.DETcom" if "+" in tag else "DETcom"
    tags = [pos for pos in tagset.CATTEX if tagset.to_presto(pos, lemma) == tag]
    if tag in ("Ge", "Ga"):
        tags.append("ADJqua")
    if tag == "Rg":
        tags += ["ADVint", "ADVsub"] + ["CONsub"] * (lemma == "que") + ["PROind"] * (lemma in ("peu", "beaucoup"))
    return " ".join(tags)
