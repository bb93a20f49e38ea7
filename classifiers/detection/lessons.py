"""What a network learns from: a sentence, with whatever is known about each of its words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.detection.outputs import METAPHOR, ROLES, WIDTH
from classifiers.examples import Dataset, Sentence
from classifiers.vectors import Array


@dataclass(frozen=True)
class Lesson:
    sentence: Sentence
    wanted: Array
    """Words by outputs, as probabilities. A group of columns that sums to less than 1 counts for
    less, so zeros teach nothing."""
    weights: Array
    """How much each word's verdict counts: 0 where nobody gave one."""
    roles: Array | None = None
    """Chinese characters or English words by roles, as probabilities."""

    @classmethod
    def blank(cls, sentence: Sentence) -> "Lesson":
        size = len(sentence.words)
        return cls(sentence, np.zeros((size, WIDTH), np.float16), np.zeros(size, np.float16))

    def judge(self, at: int | Sequence[int], metaphorical: float, weight: float = 1) -> None:
        self.wanted[at, METAPHOR], self.weights[at] = metaphorical, weight


def from_dataset(dataset: Dataset) -> list[Lesson]:
    lessons: dict[Sentence, Lesson] = {}
    for use, verdict in zip(dataset.uses, dataset.y, strict=True):
        assert use.at is not None
        if use.sentence not in lessons:
            lessons[use.sentence] = Lesson.blank(use.sentence)
        lessons[use.sentence].judge(use.at, verdict)
    return list(lessons.values())


def role_rows(size: int, spans: Iterable[tuple[int, int, str]]) -> Array:
    """Of spans that nest, the outer one is kept."""
    roles = np.zeros(size, int)
    for start, end, role in sorted(spans, key=lambda span: span[0] - span[1]):
        if not roles[start:end].any():
            roles[start:end], roles[start] = ROLES.index(f"{role}+"), ROLES.index(role)
    return np.eye(len(ROLES), dtype=np.float16)[roles]
