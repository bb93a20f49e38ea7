"""Uses as arrays, so that features are computed for all of them at once."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from classifiers.examples import Uses
from classifiers.vectors import Array

CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
NOUNS = ("NOUN", "PROPN")
NOWHERE = 0
"""The position, and the type, that stands for no word."""


class Batch:
    """The words of all sentences in a row. A position is a place in that row."""

    def __init__(self, uses: Uses) -> None:
        self.uses = uses
        self.sentences = list(dict.fromkeys(use.sentence for use in uses))
        numbers = {sentence: number for number, sentence in enumerate(self.sentences)}
        self.owner = np.array([numbers[use.sentence] for use in uses], int)
        self.edges = np.cumsum([1, *(len(sentence.keys) for sentence in self.sentences)])
        self.first, self.end = self.edges[self.owner], self.edges[self.owner + 1]
        self.at = self._positions([use.at for use in uses])
        self.keys, self.types = self.numbered("keys")

    def _positions(self, places: list[int | None]) -> Array:
        given = np.array([-1 if place is None else place for place in places], int)
        return np.where(given < 0, NOWHERE, self.first + given)

    def numbered(self, layer: str) -> tuple[list[str], Array]:
        """The distinct `words`, `keys` or `tags`, and the number of the one at each position."""
        numbers = {"": NOWHERE}
        values = chain([""], *(getattr(sentence, layer) for sentence in self.sentences))
        ids = np.array([numbers.setdefault(value, len(numbers)) for value in values])
        return list(numbers), ids

    def _inside(self, positions: Array) -> Array:
        inside = (positions >= self.first[:, None]) & (positions < self.end[:, None])
        return np.where(inside & (self.at != NOWHERE)[:, None], positions, NOWHERE)

    def beside(self, *steps: int) -> Array:
        return self._inside(self.at[:, None] + np.array(steps, int))

    def tagged(self, tags: tuple[str, ...]) -> Array:
        """Whether each position has one of the tags."""
        names, ids = self._tags
        found: Array = np.isin(names, tags)[ids]
        return found

    @cached_property
    def _tags(self) -> tuple[list[str], Array]:
        return self.numbered("tags")

    def nearest(self, tags: tuple[str, ...], each_side: int = 1) -> Array:
        """The positions of the nearest words with such a tag, from left to right."""
        found = np.concatenate([[NOWHERE], np.flatnonzero(self.tagged(tags)), [NOWHERE]])
        before, after = (np.searchsorted(found[:-1], self.at, side) for side in ("left", "right"))
        steps = np.arange(each_side)
        places = np.hstack([before[:, None] - steps[::-1] - 1, after[:, None] + steps])
        return self._inside(found[places.clip(0, len(found) - 1)])

    @cached_property
    def context(self) -> Array:
        return self.nearest(CONTENT, 3)

    @cached_property
    def partner(self) -> Array:
        """The given partner; or else the nearest noun, to the right if it is close there."""
        left, right = self.nearest(NOUNS).T
        close = (right != NOWHERE) & ((right - self.at <= 3) | (left == NOWHERE))
        given = self._positions([use.partner for use in self.uses])
        return np.where(given != NOWHERE, given, np.where(close, right, left))

    def sentence_means(self, by_type: Array) -> Array:
        """For each use, the mean of a value over its sentence's content words."""
        owners = np.repeat(np.arange(len(self.sentences)), np.diff(self.edges))
        content = self.tagged(CONTENT)[1:].astype(np.float32)
        counts = csr_array((content, (owners, self.types[1:])), (len(self.sentences), len(by_type)))
        means: Array = (counts / np.maximum(counts.sum(1), 1)[:, None]) @ by_type
        return means[self.owner]


def summary(values: Array, present: Array) -> list[Array]:
    """The greatest and the mean of each row's present values; 0 where there are none."""
    kept = np.where(present, values, 0)
    return [kept.max(1), kept.sum(1) / np.maximum(present.sum(1), 1)]


class Stateless(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer that learns nothing from labels, and so can leak none."""

    def fit(self, X: Uses, y: Any = None) -> Self:
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class Columns(Stateless, ABC):
    dtype: type = np.float32

    def transform(self, X: Uses) -> Array:
        return np.column_stack(self.columns(Batch(X))).astype(self.dtype, copy=False)

    @abstractmethod
    def columns(self, batch: Batch) -> list[Array]: ...
