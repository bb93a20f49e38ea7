"""The baseline of every comparison: what the same word had in the training set."""

from collections import Counter, defaultdict
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import precision_recall_curve

from classifiers.examples import Task, Uses
from classifiers.vectors import Array


class Lookup(BaseEstimator):  # type: ignore[misc]
    """A word's mean rating, its commonest set of labels, or its share of metaphors.

    The threshold for that share is the one with the best F1 on the training set. An unseen word
    gets what the training set as a whole has.
    """

    def __init__(self, task: Task = Task.RECOGNITION) -> None:
        self.task = task

    def _typical(self, y: Array) -> Array:
        if self.task == Task.LABELS:
            return np.array(Counter(map(tuple, y.tolist())).most_common(1)[0][0])
        return np.asarray(y.mean())

    def fit(self, X: Uses, y: Array) -> Self:
        rows, y = defaultdict(list), np.asarray(y)
        for row, use in enumerate(X):
            rows[use.key].append(row)
        self.words_ = {key: self._typical(y[own]).tolist() for key, own in rows.items()}
        self.unseen_ = self._typical(y).tolist()
        if self.task == Task.RECOGNITION:
            # Each use is left out of its own word's share, or every rare word would look sure.
            sizes = np.array([len(rows[use.key]) for use in X])
            others = (self._found(X) * sizes - y + self.unseen_ * 1e-3) / (sizes - 1 + 1e-3)
            precision, recall, thresholds = precision_recall_curve(y, others.round(2))
            f1 = precision * recall / np.maximum(precision + recall, 1e-9)
            self.threshold_ = float(thresholds[f1[:-1].argmax()])
        return self

    def _found(self, X: Uses) -> Array:
        return np.array([self.words_.get(use.key, self.unseen_) for use in X])

    def predict(self, X: Uses) -> Array:
        found = self._found(X)
        return (
            (found.round(2) >= self.threshold_).astype(int)
            if self.task == Task.RECOGNITION
            else found
        )
