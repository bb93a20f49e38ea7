"""What people have judged in a project, as `detect` uses it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from ahocorasick_rs import AhoCorasick

from classifiers.detection.reading import chance
from classifiers.vectors import Array
from kgbuilder.detecting.glossaries import domain_id, keys_of, stage_id
from kgbuilder.judging.records import judgements, settled
from kgbuilder.text.script import fold
from ontology.store.layers import Facts

_SPREAD = 1.5
"""Before any judgement, how far a word's log odds may be off: one standard deviation."""
_TELLING = 12
"""Characters from which a judged sentence is recognised inside a longer line."""


@dataclass(frozen=True)
class Precedent:
    sentence: str
    start: int
    end: int
    metaphorical: bool
    sources: list[str]
    targets: list[str]
    stages: list[str]
    coders: str


def _plain(text: str) -> str:
    return fold(text.encode(errors="replace").decode()).replace("\n", " ")


class Experience:
    def __init__(self, facts: Facts) -> None:
        self.by_word: dict[str, list[Precedent]] = defaultdict(list)
        self._by_sentence: dict[str, list[tuple[int, Precedent]]] = defaultdict(list)
        known = [
            each
            for each in settled(judgements(facts))
            if not each.by_model and each.verdict in ("metaphorical", "literal") and each.item.end
        ]
        for key, each in zip(keys_of(each.item.word for each in known), known, strict=True):
            item = each.item
            precedent = Precedent(
                item.sentence,
                item.start or 0,
                item.end or 0,
                each.verdict == "metaphorical",
                [domain_id(facts, term) for term in each.sources],
                [domain_id(facts, term) for term in each.targets],
                [stage_id(facts, term) for term in each.stages],
                ", ".join(sorted({j.coder for j in each.judgements if j.verdict == each.verdict})),
            )
            self.by_word[key].append(precedent)
            cut = len(item.sentence) - len(item.sentence.lstrip("…"))
            self._by_sentence[_plain(item.sentence.strip("…"))].append((cut, precedent))
        self._by_sentence.pop("", None)
        self._sentences = list(self._by_sentence)
        self._finder = AhoCorasick(self._sentences) if self._sentences else None

    def precedents(self, line: str) -> Iterator[tuple[int, int, Precedent]]:
        """The spans of a line that were judged in this very sentence."""
        matches = (
            self._finder.find_matches_as_indexes(_plain(line), overlapping=True)
            if self._finder
            else ()
        )
        for number, start, end in matches:
            if end - start >= min(_TELLING, len(line.strip())):
                for cut, own in self._by_sentence[self._sentences[number]]:
                    yield start + own.start - cut, start + own.end - cut, own

    def stages(self, key: str) -> Counter[str]:
        return Counter(stage for each in self.by_word.get(key, ()) for stage in each.stages)


def shift(odds: Array, verdicts: Array) -> float:
    """What to add to a word's log odds so that they fit its verdicts, held back by a normal
    prior."""
    tried = np.linspace(-8, 8, 161)
    chances = chance((odds + tried[:, None]) * np.where(verdicts, 1, -1))
    return float(tried[(np.log(chances + 1e-9).sum(1) - (tried / _SPREAD) ** 2 / 2).argmax()])
