"""Finds the metaphors of lines of text, and explains each."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from classifiers.detection import comparisons, fast
from classifiers.detection.glossary import Glossary, Match
from classifiers.detection.interpretation import Interpreter
from classifiers.detection.reading import Networks, Reading, chance, read
from classifiers.vectors import Array
from kgbuilder.detecting import experience as past
from kgbuilder.detecting import glossaries, units
from kgbuilder.detecting.units import Unit
from kgbuilder.detecting.windows import Window, windows
from kgbuilder.text.script import fold
from ontology.store.layers import Facts

Metaphor = dict[str, Any]
Quote = tuple[str, int, int]
"""A text, and a span of it."""
SecondOpinion = Callable[[list[Window], list[Reading], float], None]
"""Changes the readings' log odds. It is told those from which a word is reported."""
THRESHOLD = 0.66
"""Word by word, the threshold is that of the best F1. An explained metaphor should be surer: this
one was chosen on the forum development set, to flag about one literal use in five."""
_CONTEXT = {True: 90, False: 30}
"""Characters read on each side of a quoted word, in ASCII text and in any other."""
_RECALLED = 50
"""Judged sentences of one word that are read again, to see how far the network is off."""


class Assessment(NamedTuple):
    score: float
    metaphorical: bool
    window: Window
    reading: Reading
    unit: Unit

    @property
    def stages(self) -> Array:
        return self.reading.shares(range(self.unit.first, self.unit.after))[0]


@dataclass(frozen=True)
class Options:
    pretokenized: bool = False
    all_words: bool = False
    threshold: float | None = None


_USUAL = Options()


def _log_odds(share: float) -> float:
    return math.log(max(share, 1e-9) / max(1 - share, 1e-9))


