"""CoNLL-U as input. Tokens are those of the text: a contraction is one token, its words joined."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from presto import notices
from presto.analyses import Given
from presto.columns import Column
from presto.document import GLUED, NOTE, Document, Text
from presto.errors import InputError
from presto.fields import FIELDS, NO_LINK, Analysis, names_in
from presto.files import read_text
from presto.formats import dates, heads
from presto.identifiers import Numbering
from presto.translation import gettext

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

CORRECTED_MARK = "Corrected=Yes"
CHECKS = "presto_checks"  # a sentence's comment, by which an edit made by hand is found

SHARED_KEYS, OWN_KEYS = names_in("conllu", shared=True), names_in("conllu", shared=False)
# What an export writes afresh. Any other value or comment is someone else's, and is passed on.
_OUR_VALUES = (*(f"{key}=" for key in (SHARED_KEYS | OWN_KEYS).values()), "SpaceAfter=No", "TokenId=", CORRECTED_MARK)
_OUR_COMMENTS = re.compile(rf"#\s*(?:(?:sent_id|text|{CHECKS}|meta::[^=]*)\s*=|note = yes$)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_ESCAPE = re.compile(r"\\([p\\])")

Cells = list[str]  # the ten of a line


class TokenLines(NamedTuple):
    line: int
    cells: Cells
    words: list[Cells]  # the same line again, unless the token is a range


class SentenceLines(NamedTuple):
    comments: list[str]
    tokens: list[TokenLines]


def read(path: str | Path) -> Document:
    """The tokens, sentences, identifiers and tree. Of the file's analyses, only the corrected ones count."""
    tagged = read_tagged(path)
    return replace(tagged.untagged(), given=tagged.given)


def read_tagged(path: str | Path) -> Document:
    path = Path(path)
    sentences = list(sentence_lines(path))
    if not sentences:
        raise InputError(path, gettext("holds no token"))
    tokens = [token for sentence in sentences for token in sentence.tokens]
    values = [_values(sentence.comments) for sentence in sentences]
    doc = Document.from_analyses((list(map(_analysis, each.tokens)) for each in sentences), "ud", str(path))
    is_note = np.array([each.get("note") == "yes" for each in values])[doc.sentence_numbers()]
    is_glued = np.array(["SpaceAfter=No" in token.cells[MISC] for token in tokens])
    identifiers = enumerate(misc_value(token.cells, "TokenId") for token in tokens)
    numbering, own_ids = Numbering.among({at: own for at, own in identifiers if own})
    doc = replace(
        doc,
        flags=(is_note * NOTE | is_glued * GLUED).astype(np.uint8),
        texts=_texts(path, values, doc.sentences.tolist()),
        own_ids=own_ids,
        numbering=numbering,
        words=np.cumsum([0, *(len(token.words) for token in tokens)]),
        rows=np.array([token.line for token in tokens], np.int32),
    )
    checked = (_edited(each.tokens, found.get(CHECKS)) for each, found in zip(sentences, values, strict=True))
    marked = (
        edited or CORRECTED_MARK in token.cells[MISC] for edited, token in zip(chain(*checked), tokens, strict=True)
    )
    doc.give({at: _given(doc[at], tokens[at]) for at in compress(count(), marked)})
    _fill_labels(doc, sentences, [each.get("sent_id", "") for each in values], tokens)
    doc.fill("word", Column.of(word[FORM] * (len(each.words) > 1) for each in tokens for word in each.words))
    _fill_tree(doc, tokens)
    return doc


def _given(row: Analysis, token: TokenLines) -> Given:
    values = {name: value for name, value in row._asdict().items() if FIELDS[name].correctable}
    by_hand = CORRECTED_MARK not in token.cells[MISC]
    return Given("corrected", values | {"pos": token.words[0][XPOS].strip("_") or row.pos, "upos": row.pos}, by_hand)


def _fill_labels(doc: Document, sentences: list[SentenceLines], names: list[str], tokens: list[TokenLines]) -> None:
    opens_text = np.isin(doc.sentences[:-1], [text.start for text in doc.texts]).tolist()
    comments = map(_other_comments, (sentence.comments for sentence in sentences), opens_text)
    columns = {
        "sent_id": Column.of(names).take(doc.sentence_numbers()),
        "comments": Column.of(comments).take(doc.sentence_numbers()),
        "misc": Column.of(map(_other_values, tokens)),
        **{name: Column.of(misc_value(token.cells, key) for token in tokens) for name, key in OWN_KEYS.items()},
    }
    for name, column in columns.items():
        if "".join(column.values).strip():
            doc.fill_from(name, column)


def _fill_tree(doc: Document, tokens: list[TokenLines]) -> None:
    cells = Column.of(word[HEAD] for token in tokens for word in token.words)
    if cells.values == ["_"]:
        return
    doc.fill("head", heads.parsed(doc, cells))
    doc.fill("relation", Column.of(word[DEPREL] for token in tokens for word in token.words))
    if len(lost := np.flatnonzero((doc.array("head") == NO_LINK) & cells.where(lambda cell: cell != "_"))):
        line = tokens[int(doc.word_bounds().searchsorted(lost[0], "right")) - 1].line
        cause = f"the head {cells[lost[0]]!r} is no word of its sentence; {len(lost):,} such head(s) are left out"
        notices.warn(InputError(doc.path, cause, line))


