"""The 48 geometric features of a word pair, in a subspace that is chosen for that pair."""

from itertools import pairwise
from typing import Any

import numpy as np

from classifiers.features.batch import Batch, Columns
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.space import Space
from classifiers.vectors import Array, unit

SUBSPACES = ("mean", "geom", "indy")
_SHAPE = ("cosine", "mean distance", "distance balance", "distance ratio", "area")
NAMES = (
    "distance",
    *(f"length {point}" for point in "NVCMX"),
    *(f"{name} {point}" for point in "CMX" for name in _SHAPE),
    "unit distance",
    *(f"unit {name} {point}" for point in "CMX" for name in _SHAPE),
    *(f"mean length over {point}" for point in "CMX"),
    *(f"length {a}/{b}" for a, b in ("CM", "MX", "CX", "NV")),
    *(f"cosine {a}{b}" for a, b in ("NV", "CM", "CX", "MX")),
)
_AT_ONCE = 1000


class Geometry(Columns):
    """V is the word and N its partner. A ratio with a zero below it is 0."""

    def __init__(self, resources: Resources, subspace: str = "indy", size: int = 200) -> None:
        self.resources, self.subspace, self.size = resources, subspace, size

    def columns(self, batch: Batch) -> list[Array]:
        space = self.resources.space
        rows = space.lookup(batch.keys)[batch.types]
        pairs = np.column_stack([rows[batch.partner], rows[batch.at]])
        pairs, which = np.unique(pairs, axis=0, return_inverse=True)
        weights = space.weights
        filled = np.bincount(weights.indices, minlength=weights.shape[1])
        generic = weights.sum(0) / np.maximum(filled, 1), weights.max(0).toarray()
        chunks = np.split(pairs, range(_AT_ONCE, len(pairs), _AT_ONCE))
        return [np.vstack([measure(*self._points(space, *generic, c)) for c in chunks])[which]]

    def _points(self, space: Space, means: Array, maxima: Array, pairs: Array) -> list[Array]:
        nouns, verbs = space.weights[pairs[:, 0]], space.weights[pairs[:, 1]]
        if self.subspace == "indy":
            words, which = np.unique(pairs, return_inverse=True)
            own = _top(space.weights[words], self.size // 2)[which.reshape(pairs.shape)]
            chosen = np.sort(own.reshape(len(pairs), -1))
            chosen[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = -1
        else:
            chosen = _top(nouns + verbs if self.subspace == "mean" else nouns * verbs, self.size)
        rows = np.broadcast_to(np.arange(len(pairs))[:, None], chosen.shape).ravel()
        n, v = (m[rows, chosen.ravel()].reshape(chosen.shape) for m in (nouns, verbs))
        used = chosen >= 0
        centre = used * _over(means[chosen].sum(1), used.sum(1))[:, None]
        return [point.astype(float) for point in (n, v, centre, means[chosen], maxima[chosen])]

    def get_feature_names_out(self, _: Any = None) -> Array:
        return np.array(NAMES)


def _top(matrix: Any, size: int) -> Array:
    """Each row's greatest columns. Where it has too few, -1, the column that is always empty."""
    chosen = np.full((matrix.shape[0], size), -1)
    for row, (start, end) in enumerate(pairwise(matrix.indptr)):
        columns = matrix.indices[start:end]
        if end - start > size:
            columns = columns[np.argpartition(matrix.data[start:end], -size)[-size:]]
        chosen[row, : len(columns)] = columns
    return chosen


def _over(above: Array, below: Array) -> Array:
    ratio: Array = np.divide(above, below, out=np.zeros(len(above)), where=below > 1e-9)
    return ratio


def _length(points: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", points, points))


def _cosine(a: Array, b: Array) -> Array:
    return _over(np.einsum("ij,ij->i", a, b), _length(a) * _length(b))


def _triangles(n: Array, v: Array, *generic: Array) -> list[Array]:
    features = []
    for point in generic:
        cosine, a, b = _cosine(n - point, v - point), _length(n - point), _length(v - point)
        area = a * b * np.sqrt(np.maximum(1 - cosine**2, 0)) / 2
        balance = _over(np.minimum(a, b), np.maximum(a, b))
        features += [cosine, (a + b) / 2, balance, _over(a, b), area]
    return features


def measure(n: Array, v: Array, c: Array, m: Array, x: Array) -> Array:
    """The features in `NAMES`, from the five points. Each argument has a row for each pair."""
    ln, lv, lc, lm, lx = lengths = [_length(point) for point in (n, v, c, m, x)]
    units = [unit(point) for point in (n, v, c, m, x)]
    return np.column_stack(
        [
            _length(n - v),
            *lengths,
            *_triangles(n, v, c, m, x),
            _length(units[0] - units[1]),
            *_triangles(*units),
            *(_over((ln + lv) / 2, length) for length in (lc, lm, lx)),
            *(_over(a, b) for a, b in ((lc, lm), (lm, lx), (lc, lx), (ln, lv))),
            *(_cosine(a, b) for a, b in ((n, v), (c, m), (c, x), (m, x))),
        ]
    )
