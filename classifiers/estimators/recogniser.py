"""What word-level recognisers share: a threshold that suits F1, and self-training."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import AdaBoostClassifier

from classifiers.examples import Uses
from classifiers.vectors import Array

UNLABELLED = -1


class Recogniser(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Wraps a classifier of uses. As in scikit-learn, a `y` of -1 marks an unlabelled use.

    Those of which the model is `confidence` sure join the training set, `rounds` times over.
    """

    def __init__(self, model: Any, confidence: float = 0.9, rounds: int = 1) -> None:
        self.model, self.confidence, self.rounds = model, confidence, rounds

    def fit(self, X: Uses, y: Array | Sequence[int]) -> Self:
        self.classes_, y = np.array([0, 1]), np.array(y)
        # F1 is greatest at a threshold of half itself, so the rarer metaphors are, the lower.
        self.threshold_ = min(0.4, 0.25 + float(y[y != UNLABELLED].mean()) / 2)
        for remaining in reversed(range(self.rounds + 1)):
            known, rest = np.flatnonzero(y != UNLABELLED), np.flatnonzero(y == UNLABELLED)
            self.model_ = clone(self.model).fit([X[row] for row in known.tolist()], y[known])
            if not remaining or not len(rest):
                break
            chances = self.model_.predict_proba([X[row] for row in rest.tolist()])
            # Each class adds its share, or else sure literal uses would swamp the metaphors.
            sure = chances >= self.confidence
            shares = np.bincount(y[known]) / len(known)
            for label, number in enumerate(((sure.sum(0) / shares).min() * shares).astype(int)):
                y[rest[np.flatnonzero(sure[:, label])[:number]]] = label
        self.examples_ = len(known)
        return self

    def predict_proba(self, X: Uses) -> Array:
        return np.asarray(self.model_.predict_proba(X))

    def predict(self, X: Uses) -> Array:
        return (self.predict_proba(X)[:, 1] >= self.threshold_).astype(int)


class LogisticAdaBoost(AdaBoostClassifier):  # type: ignore[misc]
    """AdaBoost's vote estimates log odds, which scikit-learn's probabilities squash towards ½."""

    def predict_proba(self, X: Any) -> Array:
        chances = expit(self.decision_function(X) * self.estimator_weights_.sum() / 2)
        return np.column_stack([1 - chances, chances])
