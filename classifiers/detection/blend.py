"""The `bert` detector: the encoder's answers, blended with those of the `fast` network."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from classifiers.detection import bert, fast
from classifiers.detection.outputs import METAPHOR, ROLE, WIDTH
from classifiers.detection.reading import Network, by_word
from classifiers.examples import Sentence
from classifiers.vectors import Array

_SHARES = np.full(WIDTH, 0.4, np.float32)
"""The encoder's, of each output. It saw fewer of the sentences that teach domains and stages."""
_SHARES[METAPHOR] = _SHARES[ROLE] = 0.7


class Blend:
    def __init__(self, encoder: Network, small: Network, about: dict[str, Any]) -> None:
        self._encoder, self._small, self.about = encoder, small, about

    def __call__(
        self, sentences: Sequence[Sentence], hints: Sequence[Array]
    ) -> list[tuple[Array, Array]]:
        """In the small network's pieces: English words, or Chinese characters."""
        blended = []
        for (own, words), (other, owners) in zip(
            self._encoder(sentences, hints), self._small(sentences, hints), strict=True
        ):
            own = own if len(own) == len(other) else by_word(own, words)
            blended.append((_SHARES * own + (1 - _SHARES) * other, owners))
        return blended


@cache
def shipped(language: str) -> Blend:
    small = fast.shipped(language)
    return Blend(bert.shipped(language), small, small.about["with_bert"])
