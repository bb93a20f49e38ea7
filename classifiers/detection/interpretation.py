"""A metaphor's domains, stages, meaning and reasons, from a network's outputs and the graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from classifiers.detection.glossary import Glossary, Match, Sense
from classifiers.detection.outputs import SOURCES, STAGES, TARGETS
from classifiers.detection.reading import Reading
from classifiers.examples import Sentence
from classifiers.vectors import Array, vectors
from ontology.lexicon.tables import ConceptualMetaphor, conceptual_metaphors

_TARGET = {name: column for column, name in enumerate(TARGETS)}
_UNRELATED = 0.45
"""The probability of `none` from which no stage is given."""
_ALSO, _BOTH = 0.22, 0.3
"""The share that makes a further stage worth naming, and that each end of a transition needs."""
_SURE_SOURCE, _NEAR = 0.15, 0.6
_TRANSITIONS = {*((n, n + 1) for n in range(1, len(STAGES) - 1)), (5, 2)}


@dataclass
class Meaning:
    source: str | None
    source_path: list[str]
    target: str | None
    stages: list[str]
    entry: str | None = None
    basic: str | None = None
    meaning: str | None = None
    mapping: str | None = None
    why: list[str] = field(default_factory=list)


def stages_of(shares: Array) -> list[str]:
    """Levinger's, best first. Two neighbours that share the weight are a transition."""
    none, *rest = shares.tolist()
    if none >= _UNRELATED:
        return []
    own = [0, *(share / (1 - none) for share in rest)]
    first, second = sorted(range(len(own)), key=lambda n: -own[n])[:2]
    stages = [STAGES[n] for n in (first, second) if n == first or own[n] >= _ALSO]
    pairs = [pair for pair in ((first, second), (second, first)) if pair in _TRANSITIONS]
    if pairs and own[second] >= _BOTH and pairs[0] != (5, 2):
        stages.insert(0, "->".join(STAGES[n] for n in pairs[0]))
    return stages


@cache
def _mappings() -> dict[tuple[str, str], ConceptualMetaphor]:
    return {(each.source, each.target): each for each in reversed(conceptual_metaphors())}


