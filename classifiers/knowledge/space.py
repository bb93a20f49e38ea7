"""The base space of McGregor and others (2019): words by their contexts in a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from classifiers.examples import Sentence
from classifiers.vectors import Array

WINDOW = 2
_SMOOTHING_PER_WORD = 10_000 / 1e9
"""Their smoothing constant, for their corpus of a billion words."""


@dataclass(frozen=True)
class Space:
    rows: dict[str, int]
    weights: Any
    """Sparse. The last row is empty, and stands for any word that the corpus lacks."""

    @classmethod
    def from_stretches(
        cls, keys: Sequence[str], stretches: Iterable[tuple[Array, Array]]
    ) -> "Space":
        """Each stretch is the numbers of its words among `keys`, and those of their sentences."""
        size = len(keys) + 1
        together, frequency = csr_array((size, size), dtype=np.float32), np.zeros(size)
        for words, sentences in stretches:
            frequency += np.bincount(words, minlength=size)
            for step in range(1, WINDOW + 1):
                same = sentences[step:] == sentences[:-step]
                pairs = words[:-step][same], words[step:][same]
                together += csr_array((np.ones(same.sum(), np.float32), pairs), (size, size))
        counts = (together + together.T).tocoo()
        total = frequency.sum()
        expected = frequency[counts.row] * (frequency[counts.col] + _SMOOTHING_PER_WORD * total)
        counts.data = np.log2(counts.data * total / expected + 1).astype(np.float32)
        return cls({key: row for row, key in enumerate(keys)}, counts.tocsr())

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> "Space":
        rows: dict[str, int] = {}
        found = [
            (rows.setdefault(key, len(rows)), number)
            for number, sentence in enumerate(sentences)
            for key, tag in zip(sentence.keys, sentence.tags, strict=True)
            if tag != "PUNCT"
        ]
        words, numbers = np.array(found, int).reshape(-1, 2).T
        return cls.from_stretches(list(rows), [(words, numbers)])

    def lookup(self, keys: Sequence[str]) -> Array:
        return np.array([self.rows.get(key, len(self.rows)) for key in keys], int)
