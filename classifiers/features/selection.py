"""Feature selection. As steps of a pipeline, these see the training folds alone."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin, chi2
from sklearn.utils.validation import validate_data

from classifiers.vectors import Array


class _Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    support_: Array

    def _get_support_mask(self) -> Array:
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class BestPerClass(_Selector):
    """For each class, the `k` columns that χ² ties most closely to having it."""

    def __init__(self, k: int = 20) -> None:
        self.k = k

    def fit(self, X: Any, y: Array) -> Self:
        X = validate_data(self, X, accept_sparse="csr")
        self.support_ = np.zeros(X.shape[1], bool)
        for own in y.T.astype(bool) if y.ndim == 2 else np.unique(y)[:, None] == y:
            if own.any():
                scores = np.nan_to_num(chi2(X, own)[0]) if not own.all() else np.ones(X.shape[1])
                self.support_[np.argsort(-scores, kind="stable")[: self.k]] = True
        return self


class LowInflation(_Selector):
    """Adds columns by their correlation with `y`, while all variance inflation factors are low."""

    def __init__(self, limit: float = 2.0) -> None:
        self.limit = limit

    def fit(self, X: Any, y: Array) -> Self:
        X = validate_data(self, X)
        with np.errstate(
            divide="ignore", invalid="ignore"
        ):  # a constant column correlates with none
            correlations = np.nan_to_num(np.corrcoef(np.column_stack([X, y]), rowvar=False))
        size = X.shape[1]
        first, *others = np.argsort(-np.abs(correlations[:size, size:]).max(1), kind="stable")
        chosen = [first]
        for column in others:
            among = correlations[np.ix_([*chosen, column], [*chosen, column])]
            # The factors are the diagonal of the correlation matrix's inverse.
            if (
                np.linalg.eigvalsh(among)[0] > 1e-6
                and np.linalg.inv(among).diagonal().max() < self.limit
            ):
                chosen.append(column)
        self.support_ = np.isin(np.arange(size), chosen)
        return self


class AtMost(_Selector):
    """The `k` columns that are most often filled, for learners that slow down with every column."""

    def __init__(self, k: int = 3000) -> None:
        self.k = k

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, accept_sparse="csr")
        filled = np.asarray((X != 0).sum(0)).ravel()
        self.support_ = np.isin(
            np.arange(len(filled)), np.argsort(-filled, kind="stable")[: self.k]
        )
        return self
