"""A linear-chain conditional random field."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pycrfsuite
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from classifiers.examples import Uses
from classifiers.vectors import Array


def _runs(X: Uses) -> Iterator[range]:
    """Stretches of words in a row. A chain ends at an unjudged word, which gets no label."""
    starts = [
        row
        for row, (before, use) in enumerate(pairwise(X), 1)
        if use.sentence is not before.sentence or before.at is None or use.at != before.at + 1
    ]
    return (range(*edges) for edges in pairwise([0, *starts, len(X)]))


class CRF(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`features` is a transformer from uses to a sparse matrix."""

    def __init__(self, features: Any, c2: float = 1.0, iterations: int = 80) -> None:
        self.features, self.c2, self.iterations = features, c2, iterations

    @staticmethod
    def _items(matrix: Any, run: range) -> list[dict[str, float]]:
        spans = (slice(*matrix.indptr[row : row + 2]) for row in run)
        return [
            dict(zip(map(str, matrix.indices[at].tolist()), matrix.data[at].tolist(), strict=True))
            for at in spans
        ]

    def fit(self, X: Uses, y: Array) -> Self:
        self.classes_, self.features_ = np.array([0, 1]), clone(self.features)
        matrix = csr_array(self.features_.fit_transform(X, y))
        settings = {"c2": self.c2, "max_iterations": self.iterations}
        trainer = pycrfsuite.Trainer(params=settings, verbose=False)
        for run in _runs(X):
            trainer.append(self._items(matrix, run), [str(int(y[row])) for row in run])
        with TemporaryDirectory() as folder:
            trainer.train(str(path := Path(folder) / "model"))
            self.model_ = path.read_bytes()
        return self

    def predict_proba(self, X: Uses) -> Array:
        matrix, tagger = csr_array(self.features_.transform(X)), pycrfsuite.Tagger()
        tagger.open_inmemory(self.model_)
        chances = np.zeros(len(X))
        for run in _runs(X):
            tagger.set(self._items(matrix, run))
            chances[run] = [tagger.marginal("1", place) for place in range(len(run))]
        return np.column_stack([1 - chances, chances])

    def predict(self, X: Uses) -> Array:
        return self.predict_proba(X).argmax(1)
