"""Processor time of each export, on a synthetic document whose words follow Zipf's law."""

import os
import sys
import time
from pathlib import Path

import numpy as np

from presto.analyses import Analyses
from presto.columns import Column
from presto.document import GLUED, Document
from presto.fields import Analysis
from presto.formats import exports

TYPES = 190_000


def document(size: int) -> Document:
    random = np.random.default_rng(0)
    weights = np.arange(1, TYPES + 1) ** -1.1
    types, codes = np.unique(random.choice(TYPES, size, p=weights / weights.sum()), return_inverse=True)
    rows = [Analysis(f"mot{n}", f"lemme{n // 3}", "NOUN", "Number=Sing", f"mot{n}") for n in types.tolist()]
    forms, sentences = Column([row.form for row in rows], codes), np.append(np.arange(0, size, 25), size)
    flags = (GLUED * (random.random(size) < 0.2)).astype(np.uint8)
    return Document("text.xml", forms, sentences, flags, tagset="ud", analyses=Analyses(rows), analysis=codes)


if __name__ == "__main__":
    for name in ["tsv", "vrt", "pyrrha", "txm", "parquet", "conllu"]:
        doc = document(int(sys.argv[1]) if sys.argv[1:] else 5_000_000)
        with Path(os.devnull).open("wb") as stream:
            exports.write(document(10), name, stream)  # loads the format's libraries
            start = time.process_time()
            exports.write(doc, name, stream)
        print(f"{name}\t{time.process_time() - start:.2f} s")
