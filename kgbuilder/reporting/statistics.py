"""The report's statistics, which take plain arrays."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from classifiers.vectors import Array, unit

PERMUTATIONS = 999


def share(hits: npt.ArrayLike, weights: npt.ArrayLike | None = None) -> tuple[float, float, float]:
    """With Wilson's 95% interval, at Kish's effective sample size when there are weights."""
    hits = np.asarray(hits, float)
    weights = np.ones(len(hits)) if weights is None else np.asarray(weights, float)
    value, size = (
        float(np.average(hits, weights=weights)),
        round(weights.sum() ** 2 / (weights**2).sum()),
    )
    low, high = stats.binomtest(round(value * size), size).proportion_ci(method="wilson")
    return value, min(float(low), value), max(float(high), value)


@dataclass(frozen=True)
class Association:
    chi2: float
    freedom: int
    p: float
    v: float
    """Cramér's."""
    residuals: Array
    """Adjusted: about normal where rows and columns are independent."""
    sparse: float
    """The share of cells that expect fewer than five."""


def association(table: Array) -> Association:
    """No row or column may be empty."""
    chi2, p, freedom, expected = stats.chi2_contingency(table, correction=False)
    total = table.sum()
    spread = np.outer(1 - table.sum(1) / total, 1 - table.sum(0) / total)
    v = (chi2 / total / (min(table.shape) - 1)) ** 0.5
    residuals = (table - expected) / np.sqrt(expected * spread)
    return Association(
        float(chi2), int(freedom), float(p), float(v), residuals, float((expected < 5).mean())
    )


@dataclass(frozen=True)
class Clustering:
    clusters: Array
    ari: float
    ari_p: float
    nmi: float
    nmi_p: float
    null: Array
    """The ARI under each permutation of the labels."""


def clustering(rows: Array, labels: npt.ArrayLike) -> Clustering:
    """k-means sees only how many labels there are."""
    codes, lots = np.unique(labels, return_inverse=True)[1], np.random.default_rng(0)
    centred = unit(rows - rows.mean(0))
    count = min(codes.max() + 1, len(np.unique(centred, axis=0)))
    clusters = KMeans(count, n_init=20, random_state=0).fit_predict(centred)
    orders = [codes, *(lots.permutation(codes) for _ in range(PERMUTATIONS))]
    ari, nmi = (
        np.array([score(order, clusters) for order in orders])
        for score in (adjusted_rand_score, normalized_mutual_info_score)
    )
    ari_p, nmi_p = (float((own >= own[0] - 1e-12).mean()) for own in (ari, nmi))
    return Clustering(clusters, float(ari[0]), ari_p, float(nmi[0]), nmi_p, ari[1:])
