"""Between numpy and Arrow by raw buffers, as `pa.array` and `to_numpy` pay for importing pandas."""

import numpy as np
import pyarrow as pa

from presto.columns import Array


def from_integers(numbers: Array) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def from_strings(strings: list[str]) -> pa.Array:
    encoded = list(map(str.encode, strings))
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(strings), buffers)


def to_numbers(array: pa.Array) -> Array:
    """Booleans become 0 and 1."""
    return np.from_dlpack(array.cast(pa.uint8()) if pa.types.is_boolean(array.type) else array)


def with_default(array: pa.Array, default: int) -> Array:
    """As numbers, in a new array that has this for each null."""
    found = np.full(len(array), default, (present := to_numbers(array.drop_null())).dtype)
    found[to_numbers(array.is_valid()) > 0] = present
    return found


def distinct(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers, and the place of each among them. Hashing is faster than `np.unique`'s sort."""
    encoded = from_integers(numbers).dictionary_encode()
    return to_numbers(encoded.dictionary), to_numbers(encoded.indices)
