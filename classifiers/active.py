"""Active learning: which unlabelled uses would teach a recogniser the most."""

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
_COMMON, _SEEN = 0.5, 0.7
"""How much a word's unjudged uses, and its judged ones, count in choosing it."""


class Learner:
    """Holds labelled and unlabelled uses alike. `prior`: a shipped detector's log odds for each."""

    def __init__(self, uses: Uses, resources: Resources, prior: Array | None = None) -> None:
        self._words, self._prior = (
            np.unique([use.key for use in uses], return_inverse=True)[1],
            prior,
        )
        matrix = sparse.csr_array(
            FeatureSets(resources, FEATURES).for_linear_models().fit_transform(uses)
        )
        self._matrix = matrix if prior is None else sparse.hstack([matrix, prior[:, None]], "csr")

    def chances(self, rows: Sequence[int], y: Sequence[int]) -> Array:
        """That each use is metaphorical, after learning from these."""
        prior = np.zeros(len(self._words)) if self._prior is None else self._prior
        if len(set(y)) < 2:
            return np.asarray(expit(prior))
        model = LogisticRegression(C=1, max_iter=300, tol=1e-3).fit(self._matrix[list(rows)], y)
        share = 1 if self._prior is None else len(y) / (len(y) + _TRUST)
        return np.asarray(
            expit(share * model.decision_function(self._matrix) + (1 - share) * prior)
        )

    def pick(self, chances: Array, judged: Sequence[int], open_rows: Array, size: int) -> list[int]:
        """The least certain uses of the words that are common, and have been judged least."""
        words = self._words[open_rows]
        seen = np.bincount(self._words[list(judged)], minlength=self._words.max() + 1)
        worth = chances[open_rows] * (1 - chances[open_rows]) * np.bincount(words)[words] ** _COMMON
        picked = []
        for _ in range(min(size, len(open_rows))):
            best = int((worth / (1 + seen[words]) ** _SEEN).argmax())
            picked.append(int(open_rows[best]))
            seen[words[best]], worth[best] = seen[words[best]] + 1, -1
        return picked
