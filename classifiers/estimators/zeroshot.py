"""`llm` as an estimator, so that it is scored on the same folds. It learns nothing."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from classifiers.examples import Uses
from classifiers.knowledge.resources import Resources
from classifiers.vectors import Array


class ZeroShot(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, resources: Resources, with_list: bool = True) -> None:
        self.resources, self.with_list = resources, with_list

    def fit(self, X: Uses, y: Array) -> Self:
        self.classes_ = np.array([0, 1])
        return self

    def predict(self, X: Uses) -> Array:
        assert self.resources.zero_shot, "no language model was given"
        return np.array(self.resources.zero_shot(X, self.with_list), int)
