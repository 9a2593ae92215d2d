"""Pyrrha's import table and its control lists."""

from collections.abc import Mapping
from typing import BinaryIO, NamedTuple

from presto import tagset
from presto.analyses import ByField
from presto.document import Document
from presto.fields import FIELDS, TREE
from presto.formats import sentences, tsv
from presto.formats.lines import identifiers, rendered, template, write_tokens


class Summary(NamedTuple):
    tagset: str
    lemmas: list[str]
    tags: list[str]
    morphs: list[str]


def _lines(analyses: ByField, own: ByField | None = None) -> list[bytes]:
    """Nothing is escaped: Pyrrha's form only splits on tabs, and would keep a backslash."""
    return [template(f"{row}\t\0\n") for row in tsv.rows(analyses, own)]


def write(doc: Document, stream: BinaryIO) -> None:
    """Pyrrha gives `token_reference` back unchanged, which ties a correction to its token. It ignores a tree."""
    own = [name for name in TREE if name in doc.fields]
    headings = [FIELDS[name].names.get("pyrrha", name) for name in (*tsv.COLUMNS, *own)]
    stream.write("\t".join([*headings, "token_reference"]).encode() + b"\n")
    write_tokens(
        stream, *rendered(doc, _lines, own), doc.sentences[1:-1], b"\n", identifiers(doc, sentences.marked(doc))
    )


def summary(doc: Document) -> Summary:
    return Summary(doc.tagset, *(doc.column(field).values for field in ("lemma", "pos", "morph")))


def side_files(summaries: Mapping[str, Summary]) -> dict[str, bytes]:
    """The lemmas and inflections of the exported texts, and the whole tagset: a corrector needs any tag."""
    lemmas, tags, morphs = set[str](), set[str](), {"_"}
    for each in map(Summary._make, summaries.values()):
        lemmas.update(each.lemmas)
        tags.update(each.tags, tagset.TAGS.get(each.tagset, ()))
        morphs.update(each.morphs)
    # This list alone is read by the server, which takes a backslash for an escape.
    readable = "".join(f"{morph}\t{morph}\n" for morph in sorted(morphs - {""})).replace("\\", "\\\\")
    return {
        "control_lemmas.txt": "".join(f"{lemma}\n" for lemma in sorted(lemmas - {""})).encode(),
        "control_pos.txt": ",".join(sorted(tags - {""})).encode(),
        "control_morph.txt": f"label\treadable\n{readable}".encode(),
    }
