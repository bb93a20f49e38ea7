"""`bert` as an estimator: LoRA on a pretrained encoder, for each language of the examples."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from classifiers.detection import bert, encoders
from classifiers.detection.fast import MODELS
from classifiers.detection.glossary import HINTS, Glossary
from classifiers.detection.lessons import from_dataset
from classifiers.detection.outputs import METAPHOR
from classifiers.detection.pieces import Pieces
from classifiers.detection.reading import chance
from classifiers.examples import Dataset, Sentence, Task, Use, Uses
from classifiers.knowledge.resources import Resources
from classifiers.vectors import Array

_REACH = 60
"""A longer sentence is read in stretches of this many words."""
_THRESHOLD = 0.4


def _language(sentence: Sentence) -> str:
    chinese = sum(any("\u3400" <= c <= "\u9fff" for c in key) for key in sentence.keys)
    return "zh" if 3 * chinese >= len(sentence.keys) else "en"


def _readable(uses: Uses) -> list[Use]:
    """Within the length that an encoder takes."""
    made: dict[tuple[Sentence, int], Sentence] = {}
    for use in uses:
        own, start = use.sentence, (use.at or 0) // _REACH * _REACH
        if (own, start) not in made:
            part = slice(max(0, start - 10), start + _REACH + 10)
            keys = (
                own.keys[part]
                if _language(own) == "en"
                else [key[:6] or "_" for key in own.keys[part]]
            )
            made[own, start] = Sentence(own.words[part], tuple(keys), own.tags[part])
    starts = [(use.at or 0) // _REACH * _REACH for use in uses]
    return [
        Use(made[u.sentence, s], (u.at or 0) - max(0, s - 10))
        for u, s in zip(uses, starts, strict=True)
    ]


class FineTuned(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`adapted`: start from the shipped adapter. `with_list`: the head sees the graph's entries."""

    def __init__(
        self, resources: Resources, with_list: bool = True, adapted: bool = True, seed: int = 0
    ) -> None:
        self.resources, self.with_list, self.adapted, self.seed = (
            resources,
            with_list,
            adapted,
            seed,
        )

    def _hints(self, sentence: Sentence) -> Array:
        if not self.with_list:
            return np.zeros((len(sentence.keys), HINTS), np.float32)
        glossary: Glossary = self.resources.glossary
        return glossary.hints(sentence, glossary.matches(sentence))

    def fit(self, X: Uses, y: Array | Sequence[int]) -> Self:
        encoders.require("train")
        from classifiers.detection.training.encoder import Encoder
        from classifiers.detection.training.loop import train

        lessons = from_dataset(Dataset(Task.RECOGNITION, _readable(X), np.array(y)))
        self.adapters_: dict[str, dict[str, Array]] = {}
        for language in sorted({_language(lesson.sentence) for lesson in lessons}):
            own = [lesson for lesson in lessons if _language(lesson.sentence) == language]
            network = Encoder(folder := encoders.folder_of(language), self._start(language)[0])
            pieces = Pieces(folder, language)
            train(
                network,
                lambda lesson, pieces=pieces: pieces(lesson.sentence, self._hints(lesson.sentence)),  # type: ignore[misc]
                [own] * (2 if self.adapted else 3 if len(own) > 2000 else 5),
                rate=2e-4 if self.adapted else 6e-4,
                size=400,
                seed=self.seed,
                progress=lambda done, total: self.resources.progress(
                    f"Fine-tuning bert: step {done:,} of {total:,}"
                ),
            )
            self.adapters_[language] = network.adapter()
        return self

    @property
    def classes_(self) -> Array:
        return np.array([0, 1])

    def _start(self, language: str) -> tuple[bert.Adapter | None, dict[str, Any]]:
        return bert.read_adapter(MODELS / f"bert-{language}.npz") if self.adapted else (None, {})

    def network(self, language: str) -> bert.Bert | None:
        adapter = self.adapters_.get(language)
        return (
            bert.Bert(language, adapter, {"threshold": _THRESHOLD}, hinted=self.with_list)
            if adapter
            else None
        )

    def predict_proba(self, X: Uses) -> Array:
        """A language that it was not trained on is left to the shipped model."""
        uses, odds = _readable(X), {}
        sentences = list(dict.fromkeys(use.sentence for use in uses))
        for language in set(map(_language, sentences)):
            own = [sentence for sentence in sentences if _language(sentence) == language]
            network = self.network(language) or bert.shipped(language)
            for sentence, (logits, owners) in zip(
                own, network(own, list(map(self._hints, own))), strict=True
            ):
                odds[sentence] = np.bincount(owners, logits[:, METAPHOR]) / np.bincount(owners)
        chances = chance(np.array([odds[use.sentence][use.at] for use in uses]))
        return np.column_stack([1 - chances, chances])

    def predict(self, X: Uses) -> Array:
        return (self.predict_proba(X)[:, 1] >= _THRESHOLD).astype(int)
