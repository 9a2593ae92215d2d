"""Vertical files for the Corpus Workbench and NoSketch Engine, with the script that encodes them."""

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from presto.analyses import ByField
from presto.document import GLUED, Document
from presto.fields import is_shared, names_of
from presto.formats import lines, tsv
from presto.formats.inputs import ascii_identifier

# One script encodes all of a folder's files. Those of the tree come last, so that a file without one can lack them.
_OWN = names_of(lambda field: field.exported and not is_shared(field) and not field.of_the_tree)
_OF_THE_TREE = "-P "  # marks these in a summary


def _tree_columns(doc: Document) -> list[str]:
    return ["id", *names_of(lambda field: field.of_the_tree and field.name in doc.fields)] * ("head" in doc.fields)


def _lines(analyses: ByField, own: ByField | None = None) -> list[bytes]:
    return [f"{row}\n".encode() for row in tsv.rows(analyses, own, lines.xml_text)]


def _text_tags(doc: Document) -> list[bytes]:
    stem = ascii_identifier(doc.identifier or Path(doc.path).stem)
    tags = []
    for number, text in enumerate(doc.texts, 1):
        values = {"id": f"{stem}_{number}" if len(doc.texts) > 1 else stem} | lines.described(text.metadata)
        tags.append(f"<text{lines.xml_attributes(values)}>\n".encode())
    return tags


def write(doc: Document, stream: BinaryIO) -> None:
    structure = lines.sentence_marks(doc, b'<s type="text">\n', b'<s type="note">\n', b"</s>\n")
    lines.enclose_texts(doc, structure, b"</s>\n", _text_tags(doc), b"</text>\n")
    marked = np.append(False, doc.flags & GLUED > 0)
    marked[doc.sentences] = True
    places = np.flatnonzero(marked)
    marks = np.array([b"<g/>\n"], object).repeat(len(places))
    marks[np.searchsorted(places, doc.sentences)] = structure
    lines.write_tokens(stream, *lines.rendered(doc, _lines, [*_OWN, *_tree_columns(doc)]), places, marks)


def command(files: Sequence[str], attributes: Iterable[str], more: Iterable[str] = ()) -> str:
    """A shell script that encodes and indexes `files`, which are named from the script's folder."""
    inputs = "".join(f"  -f {shlex.quote(f'./{name}')} \\\n" for name in files)
    positional = " ".join(f"-P {name}" for name in (*tsv.COLUMNS[1:], *_OWN, *more))
    return f"""#!/bin/sh
# Encodes the vertical files of this folder for the Corpus Workbench. Usage: sh cwb-encode.sh [corpus name]
set -eu
cd "$(dirname "$0")"
name=$(printf %s "${{1:-presto}}" | tr A-Z a-z)
case $name in [!a-z]*|*[!a-z0-9_-]*) echo "A corpus name is a letter, then letters, digits, _ or -." >&2; exit 2;; esac
mkdir -p "cwb/data/$name" cwb/registry
# cwb-makeall keeps any index that it finds, although that is of the texts as they were.
for kind in avs avx cnt corpus crc crx hcd huf idx lexicon rdx rev rng srt syn; do rm -f "cwb/data/$name"/*.$kind; done
cwb-encode -c utf8 -x -s -B -d "$PWD/cwb/data/$name" -R "$PWD/cwb/registry/$name" \\
{inputs}  {positional} -S s:0+type -S {"+".join(["text:0", "id", *attributes])} -0 g
cwb-makeall -r "$PWD/cwb/registry" -V "$(printf %s "$name" | tr a-z A-Z)"
"""


def summary(doc: Document) -> list[str]:
    """The attributes of its texts, and the columns of its trees."""
    attributes = dict.fromkeys(key for text in doc.texts for key in lines.described(text.metadata))
    return [*attributes, *(_OF_THE_TREE + name for name in _tree_columns(doc))]


def side_files(summaries: Mapping[str, list[str]]) -> dict[str, bytes]:
    keys = dict.fromkeys(key for each in summaries.values() for key in each)
    more = [key.removeprefix(_OF_THE_TREE) for key in keys if key.startswith(_OF_THE_TREE)]
    attributes = (key for key in keys if not key.startswith(_OF_THE_TREE))
    return {"cwb-encode.sh": os.fsencode(command(list(summaries), attributes, more))}
