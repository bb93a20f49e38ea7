"""Active learning: which unlabelled uses would teach a recogniser the most."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from classifiers.examples import Uses
from classifiers.features.sets import FeatureSets
from classifiers.knowledge.resources import Resources
from classifiers.vectors import Array

FEATURES = ("words", "combinations", "vectors", "abstractness")
_TRUST = 100
"""Judgements at which the learner and the prior count alike."""
_REPEAT = 0.04
"""Added to a use's distance from the boundary for each use of its word already in the batch."""


class Learner:
    """Holds labelled and unlabelled uses alike. `prior`: a shipped detector's log odds for each."""

    def __init__(self, uses: Uses, resources: Resources, prior: Array | None = None) -> None:
        self._keys, self._prior = [use.key for use in uses], prior
        matrix = sparse.csr_array(
            FeatureSets(resources, FEATURES).for_linear_models().fit_transform(uses)
        )
        self._matrix = matrix if prior is None else sparse.hstack([matrix, prior[:, None]], "csr")

    def chances(self, rows: Sequence[int], y: Sequence[int]) -> Array:
        """That each use is metaphorical, after learning from these."""
        prior = np.zeros(len(self._keys)) if self._prior is None else self._prior
        if len(set(y)) < 2:
            return np.asarray(expit(prior))
        model = LogisticRegression(C=1, max_iter=300, tol=1e-3).fit(self._matrix[list(rows)], y)
        share = 1 if self._prior is None else len(y) / (len(y) + _TRUST)
        return np.asarray(
            expit(share * model.decision_function(self._matrix) + (1 - share) * prior)
        )

    def pick(self, chances: Array, open_rows: Array, size: int) -> list[int]:
        """The least certain, but not many uses of one word."""
        order = open_rows[np.argsort(np.abs(chances[open_rows] - 0.5), kind="stable")][: 50 * size]
        seen, costs = Counter[str](), []
        for row in order.tolist():
            costs.append(abs(chances[row] - 0.5) + _REPEAT * seen[self._keys[row]])
            seen[self._keys[row]] += 1
        return list(order[np.argsort(costs, kind="stable")[:size]].tolist())
