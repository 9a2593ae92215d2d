"""What XLM-RoBERTa makes of each token, for the teachers. It reads the modern spelling, and is not trained further."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from presto.columns import Array
from presto.errors import PrestoError
from presto.files import atomic
from presto.progress import track
from presto.tagging.lemmas import recased
from presto.tagging.types import KnownTypes
from presto.training.networks.layers import VECTOR_STEP
from presto.training.networks.loop import fast_precision
from presto.workers import all_of, in_parallel

NAME, LAYERS = "FacebookAI/xlm-roberta-base", 8
_WINDOW, _LONGEST = 60, 120  # tokens: a window ends at the first sentence end past the one, or at the other
_MOST_PIECES, _BATCH = 320, 16
_SHARD = 1000  # windows to a file

Encode = Callable[[Sequence[Sequence[str]]], Array]  # from windows of words to a row of int8 for each word


@cache
def _loaded() -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise PrestoError("rebuilding needs an extra: in presto's folder, pip install '.[rebuild]'") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModel.from_pretrained(NAME, num_hidden_layers=LAYERS, add_pooling_layer=False)
    return transformers.AutoTokenizer.from_pretrained(NAME), model.eval()


def _spaced(words: Sequence[str]) -> list[str]:
    pairs = zip(words, ["'", *words], strict=False)
    return [word if word[:1] in "-,.)" or before[-1:] in ("'", "(") else f" {word}" for word, before in pairs]


def _means(windows: Sequence[Sequence[str]]) -> Iterator[Array]:
    """Over each word's pieces."""
    (tokenizer, model), spaced = _loaded(), list(map(_spaced, windows))
    options = {"padding": True, "truncation": True, "max_length": _MOST_PIECES, "return_tensors": "pt"}
    batch = tokenizer(list(map("".join, spaced)), return_offsets_mapping=True, **options)
    ends = batch.pop("offset_mapping")[:, :, 1].numpy()
    states = model(**batch).last_hidden_state.float().numpy()
    for words, piece_ends, pieces in zip(spaced, ends, states, strict=True):
        owners = np.searchsorted(list(accumulate(map(len, words))), piece_ends)
        belongs = (owners == np.arange(len(words))[:, None]) & (piece_ends > 0)
        yield belongs.astype(np.float32) @ pieces / belongs.sum(1, keepdims=True).clip(1)


@torch.inference_mode()
def encode(windows: Sequence[Sequence[str]]) -> Array:
    """Each dimension is standardised over the windows: a few have values a hundred times those of the others."""
    torch.set_num_threads(1)
    sizes = [len(each) for each in _loaded()[0](list(map(" ".join, windows)))["input_ids"]]
    order, found = np.argsort(sizes, kind="stable").tolist(), dict[int, Array]()
    with fast_precision():
        for start in range(0, len(order), _BATCH):
            numbers = order[start : start + _BATCH]
            found.update(zip(numbers, _means([windows[number] for number in numbers]), strict=True))
    vectors = np.concatenate([found[number] for number in range(len(windows))])
    vectors -= vectors.mean(0)
    return (vectors / (vectors.std(0) + 1e-6) / VECTOR_STEP).round().clip(-127, 127).astype(np.int8)


def modern_spellings(known: KnownTypes) -> list[str]:
    """Of each type, by its likeliest reading out of context: so they depend on no tagger."""
    types = np.flatnonzero(known.best_score.array > -np.inf)[1:]
    first, words = known.starts.take(types), list(known.folded)
    moderns = known.analyser.moderns(known.entry.take(first), known.path.take(first))
    for number, modern in zip(types.tolist(), moderns, strict=True):
        words[number] = modern
    return [form and recased(word, form) for word, form in zip(words, known.forms, strict=True)]


def _windows(types: Array, words: Sequence[str]) -> list[list[str]]:
    tokens, cuts = [words[number] for number in types[types > 0].tolist()], [0]
    for end in [*np.cumsum(types > 0)[types == 0].tolist(), len(tokens)]:
        while end - cuts[-1] > _LONGEST:
            cuts.append(cuts[-1] + _WINDOW)
        cuts += [end] * (end - cuts[-1] >= _WINDOW)
    return [tokens[start:end] for start, end in pairwise([*cuts, len(tokens)]) if start < end]


def _save(encoder: Encode, shards: dict[Path, list[list[str]]], path: Path) -> None:
    vectors = encoder(shards[path])
    with atomic(path) as stream:
        np.save(stream, vectors, allow_pickle=False)


def vectors(streams: Sequence[Array], words: Sequence[str], encoder: Encode, work: Path, jobs: int) -> list[Array]:
    """For each row of numbers into `words`, where 0 ends a sentence. `work` keeps what was encoded, by its text."""
    shards, paths = dict[Path, list[list[str]]](), []
    for windows in (_windows(types, words) for types in streams):
        size = -(-len(windows) // max(round(len(windows) / _SHARD), 1))
        own = [windows[start : start + size] for start in range(0, len(windows), size)]
        paths.append(
            [work / f"vectors-{hashlib.sha256(repr((NAME, each)).encode()).hexdigest()[:16]}.npy" for each in own]
        )
        shards.update(zip(paths[-1], own, strict=True))
    missing = [path for path in shards if not path.exists()]
    done = in_parallel(partial(_save, encoder, shards), missing, jobs)
    all_of((result for _, result in zip(track(missing, "Encoding"), done, strict=True)), "encoding")
    found = []
    for types, files in zip(streams, paths, strict=True):
        rows = np.concatenate([np.load(path, allow_pickle=False) for path in files])
        found.append(np.zeros((len(types), rows.shape[1]), np.int8))
        found[-1][types > 0] = rows
    return found
