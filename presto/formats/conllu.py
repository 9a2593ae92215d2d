"""CoNLL-U export: UD tags and features, with the document's own tag in XPOS."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from presto import relations, tagset
from presto.columns import Array, Column
from presto.contractions import SyntacticWord, words_of
from presto.document import GLUED, NOTE, Document
from presto.fields import Analysis
from presto.formats import heads
from presto.formats.conllu_reader import CHECKS, CORRECTED_MARK, OWN_KEYS, SHARED_KEYS, check, read
from presto.formats.lines import described

__all__ = ["read", "write"]


class _Token(NamedTuple):
    form: str
    words: list[str]  # fields FORM to FEATS of each
    misc: str
    check: str


class _Role(NamedTuple):
    """What the input and the tree say of a word."""

    form: str = ""
    relation: str = ""
    has_fixed: bool = False


def _field(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()) or "_"


def _misc_value(text: str) -> str:
    return _field(text).replace("\\", "\\\\").replace("|", "\\p")


def _word(word: SyntacticWord, xpos: str, morph: str, role: _Role, is_corrected: bool) -> str:
    upos, external = relations.fitted(word.upos, word.lemma, role.relation, role.has_fixed)
    upos = word.upos if is_corrected else upos
    features = [
        *filter(None, tagset.allowed_features(morph, upos).split("|")),
        *[f"ExtPos={external}"] * bool(external),
    ]
    return (
        f"{_field(word.form)}\t{_field(word.lemma)}\t{upos}\t{xpos}\t{'|'.join(sorted(features, key=str.lower)) or '_'}"
    )


def _token(universal: Analysis, own: Analysis, roles: Sequence[_Role]) -> _Token:
    words, xpos = words_of(universal, [role.form for role in roles]), _field(own.pos).replace(" ", "_")
    morphs = [*[""] * (len(words) - 1), universal.morph]
    rows = zip(words, morphs, roles or [_Role()] * len(words), strict=True)
    fields = [_word(word, xpos, morph, role, own.origin == "corrected") for word, morph, role in rows]
    values = {key: getattr(own, name) for name, key in SHARED_KEYS.items()}
    misc = "|".join(f"{key}={_misc_value(value)}" for key, value in values.items() if value)
    misc += f"|{CORRECTED_MARK}" * (own.origin == "corrected")
    return _Token(_field(own.form), fields, misc, check(fields, [each and _field(each) for each in values.values()]))


def _roles(doc: Document) -> tuple[list[list[_Role]], Array]:
    """The distinct lists of them, and that of each token. It is empty where the document has no words of its own."""
    if doc.words is None and "head" not in doc.fields:
        return [[]], np.zeros(len(doc), int)
    blank, has_fixed = Column.blank(size := doc.word_bounds()[-1]), np.zeros(size, bool)
    forms, names = (doc.labels(name) if name in doc.fields else blank for name in ("word", "relation"))
    if "head" in doc.fields:
        has_fixed[doc.array("head")[names.where("fixed".__eq__) & (doc.array("head") >= 0)]] = True
    keys = (forms.codes.astype(np.int64) * len(names.values) + names.codes) * 2 + has_fixed
    _, examples, codes = np.unique(keys, return_index=True, return_inverse=True)
    roles = [_Role(forms[word], names[word], bool(has_fixed[word])) for word in examples.tolist()]
    numbers = doc.by_token(Column(list(map(str, range(len(roles)))), codes))
    return [[roles[int(number)] for number in each.split("+")] for each in numbers.values], numbers.codes


def _tokens(doc: Document) -> tuple[list[_Token], Array]:
    """The distinct tokens, and which of them each token of the text is."""
    rows, (roles, codes) = doc.analyses.rows, _roles(doc)
    shape = len(rows), len(rows), len(roles)
    keys, kinds = np.unique(
        np.ravel_multi_index((doc.universal_rows(), doc.tagged(), codes), np.maximum(shape, 1)), return_inverse=True
    )
    found = zip(*(each.tolist() for each in np.unravel_index(keys, np.maximum(shape, 1))), strict=True)
    return [_token(rows[universal], rows[own], roles[role]) for universal, own, role in found], kinds


def _comments(doc: Document) -> Iterator[str]:
    """What stands above each sentence, but for its text."""
    stem = re.sub(r"[^\w.-]+", "_", _field(doc.identifier or Path(doc.path).stem)).strip("_") or "text"
    openings = {}
    for number, text in enumerate(doc.texts, 1):
        values = {"newdoc id": f"{stem}-t{number}" if len(doc.texts) > 1 else stem}
        values |= {f"meta::{name}": value for name, value in described(text.metadata).items() if value}
        openings[text.start] = "".join(f"# {name} = {_field(value)}\n" for name, value in values.items())
    given, others, used = doc.column("sent_id"), doc.column("comments"), set[str]()
    for number, start in enumerate(doc.sentences[:-1].tolist(), 1):
        name = _field(given[start]).replace(" ", "_") if given[start] else f"{stem}-{number}"
        while name in used:
            name += f"-{number}"
        used.add(name)
        note = "# note = yes\n" if doc.flags[start] & NOTE else ""
        yield f"{openings.get(start, '')}# sent_id = {name}\n{note}{others[start]}"


class _Beside(NamedTuple):
    """What the document has of its tokens besides their analyses."""

    trees: list[str] | None  # HEAD and DEPREL of each word
    words: list[int]  # see Document.words
    values: dict[str, Column]  # for MISC, by key
    others: Column | None  # what other tools had put there

    @classmethod
    def of(cls, doc: Document) -> _Beside:
        trees, words = None, []
        if "head" in doc.fields and "relation" in doc.fields:
            arcs = zip(heads.written(doc, "head").tolist(), doc.labels("relation").tolist(), strict=True)
            trees, words = [f"{head}\t{relation or '_'}" for head, relation in arcs], doc.word_bounds().tolist()
        values = {key: doc.column(name) for name, key in OWN_KEYS.items() if name in doc.fields}
        return cls(trees, words, values, doc.labels("misc") if "misc" in doc.fields else None)

    def tree(self, start: int, tokens: list[_Token]) -> list[str] | None:
        return self.trees and self.trees[self.words[start] : self.words[start + len(tokens)]]


def _miscs(ours: str, others: str, words: int) -> list[str]:
    """MISC of each line of a token. The input's values stay on their lines, unless those are now other lines."""
    lines = others.split("\t")
    if len(lines) != words + (words > 1):
        lines = ["|".join(dict.fromkeys(filter(None, "|".join(lines).split("|"))))]
    return [line.strip("|") or "_" for line in [f"{ours}|{lines[0]}", *lines[1:]]]


