"""What every model takes: a sequence of uses, each a word in its tokenised sentence."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from classifiers.vectors import Array


@dataclass(frozen=True, eq=False)
class Sentence:
    words: tuple[str, ...]
    keys: tuple[str, ...]
    """English lemmas, or Chinese in Simplified spelling."""
    tags: tuple[str, ...]
    """Universal parts of speech."""
    document: str = ""
    text: str = ""
    """As it was written."""


@dataclass(frozen=True, slots=True)
class Use:
    sentence: Sentence
    at: int | None = None
    """The word's place; None when the whole text is what is labelled."""
    partner: int | None = None
    """The place of the word that it is paired with. By default, the nearest noun."""

    @property
    def word(self) -> str:
        return "" if self.at is None else self.sentence.words[self.at]

    @property
    def start(self) -> int:
        """The word's offset in the sentence's text."""
        end = 0
        for word in self.sentence.words[: (self.at or 0) + 1]:
            end = self.sentence.text.find(word, end) + len(word)
        return max(end - len(self.word), 0)

    @property
    def key(self) -> str:
        return "" if self.at is None else self.sentence.keys[self.at]


Uses = Sequence[Use]


class Task(StrEnum):
    RECOGNITION = "recognition"
    """`y` is 1 for a metaphor and 0 for a literal use."""
    LABELS = "labels"
    """`y` has a column for each class."""
    RATINGS = "ratings"


class Fold(NamedTuple):
    train: Array
    test: Array


@dataclass(frozen=True)
class Dataset:
    """Only what someone judged is in it: an unjudged word is no example of anything."""

    task: Task
    uses: list[Use]
    y: Array
    classes: tuple[str, ...] = ()
    source: str = ""
    """Where the labels came from, in words."""

    def __len__(self) -> int:
        return len(self.uses)

    @property
    def has_words(self) -> bool:
        """Whether words are labelled, and not whole texts."""
        return any(use.at is not None for use in self.uses)

    def describe(self) -> str:
        classes = f" ({len(self.classes)} classes)" * bool(self.classes)
        return f"{self.task} of {'words' if self.has_words else 'whole texts'}{classes}"

    def take(self, rows: Array) -> "Dataset":
        return replace(self, uses=[self.uses[row] for row in rows], y=self.y[rows])

    def joined(self, other: "Dataset") -> "Dataset":
        """Both, one after the other, over the classes of either."""
        classes = tuple(sorted({c.casefold(): c for c in other.classes + self.classes}.values()))
        y = np.concatenate([self.over(classes), other.over(classes)])
        return replace(self, uses=self.uses + other.uses, y=y, classes=classes)

    def over(self, classes: Sequence[str]) -> Array:
        if self.task != Task.LABELS:
            return self.y
        padded = np.column_stack([self.y, np.zeros(len(self), int)])
        places = {name.casefold(): place for place, name in enumerate(self.classes)}
        return padded[:, [places.get(name.casefold(), -1) for name in classes]]

    def digest(self) -> str:
        sentences = dict.fromkeys(use.sentence for use in self.uses)
        texts = [(sentence.words, sentence.document) for sentence in sentences]
        places = [(use.at, use.partner) for use in self.uses]
        said = repr((texts, places, self.y.tolist(), self.classes))
        return hashlib.sha256(said.encode()).hexdigest()[:16]
