"""A project's trained model as a detector."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from classifiers.detection import blend
from classifiers.detection.reading import Reading
from classifiers.examples import Task, Use
from classifiers.saving import Model
from kgbuilder.detecting.context import Context
from kgbuilder.detecting.detector import Detector
from kgbuilder.detecting.windows import Window
from kgbuilder.learning import models, sentences
from ontology.errors import MetaphorKGError


def trained_detector(project: Path, name: str, context: Context) -> Detector:
    model = models.load(project, name)
    if model.data.task != Task.RECOGNITION or not model.data.has_words:
        cause = f"{name} was trained for {model.data.describe()}, and not to recognise metaphors."
        raise MetaphorKGError(cause, "Use `metaphorkg predict` with it.")
    if model.recipe.model == "bert" and model.estimator.adapted:
        return context.detector(
            cache(lambda language: model.estimator.network(language) or blend.shipped(language))
        )
    known = {use.key for use in model.data.uses}
    words = sum(len(sentence.words) for sentence in {use.sentence for use in model.data.uses})
    return context.detector(
        second=partial(_overrule, model, None if len(model.data) > words / 2 else known)
    )


def _overrule(
    model: Model, known: set[str] | None, cut: list[Window], readings: list[Reading], least: float
) -> None:
    """A model that saw only the seeds knows nothing of other words, so `fast` keeps those."""
    made = sentences.from_tokens([window.words for window in cut], [""] * len(cut))
    places = [
        (row, at)
        for row, sentence in enumerate(made)
        for at, key in enumerate(sentence.keys)
        if known is None or key in known
    ]
    if uses := [Use(made[row], at) for row, at in places]:
        given, verdicts = models.scores(model, uses), model.estimator.predict(uses)
        chances = np.array(
            [0.05 + 0.9 * v if s is None else s for s, v in zip(given, verdicts, strict=True)]
        ).clip(1e-4, 1 - 1e-4)
        # Its own threshold decides, so a score is moved no further than to the right side of ours.
        odds = np.log(chances / (1 - chances))
        odds = np.where(verdicts, np.maximum(odds, least + 1e-3), np.minimum(odds, least - 1e-3))
        for (row, at), own in zip(places, odds, strict=True):
            readings[row].odds[at] = own
