"""Support vector machines for labels that come in sets. They take any matrix of features."""

from abc import ABC, abstractmethod
from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC, OneClassSVM
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from classifiers.vectors import Array

_NEVER = -1e3
"""The membership of a class that has no training sample."""
_SPHERE_SAMPLES = 2000
"""A kernel machine's time grows with the square of its samples."""


class SetClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """`y` is one class a sample, or an indicator matrix; `predict` answers in kind.

    Every sample gets its best class, and more only if some training sample had several.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", multi_output=True, dtype=np.float64)
        self.as_matrix_ = y.ndim == 2
        self.classes_ = np.arange(y.shape[1]) if self.as_matrix_ else np.unique(y)
        sets = y.astype(bool) if self.as_matrix_ else y[:, None] == self.classes_
        self.present_, self.several_ = sets.any(0), bool(sets.sum(1).max() > 1)
        self._fit(X, sets)
        return self

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False, dtype=np.float64)
        memberships, assigned = self._assign(X)
        best = np.where(self.present_, memberships, -np.inf).argmax(1)
        assigned = assigned & self.present_ & self.several_
        assigned[np.arange(len(best)), best] = True
        return assigned.astype(int) if self.as_matrix_ else np.asarray(self.classes_[best])

    @abstractmethod
    def _fit(self, X: Any, sets: Array) -> None: ...

    @abstractmethod
    def _assign(self, X: Any) -> tuple[Array, Array]:
        """Each class's membership, and whether it is assigned."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        return tags


def _planes(X: Any, problems: list[tuple[Array, Array]], C: float) -> tuple[Any, Array]:
    """A linear SVM for each pair of masks, positives and negatives, as one sparse matrix."""
    weights, intercepts = [], []
    for positives, negatives in problems:
        rows = positives | negatives
        if positives.any() and negatives.any():
            svm = LinearSVC(C=C, random_state=0, max_iter=3000).fit(X[rows], positives[rows])
            weights.append(sparse.csr_array(svm.coef_.astype(np.float32)))
            intercepts.append(svm.intercept_[0])
        else:
            weights.append(sparse.csr_array((1, X.shape[1]), dtype=np.float32))
            intercepts.append(float(positives.any()) - float(negatives.any()))
    return sparse.vstack(weights or [np.zeros((0, X.shape[1]))], "csr"), np.array(intercepts)


def _margins(X: Any, planes: tuple[Any, Array]) -> Array:
    products = X @ planes[0].T
    return np.asarray(products.toarray() if sparse.issparse(products) else products) + planes[1]


def _near_best(memberships: Array, theta: float) -> tuple[Array, Array]:
    return memberships, memberships >= memberships.max(1, keepdims=True) - theta


class RestSVM(SetClassifier):
    """1-a-r MC: one-against-rest SVMs. Every class within `theta` of the best is assigned."""

    def __init__(self, C: float = 0.7, theta: float = 1.0) -> None:
        self.C, self.theta = C, theta

    def _fit(self, X: Any, sets: Array) -> None:
        self.planes_ = _planes(X, [(own, ~own) for own in sets.T], self.C)

    def _assign(self, X: Any) -> tuple[Array, Array]:
        # Beyond the margin, a sample is a member in full.
        margins = _margins(X, self.planes_)
        return margins, _near_best(np.minimum(margins, 1), self.theta)[1] & (margins > -0.5)


class PairwiseSVM(SetClassifier):
    """1-a-1 MC: a class's membership is its least margin against any other class.

    Each SVM learns from the samples that have just one of its two classes.
    """

    def __init__(self, C: float = 1.0, theta: float = 0.6) -> None:
        self.C, self.theta = C, theta

    def _fit(self, X: Any, sets: Array) -> None:
        self.planes_ = _planes(X, [(a & ~b, b & ~a) for a, b in combinations(sets.T, 2)], self.C)

    def _duels(self, X: Any) -> Array:
        """For each sample, the margin of each class against each other."""
        size, margins = len(self.classes_), _margins(X, self.planes_)
        duels = np.full((len(margins), size, size), np.inf, np.float32)
        first, second = np.triu_indices(size, 1)
        duels[:, first, second], duels[:, second, first] = margins, -margins
        return duels

    def _assign(self, X: Any) -> tuple[Array, Array]:
        return _near_best(self._duels(X).min(2), self.theta)


