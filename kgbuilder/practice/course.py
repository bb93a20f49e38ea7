"""A round of practice that turns towards the source domains that a learner gets wrong."""

import math
from random import Random

from kgbuilder.practice.questions import FORMS, Entry, Question, ask, entries

_KINDS = 5
_FEWEST, _MOST = 10, 30
_STEADY = 0.015
"""How little the last three fitness values vary when a round ends."""


class Course:
    def __init__(self, language: str, seed: int, *, of_love: bool = True) -> None:
        self._lots, self._entries = Random(seed), entries(language, of_love=of_love)
        kinds = self._lots.sample(list(self._entries), min(_KINDS, len(self._entries)))
        self.weights = dict.fromkeys(kinds, 1 / len(kinds))
        self.answers: list[tuple[Question, bool]] = []
        self.fitness: list[float] = []
        self._asked: set[Entry] = set()
        self.question = self.draw()

    def draw(self) -> Question:
        (kind,) = self._lots.choices(list(self.weights), list(self.weights.values()))
        entry = self._lots.choice(
            [own for own in self._entries[kind] if own not in self._asked] or self._entries[kind]
        )
        self._asked.add(entry)
        others = [each for source, own in self._entries.items() if source != kind for each in own]
        return ask(entry, self._lots.choice(FORMS), others, self._lots)

    def _error(self) -> float:
        """The weighted share of misses, with one imagined hit and half a miss for each kind."""
        missed = {
            kind: [not right for q, right in self.answers if q.entry.source == kind]
            for kind in self.weights
        }
        return sum(
            self.weights[kind] * (sum(own) + 0.5) / (len(own) + 1.5) for kind, own in missed.items()
        )

    def answer(self, choice: int) -> bool:
        """AdaBoost's rule: the kind's weight goes up after a miss and down after a hit."""
        error, right = self._error(), choice == self.question.answer
        alpha = max(
            math.log((1 - error) / error) / 2, 0.2
        )  # past half wrong, the rule would reverse
        self.weights[self.question.entry.source] *= math.exp(-alpha if right else alpha)
        total = sum(self.weights.values())
        self.weights = {kind: weight / total for kind, weight in self.weights.items()}
        self.answers.append((self.question, right))
        self.fitness.append(1 - self._error())
        self.question = self.draw()
        return right

    @property
    def finished(self) -> bool:
        last, count = self.fitness[-3:], len(self.answers)
        return count >= _MOST or (count >= _FEWEST and max(last) - min(last) < _STEADY)
