"""`discover`: the corpus's words that are used metaphorically, and are not yet seeds."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from kgbuilder.corpus import workers
from kgbuilder.corpus.index import Corpus, Shard
from kgbuilder.corpus.workers import Workers
from kgbuilder.detecting import glossaries, units
from kgbuilder.detecting.api import finder
from kgbuilder.detecting.context import Context
from kgbuilder.detecting.detector import Detector
from kgbuilder.detecting.windows import windows
from kgbuilder.judging.seeds import NewSeed, add_seeds
from kgbuilder.settings import GRAPH
from kgbuilder.text.passages import passages
from kgbuilder.text.search import find, word_key
from ontology.errors import MetaphorKGError
from ontology.store.database import Revision, transaction
from ontology.terms import MKG, value_of

COLUMNS = "word score count share source target stage listed meaning examples".split()
_GENERIC = ("OBJECT", "SPACE", "FORCE", "BODY", "CONTAINER", "")
"""Sources of so many everyday words that they would crowd out the rest."""
_EXAMPLES = 3


@dataclass
class Tally:
    read: int = 0
    said: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often a metaphorical use had each value of each field."""
    scores: float = 0
    examples: list[tuple[float, str]] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.read, self.scores = self.read + other.read, self.scores + other.scores
        self.said += other.said
        self.examples = sorted({*self.examples, *other.examples})[:_EXAMPLES]

    def values(self, name: str) -> list[tuple[str, int]]:
        own = ((value, count) for (kind, value), count in self.said.items() if kind == name)
        return sorted(own, key=lambda pair: (-pair[1], pair[0]))

    @property
    def uses(self) -> int:
        """The metaphorical ones."""
        return sum(count for _, count in self.values("word"))

    @property
    def share(self) -> float:
        return min(1, self.scores / max(self.read, 1))

    def usual(self, name: str) -> str:
        return next((value for value, _ in self.values(name)), "")


@dataclass(frozen=True)
class Task:
    project: Path
    revision: Revision
    model: str
    shard: Shard
    language: str
    share: float
    """Of the shard's posts and comments, picked by a hash of their text."""


@lru_cache(maxsize=1)
def _detector(project: Path, _: Revision, model: str) -> Detector:
    detector = finder(model, Context.read(project), project)
    assert isinstance(detector, Detector)
    return detector


def _read_shard(task: Task) -> dict[str, Tally]:
    detector, tallies = (
        _detector(task.project, task.revision, task.model),
        defaultdict[str, Tally](Tally),
    )
    picked = np.flatnonzero(task.shard.units["digest"] % 2**20 < task.share * 2**20).tolist()
    lines = [text for unit in picked for _, text in passages(task.shard.text(unit), task.language)]
    for at in range(0, len(lines), 5000):
        cut = windows(lines[at : at + 5000], glossaries.protected(detector.glossary), whole=True)
        cut = [window for window in cut if window.language == task.language]
        for window, reading in zip(cut, detector.read(cut), strict=True):
            keys = {match.first: match.key for match in reading.matches}
            for place, key in enumerate(window.keys):
                tallies[keys.get(place, key)].read += 1
            for unit in units.expressions(
                window, reading, detector.least(window.language), detector.glossary
            ):
                _count(
                    tallies[keys.get(unit.first, window.keys[unit.first])],
                    window.text,
                    detector.explain(window, reading, unit),
                    window.keys[unit.first],
                )
    return {key: tally for key, tally in tallies.items() if tally.read}


def _count(tally: Tally, text: str, found: dict[str, Any], key: str) -> None:
    said = {
        "word": found["entry"] or (key if key.isascii() else found["text"]),
        "stage": next(iter(found["stages"]), ""),
        "listed": "yes" * bool(found["entry"]),
        **{name: found[name] or "" for name in ("source", "target", "meaning")},
    }
    start, end = found["start"], found["end"]
    side = 80 if text.isascii() else 30
    quoted = f"{text[max(0, start - side) : start]}[{found['text']}]{text[end : end + side]}"
    tally.add(
        Tally(0, Counter(said.items()), found["score"], [(-round(found["score"], 1), quoted)])
    )


