"""Lines of any length and script, cut into the stretches of words that a network reads at once."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from classifiers.examples import Sentence
from kgbuilder.text import chinese, english
from kgbuilder.text.overlay import Protected, recut
from kgbuilder.text.script import HAN, fold, has_han

_ENGLISH_RUN = re.compile(
    rf"(?<![A-Za-z'’-])[A-Za-z'’-]++(?:[^\w\n{HAN}]{{1,3}}[A-Za-z][A-Za-z'’-]*+){{2,}}[.!?]*"
)
_STOPS = frozenset(".!?。")
_PAUSES = frozenset(",;:、")
_CLOSERS = frozenset("\"'”’」』)》】]")
_LONGEST_KEY = 12
"""Characters of one Chinese token that a network reads. Only addresses and the like have more."""
_SIZES = {"zh": (4, 160), "en": (3, 120)}
"""Characters or words: the fewest after which a full stop ends a window, and the most in one.
Read together, a literal sentence and a figurative one would colour each other."""


@dataclass(frozen=True, eq=False)
class Window(Sentence):
    """`text` is the whole line, and `starts` are the words' offsets in it."""

    starts: tuple[int, ...] = ()
    line: int = 0
    language: str = "en"

    def span(self, first: int, after: int) -> tuple[int, int]:
        return self.starts[first], self.starts[after - 1] + len(self.words[after - 1])

    def within(self, start: int, end: int) -> list[int]:
        """The places of the words that overlap a span of the line."""
        pairs = enumerate(zip(self.starts, self.words, strict=True))
        return [at for at, (own, word) in pairs if own < end and own + len(word) > start]

    def units(self) -> Sequence[int]:
        """The offsets of what takes a role: English words, or Chinese characters."""
        if self.language == "en":
            return self.starts
        pairs = zip(self.starts, self.keys, strict=True)
        return [at for start, key in pairs for at in range(start, start + len(key))]


def _stretches(line: str) -> Iterator[tuple[int, int, str]]:
    """Three English words in a row are read as English, even inside a Chinese line."""
    if line.isascii() or not has_han(line):
        yield 0, len(line), "en"
        return
    edges = [0, *(at for run in _ENGLISH_RUN.finditer(line) for at in run.span()), len(line)]
    for start, end in pairwise(edges):
        if start < end:
            yield start, end, "zh" if has_han(line[start:end]) else "en"


@lru_cache(maxsize=200_000)
def _chinese_key(folded: str) -> str:
    plain = unicodedata.normalize("NFKC", folded)
    return (plain if len(plain) == len(folded) else folded)[:_LONGEST_KEY]


@lru_cache(maxsize=200_000)
def _english_key(form: str) -> str:
    return english.lemma(unicodedata.normalize("NFKC", form.lower().replace("’", "'")))


def _spans(text: str, language: str, protected: Protected | None) -> tuple[list[int], list[int]]:
    """Where tokens start and end. With nothing to protect, the text came with its own spaces."""
    if protected is None:
        spans = [match.span() for match in re.finditer(r"\S+", text)]
        return [start for start, _ in spans], [end for _, end in spans]
    cuts = english.cut(text) if language == "en" else recut(text, chinese.cut(text), protected)[0]
    edges = [*cuts.tolist(), len(text)]
    solid = [(start, end) for start, end in pairwise(edges) if not text[start].isspace()]
    return [start for start, _ in solid], [end for _, end in solid]


def _cuts(keys: Sequence[str], language: str, *, whole: bool) -> Iterator[int]:
    """After a sentence if possible, or else after a pause. `whole`: only where it is too long."""
    fewest, most = _SIZES[language]
    sizes = list(map(len, keys)) if language == "zh" else [1] * len(keys)
    if sum(sizes) > (most if whole else fewest + 2):
        start = size = pause = 0
        for at, key in enumerate(keys):
            size += sizes[at]
            if size > most:
                start = pause if pause > start else at
                size = sum(sizes[start : at + 1])
                yield start
            if key[0] in _STOPS or key in _PAUSES or key in _CLOSERS:
                pause, following = at + 1, keys[at + 1] if at + 3 < len(keys) else "."
                ended = key[0] in _STOPS or (key in _CLOSERS and keys[at - 1][0] in _STOPS)
                if ended and not whole and size >= fewest and following[0] not in _STOPS | _CLOSERS:
                    start, size = pause, 0
                    yield start
    yield len(keys)


def windows(
    lines: Sequence[str], protected: Protected | None, *, whole: bool = False
) -> list[Window]:
    """Every token is in exactly one. `protected` is None for lines that are already tokenised."""
    stretches = [(number, *each) for number, line in enumerate(lines) for each in _stretches(line)]
    found = []
    for language in {stretch[3] for stretch in stretches}:
        own = [stretch for stretch in stretches if stretch[3] == language]
        # Neither OpenCC nor Arrow takes half a surrogate pair.
        text = "\n".join(lines[number][start:end] for number, start, end, _ in own) + "\n"
        text = text.encode(errors="replace").decode().replace("\0", " ")
        starts, ends = _spans(text, language, protected)
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        if language == "zh":
            folded = fold(text)
            keys = [
                _chinese_key(folded[start:end]) for start, end in zip(starts, ends, strict=True)
            ]
        else:
            keys = list(map(_english_key, words))
        offsets = np.cumsum([0, *(end - start + 1 for _, start, end, _ in own)])
        firsts = np.searchsorted(starts, offsets).tolist()
        for (number, start, _, _), offset, (a, b) in zip(
            own, offsets.tolist(), pairwise(firsts), strict=False
        ):
            for first, after in pairwise([0, *_cuts(keys[a:b], language, whole=whole)]):
                if (part := slice(a + first, a + after)).start < part.stop:
                    places = tuple(at + start - offset for at in starts[part])
                    found.append(
                        Window(
                            tuple(words[part]),
                            tuple(keys[part]),
                            (),
                            "",
                            lines[number],
                            places,
                            number,
                            language,
                        )
                    )
    return sorted(found, key=lambda window: (window.line, window.starts[0]))