class Detector:
    """`second_opinion` may replace a network's log odds, as a project's trained model does."""

    def __init__(
        self,
        glossary: Glossary,
        networks: Networks = fast.shipped,
        scheme: Callable[[str], list[str]] = lambda stage: [stage],
        experience: past.Experience | None = None,
        second_opinion: SecondOpinion | None = None,
    ) -> None:
        self.glossary, self.networks, self.scheme = glossary, networks, scheme
        self._interpret = Interpreter(glossary, scheme)
        self._experience = experience or past.Experience(Facts())
        self._second_opinion = second_opinion
        self._shifts: dict[str, float] = {}

    def least(self, language: str, options: Options = _USUAL) -> float:
        """The log odds from which a word is reported."""
        for_f1 = self.networks(language).about["threshold"]
        return _log_odds(options.threshold or (for_f1 if options.all_words else THRESHOLD))

    def _read_plainly(self, cut: Sequence[Window]) -> list[Reading]:
        readings: dict[Window, Reading] = {}
        for language in {window.language for window in cut}:
            own = [window for window in cut if window.language == language]
            found = read(self.networks(language), self.glossary, own, by_character=language == "zh")
            if self._second_opinion:
                self._second_opinion(own, found, self.least(language))
            readings.update(zip(own, found, strict=True))
        return [readings[window] for window in cut]

    def read(self, cut: Sequence[Window]) -> list[Reading]:
        readings = self._read_plainly(cut)
        if judged := self._experience.by_word:
            self._recall(
                {m.key for r in readings for m in r.matches if m.key in judged}
                - self._shifts.keys()
            )
            for reading in readings:
                for match in reading.matches:
                    reading.odds[match.first : match.after] += self._shifts.get(match.key, 0)
        return readings

    def _recall(self, keys: set[str]) -> None:
        cases = [
            (key, p) for key in sorted(keys) for p in self._experience.by_word[key][:_RECALLED]
        ]
        assessed = self._assess(
            [(p.sentence, p.start, p.end) for _, p in cases], self._read_plainly
        )
        by_key = defaultdict[str, list[tuple[float, bool]]](list)
        for (key, precedent), own in zip(cases, assessed, strict=True):
            by_key[key] += [(own.unit.odds, precedent.metaphorical)] if own else []
        self._shifts |= {
            key: past.shift(*np.array(own).reshape(-1, 2).T) for key, own in by_key.items()
        }

    def assess(self, quotes: Sequence[Quote]) -> list[Assessment | None]:
        """A given span in each text. None where it holds no word."""
        return self._assess(quotes, self.read)

    def unadapted(self, quotes: Sequence[Quote]) -> list[Assessment | None]:
        """The same, without what was learned from the project's judgements."""
        return self._assess(quotes, self._read_plainly)

    def _assess(
        self, quotes: Sequence[Quote], reader: Callable[[list[Window]], list[Reading]]
    ) -> list[Assessment | None]:
        lines: dict[str, int] = {}
        placed = []
        for text, start, end in quotes:
            side = _CONTEXT[text.isascii()]
            begin = max(0, start - side) if len(text) > 3 * side else 0
            line = text[begin : end + side] if len(text) > 3 * side else text
            placed.append((lines.setdefault(line, len(lines)), start - begin, end - begin))
        by_line = defaultdict(list)
        for window in windows(list(lines), glossaries.protected(self.glossary), whole=True):
            by_line[window.line].append(window)
        holding = [
            next(((w, at) for w in by_line[n] if (at := w.within(*span))), None)
            for n, *span in placed
        ]
        wanted = list({own[0]: None for own in holding if own})
        readings = dict(zip(wanted, reader(wanted), strict=True))
        return [
            self._assessment(own[0], readings[own[0]], own[1]) if own else None for own in holding
        ]

    def _assessment(self, window: Window, reading: Reading, places: list[int]) -> Assessment:
        unit = _unit(window, reading, places, self.glossary)
        return Assessment(
            float(chance(unit.odds)),
            unit.odds >= self.least(window.language),
            window,
            reading,
            unit,
        )

    def explain(self, window: Window, reading: Reading, unit: Unit) -> Metaphor:
        start, end = window.span(unit.first, unit.after)
        key = unit.match.key if unit.match else ""
        judged = self._experience.by_word.get(key, ())
        stages = self._experience.stages(key) if judged else {}
        meaning = self._interpret(
            window, reading, range(unit.first, unit.after), unit.match, stages
        )
        if judged:
            count = sum(each.metaphorical for each in judged)
            meaning.why.append(f"{count} of its {len(judged)} judged uses are metaphorical.")
        score = round(0.5 + math.tanh(unit.odds / 2) / 2, 3)
        return {"start": start, "end": end, "text": window.text[start:end], "score": score} | vars(
            meaning
        )

    def at(self, quote: Quote, assessment: Assessment) -> Metaphor:
        """The explanation of a span, whatever its score."""
        text, start, end = quote
        return self.explain(*assessment[2:]) | {"start": start, "end": end, "text": text[start:end]}

    def __call__(self, lines: Sequence[str], options: Options = _USUAL) -> list[list[Metaphor]]:
        protected = None if options.pretokenized else glossaries.protected(self.glossary)
        cut = windows(lines, protected, whole=options.pretokenized)
        least = {language: self.least(language, options) for language in {w.language for w in cut}}
        found: list[list[Metaphor]] = [[] for _ in lines]
        for window, reading in zip(cut, self.read(cut), strict=True):
            found[window.line] += self._metaphors(window, reading, least[window.language], options)
        if self._experience.by_word:
            found = list(map(self._with_precedents, lines, found))
        return [
            sorted(own, key=lambda metaphor: (metaphor["start"], -metaphor["end"])) for own in found
        ]

    def _metaphors(
        self, window: Window, reading: Reading, least: float, options: Options
    ) -> Iterator[Metaphor]:
        if options.all_words:
            own = list(units.single_words(window, reading, least))
        else:
            own = units.expressions(window, reading, least, self.glossary)
        found = [self.explain(window, reading, unit) for unit in own]
        for comparison in _comparisons(window, reading):
            found = self._with_comparison(window, reading, found, comparison, least, options)
        return iter(found)

    def _with_comparison(
        self,
        window: Window,
        reading: Reading,
        found: list[Metaphor],
        comparison: comparisons.Comparison,
        least: float,
        options: Options,
    ) -> list[Metaphor]:
        """The vehicle takes the place of the words inside it, unless each word is to be
        reported."""
        text, vehicle = window.text, comparison.vehicle
        inside = [m for m in found if m["start"] < vehicle.end and m["end"] > vehicle.start]
        said = {
            "tenor": text[comparison.tenor.start : comparison.tenor.end]
            if comparison.tenor
            else None,
            "marker": "…".join(text[start:end] for start, end in comparison.marker) or None,
            "ground": text[slice(*comparison.ground)] if comparison.ground else None,
        }
        places = window.within(vehicle.start, vehicle.end)
        head = max(places, key=lambda at: reading.odds[at])
        covered = any(
            m["start"] <= vehicle.start and m["end"] >= vehicle.end and m["entry"] for m in inside
        )
        if options.all_words or (covered and vehicle.role == "vehicle" and not comparison.marker):
            for metaphor in inside:
                metaphor |= said
            return found
        odds = 0.75 * _log_odds(min(vehicle.score, 0.99)) + 0.25 * float(reading.odds[head])
        if not inside and odds < least:
            return found
        main = (
            max(inside, key=lambda m: (bool(m["entry"]), m["score"]))
            if inside
            else self.explain(window, reading, _unit(window, reading, [head], self.glossary))
        )
        start, end = window.span(places[0], places[-1] + 1) if options.pretokenized else vehicle[:2]
        if covered:
            start, end = main["start"], main["end"]
        score = max(main["score"], round(float(chance(odds)), 3))
        whole = main | {"start": start, "end": end, "text": text[start:end], "score": score} | said
        if said["tenor"] and said["marker"]:
            whole["why"] = [
                f"“{said['tenor']}” is compared to it, with “{said['marker']}”.",
                *main["why"],
            ]
        return [*(m for m in found if m not in inside), whole]

    def _with_precedents(self, line: str, found: list[Metaphor]) -> list[Metaphor]:
        """Where people have judged this very sentence, their word is final."""
        for start, end, precedent in self._experience.precedents(line):
            found = [m for m in found if m["start"] >= end or m["end"] <= start]
            if precedent.metaphorical and (assessed := self.assess([(line, start, end)])[0]):
                own = self.at((line, start, end), assessed)
                own |= {"score": 1.0, "why": [f"Judged metaphorical by {precedent.coders}."]}
                own |= {
                    "stages": precedent.stages or own["stages"],
                    "target": next(iter(precedent.targets), own["target"]),
                }
                if precedent.sources and not set(precedent.sources) & set(own["source_path"][:1]):
                    path = self.glossary.path(precedent.sources[0])
                    own |= {"source": path[0], "source_path": path, "mapping": None}
                found.append(own)
        return found


def _unit(window: Window, reading: Reading, places: list[int], glossary: Glossary) -> Unit:
    match: Match | None = next(
        (m for m in reading.matches if m.first <= places[-1] and m.after > places[0]), None
    )
    return Unit(places[0], places[-1] + 1, units.odds_of(window, reading, places, glossary), match)


def _comparisons(window: Window, reading: Reading) -> Iterator[comparisons.Comparison]:
    if not (spans := comparisons.spans(reading.roles)):
        return
    offsets, (first, last) = window.units(), window.span(0, len(window.words))
    by_word = window.language == "en"
    placed = [
        span._replace(
            start=offsets[span.start] - first,
            end=offsets[span.end - 1] + (len(window.words[span.end - 1]) if by_word else 1) - first,
        )
        for span in spans
    ]
    text = fold(window.text[first:last].encode(errors="replace").decode())
    for found in comparisons.comparisons(text, placed, window.language):
        yield found.moved(first)
