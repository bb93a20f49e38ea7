"""Agreement coefficients, from NLTK, with jackknife intervals."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import binary_distance, masi_distance
from scipy import stats

Ratings = Mapping[str, Hashable]
"""One item's labels, by coder. A coder who left it blank is not among them."""
Statistic = Callable[[Sequence[Ratings]], float]
_GROUPS = 40


@dataclass(frozen=True)
class Agreement:
    n: int
    """Items with two or more ratings."""
    coders: int
    observed: float | None = None
    kappa_kind: str | None = None
    kappa_n: int | None = None
    kappa: float | None = None
    kappa_low: float | None = None
    kappa_high: float | None = None
    alpha: float | None = None
    alpha_low: float | None = None
    alpha_high: float | None = None
    remark: str = ""


def _task(items: Sequence[Ratings], distance: Any = binary_distance) -> Any:
    data = [(coder, n, label) for n, item in enumerate(items) for coder, label in item.items()]
    return AnnotationTask(data, distance)


def _varied(items: Sequence[Ratings]) -> bool:
    return len({label for item in items for label in item.values()}) > 1


def _estimate(
    statistic: Statistic, items: Sequence[Ratings]
) -> tuple[float | None, float | None, float | None]:
    """With a 95% interval, from leaving out each of up to 40 groups of items in turn."""
    if not _varied(items):
        return None, None, None
    value, groups = statistic(items), min(len(items), _GROUPS)
    rest = [
        [item for n, item in enumerate(items) if n % groups != group] for group in range(groups)
    ]
    if groups < 5 or not all(map(_varied, rest)) or value == 1:
        return value, None, None
    error = np.sqrt((groups - 1) * np.var([statistic(part) for part in rest]))
    margin = float(stats.t.ppf(0.975, groups - 1) * error)
    return value, max(-1, value - margin), min(1, value + margin)


def measure(ratings: Sequence[Ratings], *, sets: bool = False) -> Agreement:
    """With `sets`, labels are frozensets, and alpha gives partial credit by the MASI distance."""
    items = [item for item in ratings if len(item) > 1]
    coders = len({coder for item in items for coder in item})
    if not items:
        return Agreement(0, 0, remark="No item has been judged by two coders.")
    observed = float(
        np.mean([np.mean([a == b for a, b in combinations(item.values(), 2)]) for item in items])
    )
    if coders == 2:
        kind, full, kappa = "Cohen", items, _estimate(lambda part: _task(part).kappa(), items)
    else:  # Fleiss's kappa needs as many ratings of every item, though not from the same coders
        sizes = [len(item) for item in items]
        usual = max(set(sizes), key=lambda size: (size * sizes.count(size), size))
        full = [
            dict(zip(map(str, range(usual)), item.values(), strict=True))
            for item in items
            if len(item) == usual
        ]
        kind, kappa = "Fleiss", _estimate(lambda part: _task(part).pi(), full)
    alpha = _estimate(
        lambda part: _task(part, masi_distance if sets else binary_distance).alpha(), items
    )
    remark = "Not estimable: only one label was used." * (alpha[0] is None)
    remark = remark or "Too few items or disagreements for an interval." * (alpha[1] is None)
    return Agreement(len(items), coders, observed, kind, len(full), *kappa, *alpha, remark)
