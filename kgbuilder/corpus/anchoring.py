"""Finds a quoted use again by the words around it, whatever became of offsets and punctuation."""

import re
from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from kgbuilder.corpus.concordance import Use, concordance, part_number
from kgbuilder.corpus.index import Corpus
from kgbuilder.text.script import fold
from kgbuilder.text.segment import starts_of

_CONTEXT = 30
"""Letters on each side that are compared."""
_NOT_LETTERS = re.compile(r"[^\w\n\x01]|_")


def _contexts(sides: list[tuple[str, str]]) -> list[str]:
    joined = "\n".join(f"{left}\x01{right}".replace("\n", " ") for left, right in sides)
    pairs = (line.partition("\x01") for line in _NOT_LETTERS.sub("", fold(joined)).split("\n"))
    return [f"{left[-_CONTEXT:]}\x01{right[:_CONTEXT]}" for left, _, right in pairs]


def locate(corpus: Corpus, key: str, quotes: list[tuple[str, str, str]]) -> list[Use | None]:
    """Each quote is the text before the word, the text after it, and its document if known.

    A quote that fits several places is found only if its document tells them apart.
    """
    places, sides = [], []
    for use in concordance(corpus, key, {}, 0)[1]:
        sides.append(use.sides(4 * _CONTEXT))
        places.append(Use("", use.start, use.end, use.document, use.part))
    contexts = _contexts(sides) if sides else []
    haystack, starts = "\n".join(contexts), starts_of(contexts).tolist()
    found: list[Use | None] = []
    for needle, (*_, name) in zip(_contexts([q[:2] for q in quotes]), quotes, strict=True):
        fits = [
            places[bisect_right(starts, match.start()) - 1]
            for match in re.finditer(re.escape(needle), haystack)
        ]
        if len(fits) > 1 and name:
            fits = [use for use in fits if name in (use.document, use.document.rpartition("#")[2])]
        found.append(fits[0] if len(fits) == 1 and len(needle) > 1 else None)
    return found


def _units(corpus: Corpus, document: str) -> Iterator[tuple[int, str]]:
    for shard in corpus.shards:
        for number in np.flatnonzero(pc.equal(shard.documents["name"], document).to_numpy()):
            for unit in np.flatnonzero(shard.units["document"] == number).tolist():
                yield int(shard.units["part"][unit]), shard.text(unit)


def unit_text(corpus: Corpus, document: str, unit: str) -> str | None:
    return dict(_units(corpus, document)).get(part_number(unit))  # type: ignore[arg-type]


def locate_span(corpus: Corpus, document: str, before: str, word: str, after: str) -> Use | None:
    """For characters that are no token: their one place in the document that was cited."""
    before = before.lstrip("…")
    needle = re.escape(before + word + after.rstrip("…"))
    found = [
        Use("", match.start() + len(before), match.start() + len(before + word), document, part)
        for part, text in _units(corpus, document)
        for match in re.finditer(needle, text.replace("\n", " "))
    ]
    return found[0] if len(found) == 1 else None