class FuzzyDagSVM(PairwiseSVM):
    """A decision DAG: each duel puts out the first class that is left, or the last."""

    def _assign(self, X: Any) -> tuple[Array, Array]:
        duels = self._duels(X)
        rows = np.arange(len(duels))
        first, last = np.zeros(len(duels), int), np.full(len(duels), len(self.classes_) - 1)
        for _ in range(len(self.classes_) - 1):
            wins = duels[rows, first, last] > 0
            first, last = first + ~wins, last - wins
        winners = first[:, None] == np.arange(len(self.classes_))
        return winners.astype(float), winners


class KMeansHybridSVM(PairwiseSVM):
    """One-against-rest SVMs that k-means has balanced, with pairwise ones to settle disputes.

    A class's negatives are only those that clustering got wrong: they lie in a cluster whose
    commonest class is none of theirs.
    """

    def _fit(self, X: Any, sets: Array) -> None:
        super()._fit(X, sets)
        clusters = KMeans(min(self.present_.sum(), len(sets)), random_state=0).fit_predict(X)
        commonest = (np.eye(clusters.max() + 1)[clusters].T @ sets).argmax(1)
        wrong = ~sets[np.arange(len(sets)), commonest[clusters]]
        problems = [(own, ~own & wrong if (~own & wrong).any() else ~own) for own in sets.T]
        self.claims_ = _planes(X, problems, self.C)

    def _assign(self, X: Any) -> tuple[Array, Array]:
        claimed, duels = _margins(X, self.claims_) > 0, self._duels(X)
        rivals = claimed | ~claimed.any(1, keepdims=True)
        memberships = np.where(rivals[:, None, :], duels, np.inf).min(2).clip(max=-_NEVER)
        memberships, near = _near_best(np.where(rivals, memberships, _NEVER), self.theta)
        return memberships, near & claimed


class SphereSVM(SetClassifier):
    """HSMC: a hypersphere for each class. Every sphere that holds a sample, or else the nearest."""

    def __init__(self, nu: float = 0.6, gamma: float = 0.3) -> None:
        self.nu, self.gamma = nu, gamma

    def _fit(self, X: Any, sets: Array) -> None:
        self.spheres_ = {}
        for number in np.flatnonzero(self.present_).tolist():
            rows = np.random.default_rng(0).permutation(np.flatnonzero(sets[:, number]))
            sphere = OneClassSVM(nu=self.nu, gamma=self.gamma).fit(X[rows[:_SPHERE_SAMPLES]])
            vectors = sparse.csr_array(sphere.support_vectors_)
            weights = sparse.csr_array(sphere.dual_coef_).toarray()[0]
            self.spheres_[number] = vectors, weights / sphere.offset_[0]

    def _assign(self, X: Any) -> tuple[Array, Array]:
        """1 on a sphere's surface, and more inside. libsvm is slow to predict from sparse rows."""
        memberships = np.zeros((X.shape[0], len(self.classes_)))
        for number, (vectors, weights) in self.spheres_.items():
            for rows in gen_batches(X.shape[0], 2000):
                memberships[rows, number] = rbf_kernel(X[rows], vectors, self.gamma) @ weights
        return memberships, memberships >= 1


class Baseline(SetClassifier):
    """Any scikit-learn classifier with probabilities, such as a network or a tree, on sets."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _fit(self, X: Any, sets: Array) -> None:
        y = sets[:, self.present_].astype(int) if self.several_ else sets.argmax(1)
        self.estimator_ = clone(self.estimator).fit(X, y)

    def predict_proba(self, X: Any) -> Array:
        return self._assign(validate_data(self, X, accept_sparse="csr", reset=False))[0]

    def _assign(self, X: Any) -> tuple[Array, Array]:
        chances = self.estimator_.predict_proba(X)
        if isinstance(chances, list):  # a tree gives a table for each class
            chances = np.column_stack([table[:, -1] for table in chances])
        memberships = np.zeros((X.shape[0], len(self.classes_)))
        memberships[:, self.present_] = chances[:, -self.present_.sum() :]
        return memberships, memberships > 0.5
