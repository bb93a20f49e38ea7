"""A knowledge base of unambiguous expressions, and the cascade in which it decides first."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from classifiers.examples import Use, Uses
from classifiers.features.batch import CONTENT, Batch
from classifiers.features.graph import in_phrases
from classifiers.knowledge.resources import Resources
from classifiers.vectors import Array

UNDECIDED = -1


def _patterns(use: Use) -> Iterator[str]:
    """The word, in brackets, with each neighbour and then alone."""
    keys, at = use.sentence.keys, use.at or 0
    if use.partner is not None:
        yield f"[{use.key}] … {keys[use.partner]}"
    yield f"[{use.key}] {' '.join(keys[at + 1 : at + 2])}"
    yield f"{' '.join(keys[max(at - 1, 0) : at])} [{use.key}]"
    yield f"[{use.key}]"


class RuleBase(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A rule is a word or collocation that had one reading in `support` uses or more.

    With `resources`, the graph's idioms are rules too, unless the training set speaks against
    them. On its own, the rule base calls literal whatever no rule covers.
    """

    def __init__(
        self, resources: Resources | None = None, support: int = 3, purity: float = 0.9
    ) -> None:
        self.resources, self.support, self.purity = resources, support, purity

    def fit(self, X: Uses, y: Array) -> Self:
        self.classes_, y = np.array([0, 1]), np.asarray(y)
        seen = Counter(pattern for use in X for pattern in _patterns(use))
        figurative = Counter(
            p for use, label in zip(X, y, strict=True) if label for p in _patterns(use)
        )
        shares = {p: figurative[p] / n for p, n in seen.items() if n >= self.support}
        self.rules_ = {p: round(s) for p, s in shares.items() if max(s, 1 - s) >= self.purity}
        idioms = y[self._in_idioms(X)]
        self.trusts_idioms_ = bool(len(idioms) < 10 or idioms.mean() >= self.purity - 0.15)
        return self

    def _in_idioms(self, X: Uses) -> Array:
        if self.resources is None:
            return np.zeros(len(X), bool)
        batch = Batch(X)
        inside: Array = (in_phrases(batch, self.resources.graph) > 1) & batch.tagged(CONTENT)[
            batch.at
        ]
        return inside

    def decide(self, X: Uses) -> Array:
        """1, 0, or `UNDECIDED` where no rule applies or the rules disagree."""
        found = ({self.rules_[p] for p in _patterns(use) if p in self.rules_} for use in X)
        decided = np.array([said.pop() if len(said) == 1 else UNDECIDED for said in found], int)
        if self.trusts_idioms_:
            decided[(decided == UNDECIDED) & self._in_idioms(X)] = 1
        return decided

    def predict_proba(self, X: Uses) -> Array:
        return np.eye(2)[self.predict(X)]

    def predict(self, X: Uses) -> Array:
        return (self.decide(X) == 1).astype(int)


class Cascade(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The rules decide first, and the model takes every other word."""

    def __init__(self, rules: RuleBase, model: Any) -> None:
        self.rules, self.model = rules, model

    def fit(self, X: Uses, y: Array) -> Self:
        self.classes_ = np.array([0, 1])
        self.rules_, self.model_ = clone(self.rules).fit(X, y), clone(self.model).fit(X, y)
        return self

    def predict_proba(self, X: Uses) -> Array:
        decided = self.rules_.decide(X)
        chances = np.eye(2)[decided]
        if len(rest := np.flatnonzero(decided == UNDECIDED)):
            chances[rest] = self.model_.predict_proba([X[row] for row in rest.tolist()])
        return chances

    def predict(self, X: Uses) -> Array:
        return self.predict_proba(X).argmax(1)
