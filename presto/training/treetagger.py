"""Training TreeTagger: our lexicon and corpus in its formats, `train-tree-tagger`, and its tuning."""

import hashlib
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from presto.document import Document
from presto.errors import PrestoError
from presto.files import atomic, write_text
from presto.tagging.treetagger import TreeTagger, program, spelling
from presto.training.tune import Hyperparameters, Range, Tuning, defaults, tune

SPACE = {
    "cl": Range(1, 3, 2),  # tags of context
    "dtg": Range(0.05, 3.0, 0.5, log=True),  # least gain for a node of the decision tree
    "sw": Range(0.1, 10.0, 1.0, log=True),  # smoothing weight
    "ecw": Range(0.01, 1.0, 0.15, log=True),  # weight of the words that share a set of tags
    "atg": Range(0.2, 5.0, 1.2, log=True),  # least gain for a node of the affix tree
}
FILES = ("lexicon.txt", "open_class.txt", "corpus.txt")

LexiconRow = tuple[str, str, str]  # form, tag, lemma


class Exported(NamedTuple):
    folder: Path
    sentence_tag: str


def export(golds: Sequence[Document], entries: Iterable[LexiconRow], folder: Path) -> Exported:
    """Writes `FILES`. A form has one lemma a tag: the gold's commonest, else that of the first entry."""
    corpus: list[str] = []
    counts, endings = Counter[LexiconRow](), Counter[str]()
    for gold in golds:
        rows = [(spelling(row.form), row.pos, row.lemma) for row in gold.analyses.rows]
        tokens = [rows[row] for row in gold.tagged().tolist()]
        corpus += [f"{form}\t{tag}\n" for form, tag, _ in tokens if tag]
        counts.update(token for token in tokens if token[1])
        endings.update(tag for end in gold.sentences[1:].tolist() if (tag := tokens[end - 1][1]))
    if not endings:
        raise PrestoError("the gold has no tagged sentence to train on")
    tags = {tag for _, tag, _ in counts}
    if spaced := sorted(tag for tag in tags if len(tag.split()) > 1):
        raise PrestoError(f"TreeTagger cannot have a space in a tag, as in {spaced[0]!r}")

    lexicon: dict[str, dict[str, str]] = defaultdict(dict)
    for form, tag, lemma in sorted(counts, key=lambda entry: (not entry[2], -counts[entry])):
        lexicon[form].setdefault(tag, lemma)
    open_class = _open_class(counts)
    for form, tag, lemma in entries:
        if tag in tags:  # the corpus says nothing of where another tag could stand
            lexicon[spelling(form)].setdefault(tag, lemma)
    lines = (
        "\t".join([form, *(f"{tag} {'_'.join(lemma.split()) or '<unknown>'}" for tag, lemma in found.items())])
        for form, found in sorted(lexicon.items())
    )
    for name, text in zip(FILES, ["\n".join(lines) + "\n", " ".join(open_class) + "\n", "".join(corpus)], strict=True):
        write_text(folder / name, text)
    return Exported(folder, endings.most_common(1)[0][0])


def _open_class(counts: Counter[LexiconRow]) -> list[str]:
    """The tags that an unknown word may take: those that have a fair share of the rarest words."""
    least = min(counts.values())
    rare = Counter(tag for (_, tag, _), count in counts.items() if count == least)
    enough = min(rare.total() / 100, max(rare.values()))
    return sorted(tag for tag, count in rare.items() if count >= enough)


def fit(exported: Exported, par: Path, settings: Hyperparameters | None = None) -> None:
    """Runs `train-tree-tagger`. `settings` are those of `SPACE`."""
    options = [
        part for name, value in (defaults(SPACE) | (settings or {})).items() for part in (f"-{name}", str(value))
    ]
    command = [str(program("train-tree-tagger")), "-quiet", "-utf8", "-st", exported.sentence_tag, *options]
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch) / "model.par"
        done = subprocess.run([*command, *FILES, made], cwd=exported.folder, capture_output=True, check=False)
        if done.returncode or not made.exists():
            said = " ".join(done.stderr.decode(errors="replace").split())[-300:]
            raise PrestoError(f"train-tree-tagger failed (status {done.returncode}): {said}")
        with atomic(par) as stream:
            stream.write(made.read_bytes())


def accuracy(par: Path, golds: Sequence[Document]) -> float:
    """The percentage of the gold's tags that the model finds."""
    tagger = TreeTagger(par)
    right = [
        tag == row.pos for gold in golds for (tag, _), row in zip(tagger.analyse(gold), gold, strict=True) if row.pos
    ]
    if not right:
        raise PrestoError("the development data has no tagged token to score")
    return 100 * sum(right) / len(right)


def train(
    golds: Sequence[Document],
    entries: Iterable[LexiconRow],
    par: Path,
    *,
    development: Sequence[Document] = (),
    trials: int = 0,
    journal: Path | None = None,
    seed: int = 0,
) -> Tuning | None:
    """Writes the model `par`. With `trials`, tunes on `development` first; a `journal` lets that resume."""
    program("train-tree-tagger")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        exported = export(golds, entries, scratch)

        def objective(settings: Hyperparameters) -> float:
            fit(exported, scratch / "trial.par", settings)
            return accuracy(scratch / "trial.par", development)

        tuning = None
        if trials:
            digest = hashlib.sha256(b"".join((scratch / file).read_bytes() for file in FILES))
            digest.update(repr([(list(doc), doc.sentences.tolist()) for doc in development]).encode())
            journal = journal or scratch / "journal"
            tuning = tune(objective, SPACE, trials, journal, data=digest.hexdigest(), seed=seed)
        fit(exported, par, tuning.best if tuning else None)
    return tuning
