"""Words and tags by position, and their combinations. Each column is a category, as a hash."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from classifiers.examples import Uses
from classifiers.features.batch import CONTENT, NOUNS, Batch, Columns, Stateless
from classifiers.vectors import Array


def _hashed(values: Iterable[str]) -> Array:
    return np.array([crc32(value.encode()) for value in values], np.int64)


def _layer(batch: Batch, name: str) -> Array:
    values, ids = batch.numbered(name)
    layer: Array = _hashed(value.lower() for value in values)[ids]
    return layer


def _together(*columns: Array) -> Array:
    mixed = columns[0]
    for column in columns[1:]:
        mixed = (mixed * 1_000_003 + column) % 2**42
    return mixed


class Positional(Columns):
    """The word, its ends, and the words and tags at each place within `window` of it."""

    dtype = np.int64

    def __init__(self, window: int = 2) -> None:
        self.window = window

    def columns(self, batch: Batch) -> list[Array]:
        keys, tags = _layer(batch, "keys"), _layer(batch, "tags")
        places = batch.beside(*range(-self.window, self.window + 1))
        size = [3 if key.isascii() else 1 for key in batch.keys]
        own = batch.types[batch.at]
        return [
            keys[places],
            tags[places],
            _layer(batch, "words")[batch.at],
            _hashed(key[:n] for key, n in zip(batch.keys, size, strict=True))[own],
            _hashed(key[-n:] for key, n in zip(batch.keys, size, strict=True))[own],
        ]


class Combinations(Columns):
    """The word together with its tag, its neighbours, and the nearest nouns and verb."""

    dtype = np.int64

    def columns(self, batch: Batch) -> list[Array]:
        keys, tags = _layer(batch, "keys"), _layer(batch, "tags")
        word, tag = keys[batch.at], tags[batch.at]
        left, right, second = batch.beside(-1, 1, 2).T
        verb = batch.nearest(("VERB",))[:, 0]
        others = [left, right, batch.partner, verb, *batch.nearest(CONTENT).T]
        return [
            _together(word, tag),
            *(_together(word, keys[other]) for other in others),
            *(_together(word, tags[other]) for other in (left, right)),
            _together(word, tags[right], tags[second]),
            _together(tags[left], tag, tags[right]),
            *(_together(tag, keys[other]) for other in (verb, *batch.nearest(NOUNS).T)),
        ]


class Texts(Stateless):
    """Each use as a string for scikit-learn's vectorisers: its word, or its whole text."""

    def __init__(self, whole: bool = False) -> None:
        self.whole = whole

    def transform(self, X: Uses) -> Array:
        texts = [" ".join(use.sentence.keys) if self.whole else use.key for use in X]
        return np.array([text or "_" for text in texts], object)
