"""Which words of a sentence are judged together, and which are reported at all."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from classifiers.detection.glossary import Glossary, Match
from classifiers.detection.reading import Reading
from kgbuilder.detecting.windows import Window
from kgbuilder.text.script import fold, has_han
from kgbuilder.text.search import PARTICLES
from kgbuilder.text.wordlists import wordlist


class Unit(NamedTuple):
    first: int
    after: int
    odds: float
    match: Match | None


@cache
def _function_words() -> frozenset[str]:
    return frozenset(map(fold, wordlist("function-words")))


@lru_cache(maxsize=200_000)
def is_word(key: str, language: str) -> bool:
    return has_han(key) if language == "zh" else any("a" <= c <= "z" for c in key)


@lru_cache(maxsize=200_000)
def is_content(key: str, language: str) -> bool:
    return is_word(key, language) and key not in _function_words()


def odds_of(window: Window, reading: Reading, places: Sequence[int], glossary: Glossary) -> float:
    """A phrase is as metaphorical as its content words are on average.

    In a short clash such as 老公出軌, a network may lay part of the blame on the topic's word.
    That word is never reported, and its part goes to the entry beside it.
    """
    keys, odds = window.keys, reading.odds
    content = [at for at in places if is_content(keys[at], window.language)] or list(places)
    own = float(odds[content[0]] if len(content) == 1 else odds[content].mean())
    before = places[0] - 1
    if (
        before >= 0
        and keys[before] in glossary.topics
        and any(m.first == places[0] for m in reading.matches)
    ):
        # The odds that either of the two is metaphorical.
        return float(np.logaddexp(np.logaddexp(own, odds[before]), own + odds[before]))
    return own


def single_words(window: Window, reading: Reading, least: float) -> Iterator[Unit]:
    """Every word on its own, function words too, as the benchmarks mark them."""
    for at in (reading.odds >= least).nonzero()[0].tolist():
        if any(map(str.isalnum, window.keys[at])):
            match = next((m for m in reading.matches if m.first <= at < m.after), None)
            yield Unit(at, at + 1, float(reading.odds[at]), match)


def expressions(window: Window, reading: Reading, least: float, glossary: Glossary) -> list[Unit]:
    """Content words, with an entry of several words or a verb and its particle as one."""
    keys, language, taken = window.keys, window.language, set[int]()
    found = []
    for match in reading.matches:
        places = range(match.first, match.after)
        alone = len(places) == 1 and not is_content(keys[match.first], language)
        if (
            alone
            and not glossary.senses[match.key][0].stated
            and not _ends_clause(window, match.after)
        ):
            continue  # "over" in "it's over", but not in "over the years"
        if (
            odds := odds_of(window, reading, places, glossary)
        ) >= least and match.first not in taken:
            unit = _with_particle(
                window, reading, Unit(match.first, match.after, odds, match), least
            )
            taken.update(range(unit.first, unit.after))
            found.append(unit)
    for at in (reading.odds >= least).nonzero()[0].tolist():
        if at not in taken and is_content(keys[at], language) and keys[at] not in glossary.topics:
            unit = _with_particle(
                window, reading, Unit(at, at + 1, float(reading.odds[at]), None), least
            )
            taken.update(range(at, unit.after))
            found = [*(own for own in found if not at < own.first < unit.after), unit]
    return found


def _ends_clause(window: Window, after: int) -> bool:
    following = "".join(window.keys[after : after + 1])
    return (
        window.language == "zh" or not following.isalnum() or following in ("between", "now", "and")
    )


def _with_particle(window: Window, reading: Reading, unit: Unit, least: float) -> Unit:
    after = unit.after
    if after - unit.first > 1 or after == len(window.keys) or window.keys[after] not in PARTICLES:
        return unit
    listed = any(match.first == after and match.after > after + 1 for match in reading.matches)
    return unit if listed or reading.odds[after] < least - 2 else unit._replace(after=after + 1)
