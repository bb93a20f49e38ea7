"""Scores with intervals, and a paired test. Both resample whole groups, not single words."""

import numpy as np
from scipy.sparse import csr_array

from classifiers.examples import Task
from classifiers.vectors import Array

_ROUNDS = 1000
_AT_ONCE = 100


def _ratio(above: Array, below: Array) -> Array:
    ratio: Array = above / np.where(below > 1e-12, below, np.inf)
    return ratio


class Scorer:
    """Every score is a function of sums over examples, so resampling is one matrix product."""

    def __init__(self, task: Task, gold: Array, groups: Array, seed: int) -> None:
        self._task, self._gold, self._seed = task, gold, seed
        self.main = "r" if task == Task.RATINGS else "f1"
        numbers = np.unique(groups, return_inverse=True)[1]
        self._by_group = csr_array((np.ones(len(gold)), (numbers, np.arange(len(gold)))))

    def _tallies(self, predicted: Array) -> Array:
        gold, ones = self._gold, np.ones(len(predicted))
        if self._task == Task.RATINGS:
            return np.column_stack([ones, gold, predicted, gold**2, predicted**2, gold * predicted])
        right = (gold == predicted).reshape(len(gold), -1).all(1)
        return np.column_stack([ones, right, gold * predicted, predicted, gold])

    def _scores(self, sums: Array) -> dict[str, Array]:
        n = sums[:, 0]
        if self._task == Task.RATINGS:
            x, y, xx, yy, xy = _ratio(sums[:, 1:], n[:, None]).T
            spread = np.sqrt(np.maximum((xx - x * x) * (yy - y * y), 0))
            return {
                "r": _ratio(xy - x * y, spread),
                "rmse": np.sqrt(np.maximum(xx - 2 * xy + yy, 0)),
            }
        hits, said, true = np.split(sums[:, 2:], 3, axis=1)
        each = {"precision": _ratio(hits, said), "recall": _ratio(hits, true)}
        each["f1"] = _ratio(2 * hits, said + true)
        classes = (said + true > 0).sum(1)  # the macro mean is over those that occur
        means = {name: _ratio(values.sum(1), classes) for name, values in each.items()}
        return means | {"accuracy": _ratio(sums[:, 1], n)}

    def score(self, predicted: Array, among: Array) -> float | None:
        sums = self._tallies(predicted)[among].sum(0, keepdims=True)
        return float(self._scores(sums)[self.main][0]) if among.any() else None

    def with_intervals(self, predicted: Array) -> dict[str, float]:
        """The scores, and then the ends of each one's 95% bootstrap interval."""
        tallies, random = (
            self._by_group @ self._tallies(predicted),
            np.random.default_rng(self._seed),
        )
        size = len(tallies)
        draws = (
            random.multinomial(size, np.ones(size) / size, _AT_ONCE)
            for _ in range(_ROUNDS // _AT_ONCE)
        )
        resampled = self._scores(np.vstack([draw @ tallies for draw in draws]))
        scores = {name: float(v[0]) for name, v in self._scores(tallies.sum(0)[None]).items()}
        for name, values in resampled.items():
            scores[f"{name}_low"], scores[f"{name}_high"] = np.percentile(
                values, [2.5, 97.5]
            ).tolist()
        return scores

    def paired(self, first: Array, second: Array) -> tuple[float, float]:
        """The difference, and its two-sided p when each group's predictions swap at random."""
        a, b = (self._by_group @ self._tallies(predicted) for predicted in (first, second))
        random = np.random.default_rng(self._seed)
        swaps = (random.integers(0, 2, (_AT_ONCE, len(a))) for _ in range(_ROUNDS // _AT_ONCE))
        moved = np.vstack([np.zeros(a.shape[1]), *(swap @ (b - a) for swap in swaps)])
        ours, theirs = (
            self._scores(sums)[self.main] for sums in (a.sum(0) + moved, b.sum(0) - moved)
        )
        differences = ours - theirs
        return float(differences[0]), float(
            (abs(differences) >= abs(differences[0]) - 1e-12).mean()
        )
