"""Models side by side on the same folds, with the baseline, an ablation and paired tests."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from classifiers.evaluation.folds import Folds, groups, text_of
from classifiers.evaluation.scores import Scorer
from classifiers.examples import Dataset, Fold, Uses
from classifiers.knowledge.resources import Resources
from classifiers.recipes import BASELINE, PRETRAINED, Recipe
from classifiers.training import fit, require_learnable
from classifiers.vectors import Array
from ontology.errors import MetaphorKGError


@dataclass(frozen=True)
class Entry:
    """One model's predictions for the scored examples."""

    predicted: Array
    settings: dict[str, Any]
    seconds: float = 0
    versus: str = ""
    """For an ablation, the full model."""


class Comparison:
    def __init__(self, data: Dataset, folds: list[Fold], by: str, seed: int) -> None:
        for fold in folds:
            require_learnable(data.take(fold.train), "a training fold" * (len(folds) > 1))
        self.data, self.folds, self._seed = data, folds, seed
        self.scored = data.take(np.concatenate([fold.test for fold in folds]))
        self._groups = groups(self.scored.uses, by)
        self.entries: dict[str, Entry] = {}

    @classmethod
    def by_folds(cls, data: Dataset, count: int, by: str, seed: int) -> "Comparison":
        require_learnable(data)
        return cls(data, list(Folds(count, by, seed).split(data.uses)), by, seed)

    @classmethod
    def on_test(cls, train: Dataset, test: Dataset, by: str, seed: int) -> "Comparison":
        """Training sentences that the test set also has are left out."""
        if not len(test) or test.task != train.task:
            cause = f"{test.source} has {f'labels for {test.task}' if len(test) else 'no examples'}"
            raise MetaphorKGError(f"{cause}, and {train.source} sets a task of {train.task}.")
        apart = np.flatnonzero(~shares_text(train.uses, test.uses))
        if len(train) and not len(apart):
            raise MetaphorKGError(
                "Every training sentence is in the test set too.", "Leave out --test."
            )
        return cls(train.joined(test), [Fold(apart, len(train) + np.arange(len(test)))], by, seed)

    def add(
        self,
        name: str,
        recipe: Recipe,
        resources: Resources,
        unlabelled: Uses = (),
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        predicted, recipes, seconds = [], [], 0.0
        for number, fold in enumerate(self.folds, 1):
            progress(
                f"Training {name}" + f", fold {number} of {len(self.folds)}" * (len(self.folds) > 1)
            )
            test = self.data.take(fold.test).uses
            spare = [
                u
                for u, seen in zip(unlabelled, shares_text(unlabelled, test), strict=True)
                if not seen
            ]
            start = time.perf_counter()
            model, used = fit(recipe, self.data.take(fold.train), resources, spare)
            seconds += time.perf_counter() - start
            predicted.append(model.predict(test))
            recipes.append(used)
        settings = asdict(recipes[0]) | {"window": [used.window for used in recipes]}
        self.entries[name] = Entry(np.concatenate(predicted), settings, seconds / len(self.folds))

    def ablate(self, name: str, recipe: Recipe, *rest: Any) -> None:
        """The model without each of its feature groups in turn."""
        own = recipe.suited_to(self.data).features
        for group in own if len(own) > 1 else ():
            if recipe.model not in ("rules", *PRETRAINED) or group == "graph":
                fewer = replace(recipe, features=tuple(g for g in own if g != group))
                self.add(label := f"{name} without {group}", fewer, *rest)
                self.entries[label] = replace(self.entries[label], versus=name)

    def _seen(self) -> Iterator[bool]:
        for fold in self.folds:
            known = {self.data.uses[row].key for row in fold.train}
            yield from (self.data.uses[row].key in known for row in fold.test)

    def rows(self) -> list[dict[str, Any]]:
        """The first model is tested against the baseline, and every other against the first."""
        scorer = Scorer(self.data.task, self.scored.y, self._groups, self._seed)
        seen, rows = np.array(list(self._seen())), []
        first, digest = next(iter(self.entries)), self.data.digest()
        for name, entry in self.entries.items():
            versus = (
                None if name == BASELINE else entry.versus or (BASELINE if name == first else first)
            )
            test = (
                scorer.paired(entry.predicted, self.entries[versus].predicted)
                if versus
                else (None,) * 2
            )
            rows.append(
                {"model": name}
                | scorer.with_intervals(entry.predicted)
                | {f"{scorer.main}_seen": scorer.score(entry.predicted, seen)}
                | {f"{scorer.main}_unseen": scorer.score(entry.predicted, ~seen)}
                | {"versus": versus, "difference": test[0], "p": test[1]}
                | {"n": len(seen), "n_unseen": int((~seen).sum()), "seconds": entry.seconds}
                | {"seed": self._seed, "data": digest, "settings": entry.settings}
            )
        return rows


def shares_text(uses: Uses, others: Uses) -> Array:
    """Whether each use's sentence is also that of one of the others."""
    texts = set(map(text_of, {use.sentence for use in others}))
    shared = {sentence: text_of(sentence) in texts for sentence in {use.sentence for use in uses}}
    return np.array([shared[use.sentence] for use in uses], bool)