def _sentence(doc: Document, beside: _Beside, start: int, tokens: list[_Token], glued: list[bool]) -> str:
    tree, own_ids, jumps, others = beside.tree(start, tokens), doc.own_ids, doc.numbering.jumps, beside.others
    text, lines, number, values = [], [], 0, tuple(beside.values.items())
    for at, ((form, words, misc, _), is_glued) in enumerate(zip(tokens, glued, strict=True), start):
        text.append(form if is_glued else f"{form} ")
        if is_glued:
            misc += "|SpaceAfter=No"
        if at in own_ids or at in jumps:
            misc += f"|TokenId={_misc_value(doc.token_id(at))}"
        for key, column in values:
            misc += f"|{key}={_misc_value(column[at])}" if column[at] else ""
        miscs = _miscs(misc, others[at], len(words)) if others else [misc.lstrip("|") or "_"]
        if len(words) > 1:
            lines.append(f"{number + 1}-{number + len(words)}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{miscs.pop(0)}\n")
        for word in words:
            misc = miscs.pop(0) if miscs else "_"
            link = tree[number] if tree else "_\t_"
            number += 1
            lines.append(f"{number}\t{word}\t{link}\t_\t{misc}\n")
    checks = "".join([token.check for token in tokens])
    return f"# text = {''.join(text).rstrip()}\n# {CHECKS} = {checks}\n{''.join(lines)}\n"


def write(doc: Document, stream: BinaryIO) -> None:
    distinct, kinds = _tokens(doc)
    table = np.fromiter(distinct, object, len(distinct))
    glued = doc.flags & GLUED > 0
    # A stray accent would combine with the letter before it, and `text` would no longer be NFC.
    stray = np.array([unicodedata.combining(token.form[0]) > 0 for token in distinct], bool)
    glued[:-1] &= ~stray[kinds[1:]]
    bounds, beside = doc.sentences.tolist(), _Beside.of(doc)
    for comments, start, end in zip(_comments(doc), bounds, bounds[1:], strict=False):
        sentence = _sentence(doc, beside, start, table[kinds[start:end]].tolist(), glued[start:end].tolist())
        stream.write((comments + sentence).encode())
