"""Fitting a model: what the data must have, the search for a window, and self-training."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from classifiers.catalogue import make
from classifiers.estimators.recogniser import UNLABELLED, Recogniser
from classifiers.evaluation.folds import Folds
from classifiers.evaluation.scores import Scorer
from classifiers.examples import Dataset, Task, Uses
from classifiers.knowledge.resources import Resources
from classifiers.recipes import PRETRAINED, Recipe
from ontology.errors import MetaphorKGError

MIN_EXAMPLES = 10
WINDOWS = (1, 2, 3, 5)


def require_learnable(data: Dataset, part: str = "") -> None:
    where = f"{part} of {data.source}" if part else data.source
    if len(data) < MIN_EXAMPLES:
        cause = f"Too few examples: {len(data)} in {where}, and at least {MIN_EXAMPLES} are needed."
        raise MetaphorKGError(cause, "Label more. A few hundred give a model worth using.")
    if len(np.unique(data.y, axis=0)) < 2:
        needed = "metaphorical and literal uses" if data.task == Task.RECOGNITION else "two or more"
        cause = (
            f"There is only one {'rating' if data.task == Task.RATINGS else 'class'} in {where}."
        )
        raise MetaphorKGError(cause, f"A model needs examples of {needed}.")


@contextmanager
def _quietly() -> Iterator[None]:
    """Limits on iterations are deliberate, and a constant feature does no harm."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Feature .* is constant|Label .* is present in all")
        yield


def fit(
    recipe: Recipe, data: Dataset, resources: Resources, unlabelled: Uses = ()
) -> tuple[Any, Recipe]:
    """The model, and its recipe with every choice filled in. Nothing but `data` has a say."""
    recipe = recipe.suited_to(data)
    if recipe.window is None:
        recipe = _with_best_window(recipe, data, resources)
    model = make(recipe, data, resources)
    uses, y = data.uses, data.y
    if unlabelled and isinstance(model, Recogniser):
        uses, y = [*uses, *unlabelled], np.append(y, [UNLABELLED] * len(unlabelled))
    with _quietly():
        return model.fit(uses, y), recipe


def _with_best_window(recipe: Recipe, data: Dataset, resources: Resources) -> Recipe:
    """By cross-validation. Of a large set, one fold tells enough."""
    if recipe.model in ("lookup", "rules", "geometry", *PRETRAINED):
        return replace(recipe, window=2)
    folds = list(
        islice(Folds(3, seed=recipe.seed).split(data.uses), 1 if len(data) > 10_000 else 3)
    )
    rows = np.concatenate([fold.test for fold in folds])
    scorer = Scorer(data.task, data.y[rows], rows, recipe.seed)

    def score(candidate: Recipe) -> float:
        predicted = []
        for fold in folds:
            require_learnable(train := data.take(fold.train), "a part")
            predicted.append(fit(candidate, train, resources)[0].predict(data.take(fold.test).uses))
        return scorer.score(np.concatenate(predicted), np.ones(len(rows), bool)) or 0

    return max((replace(recipe, window=window) for window in WINDOWS), key=score)