class Interpreter:
    """`scheme` turns a stage of Levinger's into a project's own, of which there may be none."""

    def __init__(
        self, glossary: Glossary, scheme: Callable[[str], list[str]] = lambda stage: [stage]
    ) -> None:
        self._glossary, self._scheme = glossary, cache(scheme)
        self._path = cache(glossary.path)
        self._top = cache(glossary.top)
        self._mapping = cache(self._find_mapping)
        self._nearest = lru_cache(maxsize=50_000)(self._find_nearest)
        self._entries = cache(self._entries_under)
        self._not_love = np.array([1e-3 if glossary.is_love(name) else 1 for name in TARGETS])
        self._leaning = cache(self._favour)

    def __call__(
        self,
        sentence: Sentence,
        reading: Reading,
        places: Sequence[int],
        match: Match | None,
        judged: Mapping[str, float],
    ) -> Meaning:
        """`judged` counts the stages that people gave this word's other uses."""
        stages, sources, targets = reading.shares(places)
        if unrelated := stages[0] >= _UNRELATED:
            targets = targets * self._not_love
        key = match.key if match else sentence.keys[places[0]]
        senses = self._glossary.senses[key] if match else []
        sense = (
            max(senses, key=lambda s: self._fit(s, sources, targets))
            if senses[1:]
            else next(iter(senses), None)
        )
        why = (
            [f"“{sense.form}” is in the {'project' if sense.stated else 'lexicon'}."]
            if sense
            else []
        )
        source = self._source(sense, key, sources, why)
        target = self._target(sense, targets)
        source, target = (self._glossary.heirs.get(name, name) for name in (source, target))
        found = Meaning(
            source or None,
            list(self._path(source)),
            target,
            self._stages(sense, stages, judged),
            why=why,
        )
        if sense:
            found.entry, found.basic, found.meaning = (
                sense.form,
                sense.basic or None,
                sense.figurative or None,
            )
            if (
                unrelated
                and "figurative" not in sense.stated
                and all(map(self._glossary.is_love, sense.targets))
            ):
                found.meaning = None  # the lexicon's gloss is of love, and this sentence is not
        if source and not found.meaning:
            found.meaning = f"{_plain(target)}, spoken of in the terms of {_plain(source)}"
        why += self._context(sentence, Match(places[0], places[-1] + 1, key), source, target)
        if mapping := self._mapping(source, target):
            found.mapping = mapping.labels["en"]
            why.append(f"{found.mapping}: {'; '.join(mapping.roles[:2]).replace('->', ' → ')}.")
        return found

    def _fit(self, sense: Sense, sources: Array, targets: Array) -> float:
        top = self._top(sense.source)
        own = sum(targets[_TARGET[name]] for name in sense.targets if name in _TARGET)
        return float((0.3 if top is None else sources[top]) * (own + 0.05))

    def _favour(self, names: tuple[str, ...]) -> Array:
        return np.array([4 if name in names else 1 for name in TARGETS], np.float32)

    def _target(self, sense: Sense | None, targets: Array) -> str:
        if sense and "targets" in sense.stated:
            return max(
                sense.targets, key=lambda name: targets[_TARGET[name]] if name in _TARGET else 1
            )
        return str(TARGETS[(targets * self._leaning(sense.targets if sense else ())).argmax()])

    def _stages(self, sense: Sense | None, shares: Array, judged: Mapping[str, float]) -> list[str]:
        stated = sense.stages if sense and "stages" in sense.stated else ()
        said = {**dict.fromkeys(stated, 2.0), **judged}
        if said and not any(map(self._scheme, STAGES[1:])):  # the networks do not know this scheme
            return sorted(said, key=lambda name: -said[name])
        if said:
            ends = [(end, count) for name, count in said.items() for end in name.split("->")]
            votes = np.array(
                [sum(n for end, n in ends if end in self._scheme(stage)) for stage in STAGES[1:]]
            )
            related = shares[1:] * (votes + 1)
            shares = np.append(shares[0], related / related.sum() * (1 - shares[0]))
        return list(
            dict.fromkeys(own for stage in stages_of(shares) for own in self._scheme(stage))
        )

    def _source(self, sense: Sense | None, key: str, sources: Array, why: list[str]) -> str:
        """A person's always stands, and the lexicon's unless the sentence speaks clearly
        against it."""
        if not sense or not sense.source:
            return self._guess_source(key, sources, why)
        listed, best = self._top(sense.source), int(sources.argmax())
        if (
            "source" in sense.stated
            or listed is None
            or sources[best] < max(0.5, 3 * sources[listed])
        ):
            return sense.source
        why.append(f"It is listed under {sense.source}, but the model prefers {SOURCES[best]}.")
        return SOURCES[best]

    def _guess_source(self, key: str, sources: Array, why: list[str]) -> str:
        tops = {domain: self._top(domain) for domain in sorted(self._glossary.literal.get(key, ()))}
        plain = [
            d for d, top in tops.items() if top is not None and 3 * sources[top] >= sources.max()
        ]
        if plain:
            why.append(f"It is plain vocabulary of {plain[0]}.")
            return plain[0]
        if sources[top := int(sources.argmax())] < _SURE_SOURCE:
            why.append("It is in no list, and its source is unclear.")
            return ""
        near = self._nearest(key, top)
        why.append(
            f"It is in no list, but is like “{near.form}”."
            if near
            else "It is in no list; the model guessed its source."
        )
        return near.source if near else SOURCES[top]

    def _entries_under(self, top: int, latin: bool) -> tuple[list[Sense], Array]:
        own = {
            key: s
            for key, senses in self._glossary.senses.items()
            if key.isascii() == latin
            for s in senses
            if self._top(s.source) == top
        }
        return list(own.values()), vectors(list(own))

    def _find_nearest(self, key: str, top: int) -> Sense | None:
        senses, table = self._entries(top, key.isascii())
        cosines = table @ vectors([key])[0]
        return senses[cosines.argmax()] if len(senses) and cosines.max() >= _NEAR else None

    def _context(self, sentence: Sentence, match: Match, source: str, target: str) -> list[str]:
        def named(domain: str) -> str:
            places = self._glossary.cues(sentence.keys, match, [domain])
            return ", ".join(
                f"“{word}”" for word in list(dict.fromkeys(sentence.words[at] for at in places))[:3]
            )

        if topic := named(target):
            return [f"The topic shows in {topic}."]
        return [f"Nothing else in the sentence belongs to {source}."] * bool(
            source and not named(source)
        )

    def _find_mapping(self, source: str, target: str) -> ConceptualMetaphor | None:
        pairs = ((s, t) for t in self._path(target) for s in self._path(source))
        return next((_mappings()[pair] for pair in pairs if pair in _mappings()), None)


def _plain(domain: str) -> str:
    return domain.replace("_", " ").lower()
