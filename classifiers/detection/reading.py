"""What the networks make of some sentences: calibrated probabilities for every word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from classifiers.detection.glossary import Glossary, Match
from classifiers.detection.outputs import METAPHOR, ROLE, SOURCE, STAGE, TARGET
from classifiers.examples import Sentence
from classifiers.vectors import Array


class Network(Protocol):
    about: dict[str, Any]
    """`slope` and `shift` calibrate its log odds, and `threshold` suits F1."""

    def __call__(
        self, sentences: Sequence[Sentence], hints: Sequence[Array]
    ) -> list[tuple[Array, Array]]: ...


Networks = Callable[[str], Network]
"""The network for a language."""


@dataclass(frozen=True)
class Reading:
    """One sentence. Its arrays have a row for each word."""

    matches: list[Match]
    odds: Array
    """The log odds that a word is metaphorical."""
    logits: Array
    roles: Array
    """Logits, with a row for each character in Chinese."""

    def shares(self, places: Sequence[int]) -> tuple[Array, Array, Array]:
        """Of the stages, the source domains and the target domains, for some words together."""
        row = self.logits[places[0]] if len(places) == 1 else self.logits[list(places)].mean(0)
        raised = np.exp(row)
        stages, sources, targets = raised[STAGE], raised[SOURCE], raised[TARGET]
        return stages / stages.sum(), sources / sources.sum(), targets / targets.sum()


def chance(odds: Any) -> Any:
    return 0.5 + np.tanh(odds / 2) / 2


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    shares: Array = raised / raised.sum(-1, keepdims=True)
    return shares


def by_word(pieces: Array, owners: Array) -> Array:
    """The mean of each word's pieces."""
    belongs = (owners == np.arange(owners[-1] + 1)[:, None]).astype(np.float32)
    means: Array = belongs @ pieces / belongs.sum(1, keepdims=True)
    return means


def read(
    network: Network, glossary: Glossary, sentences: Sequence[Sentence], *, by_character: bool
) -> list[Reading]:
    matches = list(map(glossary.matches, sentences))
    results = network(sentences, list(map(glossary.hints, sentences, matches)))
    slope, shift = network.about.get("slope", 1), network.about.get("shift", 0)
    readings = []
    for sentence, own, (pieces, owners) in zip(sentences, matches, results, strict=True):
        words = by_word(pieces, owners) if len(pieces) > len(sentence.keys) else pieces
        roles = (pieces if by_character else words)[:, ROLE]
        readings.append(Reading(own, slope * words[:, METAPHOR] + shift, words, roles))
    return readings
