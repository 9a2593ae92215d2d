"""A user's parser: the starting model's, adapted to their trees or to their own relations."""

import hashlib
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from presto import relations
from presto.document import Document
from presto.errors import PrestoError
from presto.fields import ROOT
from presto.pipeline import Pipeline
from presto.settings import TrainSettings
from presto.syntax import attachments
from presto.syntax.parser import Parser
from presto.syntax.words import KnownWords
from presto.tagging import corrections
from presto.tagging.model import ATTACHMENTS, PARSER, Model
from presto.training.engines import require_torch
from presto.training.evaluate import overlap, statistics, trees
from presto.training.parsing import rules
from presto.training.splitting import Split

_WORDS = 600  # in a batch
# Epochs and learning rate: for UD's relations, which the network knows; and for others, with other heads too.
_ADAPTING, _RELEARNING = (8, 6e-4), (15, 4e-3)
_LEAST_STEPS, _MOST_STEPS = 30, 6000


def treebank(golds: Sequence[Document]) -> Document:
    """The sentences that have arcs, with nothing of their analyses: the parser learns from presto's own."""
    whole = Document.concat([gold.untagged() for gold in golds if trees.has_trees(gold)])
    firsts = whole.word_bounds()[whole.sentences[:-1]]
    return whole.take_sentences(np.maximum.reduceat(whole.array("head"), firsts) >= ROOT)


def with_parser(pipeline: Pipeline, parser: Parser) -> Pipeline:
    (other := copy(pipeline)).parser = parser
    return other


def adapted(pipeline: Pipeline, golds: Sequence[Document], seed: int = 0, work: Path | None = None) -> Parser:
    """`work` holds what a stopped run needs to go on."""
    require_torch()
    import torch

    from presto.training.parsing.examples import Trees, common_keys
    from presto.training.parsing.layers import Biaffine, Shape
    from presto.training.parsing.loop import TreeSchedule, train

    torch.set_num_threads(1)
    base, known, gold = pipeline.parser.network, KnownWords(), pipeline.tag(treebank(golds), universal=True)
    names = set(gold.labels("relation").compact().values) - {"", "_"}
    is_known = names <= set(base.relations) or (
        relations.are_universal(names) and relations.are_universal(base.relations)
    )
    labels = list(dict.fromkeys([*base.relations * is_known, *sorted(names)]))
    examples = Trees.of(gold, known, labels)
    keys = list(dict.fromkeys([*base.keys, *common_keys(known.words, [examples], 2)]))
    torch.manual_seed(seed)
    network = Biaffine(keys, labels, Shape.of(base)._replace(dropout=0.2))
    network.adopt(base)
    epochs, rate = _ADAPTING if is_known else _RELEARNING
    steps = min(epochs * len(examples.words) // _WORDS + _LEAST_STEPS, _MOST_STEPS)
    learnt = (examples.words, examples.heads, examples.relations, base.weights["scales"])
    run = hashlib.sha256(
        b"".join([repr((seed, keys, labels, known.words)).encode(), *(each.tobytes() for each in learnt)])
    )
    checkpoint = work and work / f"{run.hexdigest()[:24]}.safetensors"
    train(network, [examples], known.words, TreeSchedule(steps, _WORDS, rate, 2 * rate, 0), seed, checkpoint)
    return Parser(replace(network.export(), seen=np.union1d(base.seen, overlap.fingerprints(gold))))


def with_rules(pipeline: Pipeline, golds: Sequence[Document]) -> Parser:
    """The pipeline's parser, with the attachment rules that these trees call for after its own."""
    gold = treebank(golds)
    learnt = rules.learn(gold, trees.from_gold_words(pipeline, gold))
    return Parser(pipeline.parser.network, [*pipeline.parser.rules, *learnt])


def report(new: Pipeline, start: Pipeline, parts: Split) -> dict[str, Any]:
    """For the manifest: the scores of both, and whether the new one has more right arcs beyond chance."""
    golds = {name: list(filter(trees.has_trees, getattr(parts, name))) for name in ("development", "test")}
    after, before = (
        {name: trees.run([pipe] * len(own), own, raw=False) for name, own in golds.items() if own}
        for pipe in (new, start)
    )
    scores: dict[str, Any] = {name: trees.summary(words) for name, words in after.items()}
    scores["base"] = {name: trees.summary(words) for name, words in before.items()}
    if "development" not in after:
        return {"scores": scores, "gain": {"better": False, "evidence": "no tree fell in the development split"}}
    words = after["development"]
    gains = np.bincount(words["sentence"], words["las"] - before["development"]["las"]).astype(int)
    what = f"right arcs on {len(words):,} development words"
    return {"scores": scores, "gain": statistics.verdict(gains, what)}


def train_beside(
    model: Model, start: Model, parts: Split, options: TrainSettings, work: Path
) -> tuple[Path, dict[str, Any]]:
    """A parser for this model's tags, from that of `start`. Gives the folder that has its files, and its report."""
    before = Pipeline(start)
    pipeline = with_parser(Pipeline(model), before.parser)
    if not (golds := list(filter(trees.has_trees, parts.training))):
        raise PrestoError("the gold has too few trees: none fell in the training split")
    (folder := work / "parser").mkdir(parents=True, exist_ok=True)
    if options.rules_only:
        parser = with_rules(pipeline, golds)
        corrections.write(parser.rules, folder / ATTACHMENTS, attachments.SUBJECT)
    else:
        parser = adapted(pipeline, golds, options.seed, folder)
        (folder / ATTACHMENTS).unlink(missing_ok=True)
    (folder / PARSER).unlink(missing_ok=True)
    if not options.rules_only or (start.parser and (start.parser / PARSER).exists()):  # the shipped one is not copied
        parser.network.save(folder / PARSER)
    return folder, report(with_parser(pipeline, parser), before, parts)
