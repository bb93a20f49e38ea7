"""How many judgements the queue saves: `python benchmarks/queue_simulation.py`.

The corpus's labels stand in for a coder. The learner starts from nothing, because the shipped
detector has seen these sentences. Whatever is chosen, the same learner is scored.
"""

import os
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve

from classifiers.active import Learner
from kgbuilder.learning import resources
from kgbuilder.learning.files import read_labelled

DATA = Path(os.environ["METAPHORKG_DATA"]) / "zh/psucmc"
SIZES, BATCH, RUNS = (250, 500, 750, 1000, 1500, 2000), 50, 5

pool, scored = (read_labelled(DATA / f"PSUCMC_sequence_{part}.csv") for part in ("train", "val"))
learner, everything = Learner(pool.uses + scored.uses, resources.plain()), np.arange(len(pool))


def score(rows: list[int]) -> float:
    """At its best threshold, so that neither way gains from the share of metaphors that it drew."""
    precision, recall, _ = precision_recall_curve(
        scored.y, learner.chances(rows, pool.y[rows])[len(pool) :]
    )
    return float((2 * precision * recall / np.maximum(precision + recall, 1e-9)).max())


def curves(seed: int) -> list[list[float]]:
    shuffled = np.random.default_rng(seed).permutation(everything)
    queued = shuffled[:BATCH].tolist()
    while len(queued) < SIZES[-1]:
        left = shuffled[~np.isin(shuffled, queued)]
        queued += learner.pick(learner.chances(queued, pool.y[queued]), queued, left, BATCH)
    return [[score(order[:size]) for size in SIZES] for order in (shuffled.tolist(), queued)]


print(
    "| Judgements |", " | ".join(f"{size:,}" for size in SIZES), f"|\n|{'---|' * (len(SIZES) + 1)}"
)
for name, row in zip(
    ("Random", "Queue"), np.mean([curves(n) for n in range(RUNS)], 0), strict=True
):
    print(f"| {name} |", " | ".join(f"{100 * value:.1f}" for value in row), "|")