class Discovery:
    def __init__(
        self, project: Path, corpus: Corpus, model: str, sample: int, where_to: Workers
    ) -> None:
        """`sample` is about how many words are read; 0 is all."""
        if model == "llm":
            raise MetaphorKGError("discover reads too much text for llm.", "Use fast or bert.")
        with transaction(project / GRAPH) as store:
            revision, stated, seeds = store.revision(), store.stated(), store.setting("seeds")
        seeds += [value_of(stated.value(t, MKG.form)) for t in stated.instances(MKG.SeedMetaphor)]
        self._project, self._corpus, self._taken = project, corpus, set(glossaries.keys_of(seeds))
        self._glossary = glossary = _detector(project, revision, model).glossary
        senses = (sense for key in self._taken for sense in glossary.senses.get(key, ()))
        self._topics = Counter(self._top(target) for sense in senses for target in sense.targets)
        share = min(1, sample / max(sum(len(s.tokens.ids) for s in corpus.shards), 1)) or 1
        tasks = (
            Task(project, revision, model, shard, language, share)
            for language, part in corpus.languages.items()
            for shard in part.shards
        )
        self._tallies = defaultdict[str, Tally](Tally)
        for result in workers.run(_read_shard, tasks, where_to):
            for key, tally in result.items():
                self._tallies[key].add(tally)

    def _top(self, domain: str) -> str:
        return "".join(self._glossary.path(domain)[-1:])

    def _score(self, key: str) -> float:
        """High for a word that is often and mostly metaphorical, about what the seeds are about."""
        tally = self._tallies[key]
        fit: float = sum(
            n * self._topics[self._top(target)] for target, n in tally.values("target")
        )
        fit /= tally.uses * max(self._topics.values(), default=1)
        dull = (self._top(tally.usual("source")) in _GENERIC) + (len(key) == 1)
        return round(math.log2(1 + min(tally.uses, 30)) * tally.share * (0.2 + fit) * 0.5**dull, 3)

    def _row(self, key: str) -> list[Any]:
        """The count is raw, and of the whole corpus."""
        tally, word = self._tallies[key], self._tallies[key].usual("word")
        count = sum(len(find(shard.tokens, word_key(word))[0]) for shard in self._corpus.shards)
        source, target, stage, meaning = (
            tally.usual(n) or None for n in ("source", "target", "stage", "meaning")
        )
        listed, examples = bool(tally.usual("listed")), [text for _, text in tally.examples]
        return [
            word,
            self._score(key),
            count,
            round(tally.share, 2),
            source,
            target,
            stage,
            listed,
            meaning,
            examples,
        ]

    def best(self, top: int) -> list[list[Any]]:
        keys = [
            key
            for key, tally in self._tallies.items()
            if tally.uses >= 2 and key not in self._taken
        ]
        return [
            self._row(key)
            for key in sorted(keys, key=lambda key: (-self._score(key), key))[: top or None]
        ]

    def accept(self, words: Iterable[str], top: int) -> list[list[Any]]:
        words = [word for cell in words for word in re.split("[,，、]", cell) if word.strip()]
        keys = [] if words == ["all"] else glossaries.keys_of(words)
        for key, word in zip(keys, words, strict=False):
            if key in self._taken or not self._tallies[key].uses:
                cause = "is a seed already" if key in self._taken else "was not proposed"
                raise MetaphorKGError(
                    f"{word!r} {cause}. Nothing was changed.",
                    "Any word can be added with `metaphorkg add-seeds`.",
                )
        rows = [self._row(key) for key in dict.fromkeys(keys)] if keys else self.best(top)
        seeds = [NewSeed.proposed(dict(zip(COLUMNS, row, strict=True))) for row in rows]
        with transaction(self._project / GRAPH, write=True) as store:
            add_seeds(store, seeds)
        return rows
