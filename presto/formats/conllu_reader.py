"""CoNLL-U as input. Tokens are those of the text: a contraction is one token, its words joined."""

import operator
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from presto.document import GLUED, ID_PREFIX, NOTE, Analysis, Column, Document, Given, Text
from presto.errors import InputError
from presto.files import read_text
from presto.formats import dates

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

CORRECTED_MARK = "Corrected=Yes"
CHECKS = "presto_checks"  # a sentence's comment, by which an edit made by hand is found

# What an export writes afresh. Any other value or comment is someone else's, and is passed on.
_OUR_VALUES = ("Norm=", "SpaceAfter=No", "TokenId=", CORRECTED_MARK)
_OUR_COMMENTS = re.compile(rf"#\s*(?:(?:sent_id|text|{CHECKS}|meta::[^=]*)\s*=|note = yes$)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_ESCAPE = re.compile(r"\\([p\\])")

Fields = list[str]
Token = tuple[int, Fields, list[Fields]]  # the line's number, its fields, and the words that it covers


def read(path: str | Path) -> Document:
    """The tokens, sentences, identifiers and tree. Of the file's analyses, only the corrected ones count."""
    tagged = read_tagged(path)
    return Document(
        tagged.path,
        tagged.forms,
        tagged.sentences,
        tagged.flags,
        tagged.texts,
        own_ids=tagged.own_ids,
        columns=tagged.columns,
        rows=tagged.rows,
        given=tagged.given,
    )


def read_tagged(path: str | Path) -> Document:
    """`head` and `relation` count words as the file does, and join those of a contraction with `+`."""
    path = Path(path)
    sentences = list(_sentences(path))
    if not sentences:
        raise InputError(path, "holds no token")
    tokens = [token for _, sentence in sentences for token in sentence]
    doc = Document.from_analyses(([_analysis(token) for token in s] for _, s in sentences), "ud", str(path))
    values, sizes = [_values(comments) for comments, _ in sentences], np.diff(doc.sentences)
    doc.texts = _texts(path, values, doc.sentences.tolist())
    doc.rows = np.array([line for line, _, _ in tokens], np.int32)
    doc.flags[[("SpaceAfter=No" in fields[MISC]) for _, fields, _ in tokens]] = GLUED
    doc.flags |= np.array([each.get("note") == "yes" for each in values]).repeat(sizes) * np.uint8(NOTE)
    edited = [each for found, (_, s) in zip(values, sentences, strict=True) for each in _edited(s, found.get(CHECKS))]
    for at, (_, fields, words) in enumerate(tokens):
        if edited[at] or CORRECTED_MARK in fields[MISC]:
            row = doc[at]
            pos = words[0][XPOS].strip("_") or row.pos
            doc.given[at] = Given("corrected", row.lemma, pos, row.morph, row.norm, row.pos)
        if (own := _misc(fields, "TokenId")) and own != f"{ID_PREFIX}{at + 1}":
            doc.own_ids[at] = own
    opening = np.isin(doc.sentences[:-1], [text.start for text in doc.texts]).tolist()
    by_sentence = {
        "sent_id": Column.of(each.get("sent_id", "") for each in values),
        "comments": Column.of(map(_other_comments, (comments for comments, _ in sentences), opening)),
    }
    columns = {name: Column(each.values, each.codes.repeat(sizes)) for name, each in by_sentence.items()}
    columns["misc"] = Column.of(map(_other_values, tokens))
    doc.columns |= {name: column for name, column in columns.items() if "".join(column.values).strip()}
    if any(words[0][HEAD] != "_" for _, _, words in tokens):
        for name, position in [("head", HEAD), ("relation", DEPREL)]:
            doc.columns[name] = Column.of("+".join([word[position] for word in t[2]]) for t in tokens)
    return doc


def check(words: Iterable[str], norm: str) -> str:
    """Four hexadecimal digits for a token, from the fields FORM to FEATS of its words."""
    return format(crc32("\t".join([*words, norm]).encode()) & 0xFFFF, "04x")


def _edited(tokens: list[Token], checks: str | None) -> list[bool]:
    if checks is None:
        return [False] * len(tokens)
    then = re.findall("....", checks)
    now = [check(("\t".join(word[FORM:HEAD]) for word in words), _misc(line, "Norm")) for _, line, words in tokens]
    return list(map(operator.ne, now, then)) if len(now) == len(then) else [each not in then for each in now]


def _values(comments: list[str]) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (line[1:].partition("=") for line in comments)}


def _other_comments(comments: list[str], opens_text: bool) -> str:
    others = (line for line in comments if not _OUR_COMMENTS.match(line))
    return "".join(f"{line}\n" for line in others if not (opens_text and line[1:].lstrip().startswith("newdoc")))


def _other_values(token: Token) -> str:
    """For the token's line, then those of the words that it covers, between tabs."""
    _, fields, words = token
    lines = [fields, *words] if len(words) > 1 else [fields]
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


def _misc(fields: Fields, key: str) -> str:
    if key not in fields[MISC]:
        return ""
    value = f"|{fields[MISC]}".partition(f"|{key}=")[2].partition("|")[0]
    return _ESCAPE.sub(lambda match: "|" if match[1] == "p" else "\\", value)


def _analysis(token: Token) -> Analysis:
    _, fields, words = token
    lemma, pos, morph = words[0][LEMMA], words[0][UPOS], words[-1][FEATS]
    if len(words) > 1:
        lemma, pos = "_".join(word[LEMMA] for word in words), "+".join(word[UPOS] for word in words)
    return Analysis(
        fields[FORM],
        lemma if lemma.strip("_") or lemma == fields[FORM] else "",
        pos if pos.strip("_+") else "",
        "" if morph == "_" else morph,
        _misc(fields, "Norm"),
    )


def _sentences(path: Path) -> Iterator[tuple[list[str], list[Token]]]:
    comments, last_word, covered = list[str](), 0, 0
    tokens: list[Token] = []
    for line, text in enumerate([*read_text(path).split("\n"), ""], 1):
        if not text.strip():
            if covered > last_word:
                raise InputError(path, "the sentence ends inside this range of words", tokens[-1][0])
            if tokens:
                yield comments, tokens
                comments, tokens, last_word, covered = [], [], 0, 0
        elif text.startswith("#"):
            comments.append(text.rstrip())
        else:
            fields = text.rstrip().split("\t")
            if len(fields) != 10:
                raise InputError(path, f"CoNLL-U has 10 fields between tabs; this line has {len(fields)}", line)
            number = _ID.fullmatch(fields[ID].strip())
            if number and number[2] == ".":
                continue  # an empty node is no part of the text
            if not number or int(number[1]) != last_word + 1:
                cause = f"word {last_word + 1} or a blank line was expected, not {fields[ID][:20]!r}"
                raise InputError(path, cause, line)
            if not fields[FORM].strip():
                raise InputError(path, "the form is empty", line)
            if number[2]:
                if covered > last_word or int(number[3]) <= last_word:
                    raise InputError(path, f"the range {fields[ID]} is empty or overlaps another", line)
                covered = int(number[3])
                tokens.append((line, fields, []))
            elif (last_word := last_word + 1) <= covered:
                tokens[-1][2].append(fields)
            else:
                tokens.append((line, fields, [fields]))
