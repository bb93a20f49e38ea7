"""The part of the graph that the detectors read: entries, their senses, and the domains."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifiers.detection.outputs import SOURCES, STAGES
from classifiers.examples import Sentence
from classifiers.vectors import Array

_FLAGS = ("listed", "phrase", "later", "idiom", "slang", "of love", "love", "topic", "cue", "cues")
_FLAG = {name: column for column, name in enumerate(_FLAGS)}
HINT_STAGE = slice(len(_FLAGS), len(_FLAGS) + len(STAGES))
HINT_SOURCE = slice(HINT_STAGE.stop, HINT_STAGE.stop + len(SOURCES))
HINT_LITERAL = slice(HINT_SOURCE.stop, HINT_SOURCE.stop + len(SOURCES))
HINTS = HINT_LITERAL.stop
"""Columns that tell a network what the graph says of a word. None names a word or a seed."""
_INFIXES = frozenset("了 过 着 个 完 什么 啥".split())

Step = Sequence[Sequence[str]]
"""What may fill one place of an English phrase. `*` is any word, and `Name` a name."""


@dataclass(frozen=True)
class Sense:
    form: str
    source: str = ""
    targets: tuple[str, ...] = ()
    stages: tuple[str, ...] = ()
    basic: str = ""
    figurative: str = ""
    kinds: tuple[str, ...] = ()
    pos: str = ""
    usual: str = ""
    """The lexicon's source, where a person has given another. The networks know only such ones."""
    stated: frozenset[str] = frozenset()
    """The fields that a person gave, which count for more than the lexicon's."""


class Match(NamedTuple):
    first: int
    after: int
    key: str


