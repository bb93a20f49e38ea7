"""The shipped word vectors: Chinese and English in one space, by lemma or Simplified spelling."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

FILE = Path(__file__).parent / "models" / "vectors.npz"
Array = npt.NDArray[Any]


def unit(rows: Array) -> Array:
    """Rows of length 1. A row of zeros stays so."""
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


@cache
def _table() -> tuple[dict[str, int], Array, Array]:
    with np.load(FILE) as file:
        keys = file["keys"].tobytes().decode().split("\n")
        return {key: row for row, key in enumerate(keys)}, file["vectors"], file["concreteness"]


def _rows(key: str) -> list[int]:
    """A word that is not listed is the mean of its words, its characters, or its two halves."""
    rows = _table()[0]
    if key in rows:
        return [rows[key]]
    if not key.isascii() or not key.isalpha():
        pieces = key.replace("-", " ").split() if key.isascii() else key
        return [rows[piece] for piece in pieces if piece in rows]
    halves = ((key[:at], key[at:]) for at in range(len(key) - 1, 1, -1))
    known = ([rows[half] for half in pair if len(half) > 3 and half in rows] for pair in halves)
    return max(known, key=len, default=[])


def _means(keys: Sequence[str], values: Array, unknown: float) -> Array:
    means = np.full((len(keys), *values.shape[1:]), unknown, np.float32)
    for number, key in enumerate(keys):
        if rows := _rows(key):
            means[number] = values[rows[0]] if len(rows) == 1 else values[rows].mean(0)
    return means


def vectors(keys: Sequence[str]) -> Array:
    """Unit vectors; zeros for a word of which nothing is known."""
    return unit(_means(keys, _table()[1], 0))


def concreteness(keys: Sequence[str]) -> Array:
    """From 0 (abstract) to 1, as a small network predicted it from each vector."""
    return _means(keys, _table()[2], 127.5) / 255