def check(words: Iterable[str], values: Sequence[str]) -> str:
    """Four hexadecimal digits for a token, from the cells FORM to FEATS of its words and its analysis in MISC.

    Past the first of `values`, an empty one does not count, so that a new field leaves older checks true.
    """
    return format(crc32("\t".join([*words, values[0], *filter(None, values[1:])]).encode()) & 0xFFFF, "04x")


def _edited(tokens: list[TokenLines], checks: str | None) -> list[bool]:
    if checks is None:
        return [False] * len(tokens)
    then = re.findall("....", checks)
    now = [
        check(("\t".join(word[FORM:HEAD]) for word in words), [misc_value(cells, key) for key in SHARED_KEYS.values()])
        for _, cells, words in tokens
    ]
    return list(map(operator.ne, now, then)) if len(now) == len(then) else [each not in then for each in now]


def _values(comments: list[str]) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (line[1:].partition("=") for line in comments)}


def _other_comments(comments: list[str], opens_text: bool) -> str:
    others = (line for line in comments if not _OUR_COMMENTS.match(line))
    return "".join(f"{line}\n" for line in others if not (opens_text and line[1:].lstrip().startswith("newdoc")))


def _other_values(token: TokenLines) -> str:
    """For the token's line, then those of the words that it covers, between tabs."""
    _, cells, words = token
    lines = [cells, *words] if len(words) > 1 else [cells]
    values = ([each for each in line[MISC].split("|") if not each.startswith(_OUR_VALUES)] for line in lines)
    return "\t".join("" if each == ["_"] else "|".join(each) for each in values)


def _texts(path: Path, comments: list[dict[str, str]], starts: list[int]) -> list[Text]:
    """A text starts at each sentence that has `meta::` comments, which the export writes."""
    texts = []
    for found, start in zip(comments, starts, strict=False):
        values = {key[6:]: value for key, value in found.items() if key.startswith("meta::")}
        if values or not start:
            metadata = dates.named(path)
            if year := dates.typed_year(values.pop("year", "")):
                metadata.year, metadata.date_source = year, "comment"
            for name in ("title", "author", "genre"):
                setattr(metadata, name, values.pop(name, getattr(metadata, name)))
            metadata.extra = {name: value for name, value in values.items() if name != "century"}
            texts.append(Text(start, metadata))
    return texts


def misc_value(cells: Cells, key: str) -> str:
    if key not in cells[MISC]:
        return ""
    value = f"|{cells[MISC]}".partition(f"|{key}=")[2].partition("|")[0]
    return _ESCAPE.sub(lambda match: "|" if match[1] == "p" else "\\", value)


def _analysis(token: TokenLines) -> Analysis:
    _, cells, words = token
    lemma, pos, morph = words[0][LEMMA], words[0][UPOS], words[-1][FEATS]
    if len(words) > 1:
        lemma, pos = "_".join(word[LEMMA] for word in words), "+".join(word[UPOS] for word in words)
    return Analysis(
        cells[FORM],
        lemma if lemma.strip("_") or lemma == cells[FORM] else "",
        pos if pos.strip("_+") else "",
        "" if morph == "_" else morph,
        **{name: misc_value(cells, key) for name, key in SHARED_KEYS.items()},
    )


def sentence_lines(path: Path) -> Iterator[SentenceLines]:
    comments, last_word, covered = list[str](), 0, 0
    tokens: list[TokenLines] = []
    for line, text in enumerate([*read_text(path).split("\n"), ""], 1):
        if not text.strip():
            if covered > last_word:
                raise InputError(path, gettext("the sentence ends inside this range of words"), tokens[-1].line)
            if tokens:
                yield SentenceLines(comments, tokens)
                comments, tokens, last_word, covered = [], [], 0, 0
        elif text.startswith("#"):
            comments.append(text.rstrip())
        else:
            cells = text.rstrip().split("\t")
            if len(cells) != 10:
                raise InputError(
                    path, gettext("CoNLL-U has 10 fields between tabs; this line has %(count)s", count=len(cells)), line
                )
            number = _ID.fullmatch(cells[ID].strip())
            if number and number[2] == ".":
                continue  # an empty node is no part of the text
            if not number or int(number[1]) != last_word + 1:
                cause = gettext(
                    "word %(last_word)s or a blank line was expected, not %(id)r",
                    last_word=last_word + 1,
                    id=cells[ID][:20],
                )
                raise InputError(path, cause, line)
            if not cells[FORM].strip():
                raise InputError(path, gettext("the form is empty"), line)
            if number[2]:
                if covered > last_word or int(number[3]) <= last_word:
                    raise InputError(path, gettext("the range %(id)s is empty or overlaps another", id=cells[ID]), line)
                covered = int(number[3])
                tokens.append(TokenLines(line, cells, []))
            elif (last_word := last_word + 1) <= covered:
                tokens[-1].words.append(cells)
            else:
                tokens.append(TokenLines(line, cells, [cells]))
