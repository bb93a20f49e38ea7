"""The feature groups, put together in the form that each kind of learner needs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, StandardScaler, TargetEncoder

from classifiers.features.geometry import Geometry
from classifiers.features.graph import Domains, GraphFeatures
from classifiers.features.lexical import Combinations, Positional, Texts
from classifiers.features.meaning import Abstractness, Sememes, Vectors
from classifiers.features.selection import BestPerClass
from classifiers.knowledge.resources import Resources

GROUPS = ("words", "combinations", "vectors", "abstractness", "sememes", "graph", "geometry")


def _union(*parts: tuple[Any, float]) -> Any:
    """Each part is a transformer, or None, with its weight."""
    steps = {f"part{n}": part for n, part in enumerate(parts) if part[0] is not None}
    weights = {name: weight for name, (_, weight) in steps.items()}
    return FeatureUnion(
        [(name, step) for name, (step, _) in steps.items()], transformer_weights=weights
    )


def _then(first: Any, *rest: Any) -> Any:
    return None if first is None else make_pipeline(first, *rest)


def _one_hot() -> Any:
    return OneHotEncoder(handle_unknown="ignore", dtype=np.float32)


@dataclass(frozen=True)
class FeatureSets:
    resources: Resources
    groups: tuple[str, ...]
    window: int = 2
    subspace: str = "indy"

    def _chosen(self, **transformers: Any) -> Any:
        chosen = [step for group, step in transformers.items() if group in self.groups]
        return make_union(*chosen) if chosen else None

    def categories(self) -> Any:
        return self._chosen(words=Positional(self.window), combinations=Combinations())

    def numbers(self, context_size: int = 32) -> Any:
        return self._chosen(
            vectors=Vectors(context_size),
            abstractness=Abstractness(self.resources),
            sememes=Sememes(self.resources),
            graph=GraphFeatures(self.resources),
            geometry=Geometry(self.resources, self.subspace),
        )

    def for_linear_models(self) -> Any:
        scaled = _then(self.numbers(), StandardScaler())
        # The word itself says the most, and would be shrunk like any one of its contexts.
        itself = make_pipeline(Texts(), CountVectorizer(token_pattern=".+", dtype=np.float32))
        categories = _then(self.categories(), _one_hot())
        return _union((categories, 1), (self._chosen(words=itself), 2.5), (scaled, 0.15))

    def for_counting(self) -> Any:
        bins = KBinsDiscretizer(4, strategy="uniform", dtype=np.float32)
        return _union((_then(self.categories(), _one_hot()), 1), (_then(self.numbers(0), bins), 1))

    def for_trees(self) -> Any:
        """A category becomes its share of metaphors, which the encoder takes from other folds."""
        shares = TargetEncoder(
            target_type="binary", smooth=2.0, cv=KFold(5, shuffle=True, random_state=0)
        )
        return _union((_then(self.categories(), shares), 1), (self.numbers(), 1))

    def for_entries(self) -> Any:
        """For the labels of a word: its spelling, its meaning, and a little of its context."""
        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        others = self._chosen(
            abstractness=Abstractness(self.resources),
            sememes=Sememes(self.resources),
            geometry=Geometry(self.resources, self.subspace),
        )
        return _union(
            (self._chosen(words=make_pipeline(Texts(), letters)), 1),
            (_then(self._chosen(combinations=Positional(self.window)), _one_hot()), 0.15),
            (self._chosen(vectors=Vectors(96, 0.35)), 1),
            (self._chosen(graph=Domains(self.resources)), 0.6),
            (_then(others, StandardScaler()), 0.05),
        )

    def for_texts(self) -> Any:
        """For the labels of a whole text: whether it has each of the most telling words."""
        presence = CountVectorizer(token_pattern=r"\S+", binary=True, dtype=np.float32)
        return _union(
            (self._chosen(words=make_pipeline(Texts(whole=True), presence, BestPerClass(10))), 0.5),
            (self._chosen(vectors=Vectors(96)), 0.5),
            (self._chosen(abstractness=Abstractness(self.resources)), 1),
            (self._chosen(graph=Domains(self.resources)), 1),
        )