@dataclass(eq=False)
class Glossary:
    """Words are named by their keys, and domains by their ids."""

    senses: dict[str, list[Sense]] = field(default_factory=dict)
    parents: dict[str, str] = field(default_factory=dict)
    literal: dict[str, set[str]] = field(default_factory=dict)
    """The domains whose plain vocabulary a word belongs to."""
    phrases: Mapping[str, Sequence[tuple[str, Sequence[Step]]]] = field(default_factory=dict)
    """By first word, each English entry's key and further steps."""
    heirs: dict[str, str] = field(default_factory=dict)
    """For a domain that was merged away, the one that took its place."""
    _rows: dict[str, Array] = field(default_factory=dict)

    def path(self, domain: str) -> list[str]:
        """From a domain up to the top."""
        path = []
        while domain and domain not in path:
            path.append(domain)
            domain = self.parents.get(domain, "")
        return path

    def top(self, domain: str) -> int | None:
        """The column of the top-level source that a domain lies under."""
        return next((SOURCES.index(d) for d in reversed(self.path(domain)) if d in SOURCES), None)

    def is_love(self, domain: str) -> bool:
        return domain == "RELATIONSHIP" or "LOVE" in self.path(domain)

    @cached_property
    def _openings(self) -> frozenset[str]:
        chinese = (key for key in self.senses if not key.isascii())
        return frozenset(key[:end] for key in chinese for end in range(1, len(key)))

    @cached_property
    def _relevant(self) -> frozenset[str]:
        return frozenset((*self.senses, *self.phrases, *self._openings))

    @cached_property
    def topics(self) -> frozenset[str]:
        """Plain words for love and lovers, such as 老公 and "marriage", which are no entries."""
        plain = (key for key, domains in self.literal.items() if any(map(self.is_love, domains)))
        return frozenset(plain) - self.senses.keys()

    def matches(self, sentence: Sentence) -> list[Match]:
        """The entries that a sentence holds. Of two that overlap, the longer is kept."""
        keys, found = sentence.keys, list[Match]()
        forms, relevant = [word.lower() for word in sentence.words], self._relevant
        for at, key in enumerate(keys):
            if key in relevant or forms[at] in relevant:
                found += (
                    self._english(sentence, forms, at) if key.isascii() else self._joined(keys, at)
                )
        kept: list[Match] = []
        for match in sorted(found, key=lambda m: (m.first - m.after, m.first, -len(m.key))):
            if all(match.after <= other.first or match.first >= other.after for other in kept):
                kept.append(match)
        return sorted(kept)

    def _english(self, sentence: Sentence, forms: Sequence[str], at: int) -> Iterator[Match]:
        for opening in dict.fromkeys((forms[at], sentence.keys[at])):
            for key, steps in self.phrases.get(opening, ()):
                ends = [at + 1]
                for step in steps:
                    ends = [n for end in ends for run in step if (n := _past(run, sentence, end))]
                    if not ends:
                        break
                else:
                    yield Match(at, min(ends), key)

    def _joined(self, keys: Sequence[str], at: int) -> Iterator[Match]:
        """Chinese words in a row, or a verb that is split, as in 出了軌."""
        key = ""
        for end in range(at, len(keys)):
            if end == at + 1 < len(keys) - 1 and keys[end] in _INFIXES:
                senses = self.senses.get(split := key + keys[end + 1], ())
                if any(sense.pos in ("VERB", "") for sense in senses):
                    yield Match(at, end + 2, split)
            if keys[end] != "," or len(key) < 3:  # a proverb may have a pause in it
                key += keys[end]
                if key in self.senses:
                    yield Match(at, end + 1, key)
            if key not in self._openings:
                return

    def _literal_row(self, key: str) -> Array:
        if (row := self._rows.get(f"={key}")) is None:
            row = np.zeros(HINTS, np.float32)
            for domain in self.literal[key]:
                if (top := self.top(domain)) is not None:
                    row[HINT_LITERAL.start + top] = 1
                else:
                    row[_FLAG["love" if self.is_love(domain) else "topic"]] = 1
            self._rows[f"={key}"] = row  # only once it is whole, as threads share these
        return row

    def _entry_row(self, key: str) -> Array:
        if (row := self._rows.get(key)) is None:
            row = np.zeros(HINTS, np.float32)
            row[_FLAG["listed"]] = 1
            for sense in (senses := self.senses[key]):
                row[[_FLAG[kind] for kind in sense.kinds if kind in ("idiom", "slang")]] = 1
                row[_FLAG["of love"]] += any(map(self.is_love, sense.targets)) / len(senses)
                ends = [end for link in sense.stages for end in link.split("->") if end in STAGES]
                for end in ends or ["none"]:
                    row[HINT_STAGE.start + STAGES.index(end)] += 1 / max(len(ends), 1) / len(senses)
                if (top := self.top(sense.usual or sense.source)) is not None:
                    row[HINT_SOURCE.start + top] += 1 / len(senses)
            self._rows[key] = row
        return row

    @cached_property
    def _related(self) -> dict[str, set[str]]:
        """For each domain, those whose words hint at its literal use: any above or below it."""
        related = defaultdict(set)
        for domain in {*self.parents, *self.parents.values()}:
            for above in self.path(domain):
                related[domain].add(above)
                related[above].add(domain)
        return related

    def cues(self, keys: Sequence[str], match: Match, domains: Sequence[str]) -> list[int]:
        """The places of the other words that belong to the plain vocabulary of these domains."""
        wanted = {each for domain in domains for each in self._related.get(domain, (domain,))}
        return [
            at
            for at, key in enumerate(keys)
            if key in self.literal
            and not match.first <= at < match.after
            and not wanted.isdisjoint(self.literal[key])
        ]

    def hints(self, sentence: Sentence, matches: Sequence[Match]) -> Array:
        keys, rows = sentence.keys, np.zeros((len(sentence.keys), HINTS), np.float32)
        for at, key in enumerate(keys):
            if key in self.literal:
                rows[at] = self._literal_row(key)
        for match in matches:
            own = rows[match.first : match.after]
            own += self._entry_row(match.key)
            if len(own) > 1:
                own[:, _FLAG["phrase"]] = own[1:, _FLAG["later"]] = 1
            if cues := self.cues(
                keys, match, [d for s in self.senses[match.key] for d in (s.source, s.usual)]
            ):
                own[:, _FLAG["cue"]], own[:, _FLAG["cues"]] = 1, len(cues) > 1
        return rows


def _past(run: Sequence[str], sentence: Sentence, at: int) -> int:
    """The place after a run of words that starts here, or 0. A hyphen may part its words."""
    keys, words = sentence.keys, sentence.words
    for word in run:
        at += at < len(keys) and keys[at] == "-"
        if at >= len(keys):
            return 0
        any_word = keys[at].isalnum() if word == "*" else word == "Name" and words[at].istitle()
        if not (any_word or word == keys[at] or word == words[at].lower()):
            return 0
        at += 1
    return at
