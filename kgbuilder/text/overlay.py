"""Lays seeds and other protected words over a base segmentation, longest first.

The result depends on the set of words alone, never on the order in which they arrived.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from ahocorasick_rs import AhoCorasick

from kgbuilder.text import chinese
from kgbuilder.text.arrays import Ints, Mask
from kgbuilder.text.script import fold, has_han, shadow
from kgbuilder.text.search import is_phrase, lexicon_keys, match_english, word_keys
from kgbuilder.text.tokens import Tokens
from ontology.lexicon.tables import senses

Match = tuple[int, int, str]
_VERBS = frozenset("挑扛背坐搭喷擦踩踏闯渡演")
_MAY_PRECEDE = chinese.FREE_CHARACTERS | {"", *_VERBS}
_MAY_FOLLOW = chinese.FREE_CHARACTERS | {"", *"上下里中前后旁边站"}


@dataclass(frozen=True)
class Protected:
    """Keys of the words to keep whole. An idiom gives way to any seed that it overlaps."""

    words: tuple[str, ...]
    idioms: tuple[str, ...]

    @classmethod
    def of(cls, words: Iterable[str], collocates: Iterable[str] = ()) -> "Protected":
        """A stated collocate that the dictionary lacks, such as 落在, is a word like an idiom."""
        keys = {key for key in word_keys(list(words)) if is_phrase(key) or _is_long_chinese(key)}
        fixed = (s for s in senses() if s.language == "zh" and {"idiom", "slang"} & set(s.kinds))
        idioms = {key for key in (lexicon_keys()[s.form] for s in fixed) if _is_long_chinese(key)}
        idioms |= {
            key
            for key in word_keys(list(collocates))
            if _is_long_chinese(key) and not chinese.is_known(key)
        }
        return cls(tuple(sorted(keys)), tuple(sorted(idioms - keys)))


def _is_long_chinese(key: str) -> bool:
    return len(key) > 1 and has_han(key)


def lay(text: str, cuts: Ints, language: str, protected: Protected) -> Tokens:
    """The tokens of a text."""
    if language == "zh":
        cuts, keys = recut(text, cuts, protected)
        return Tokens.from_cuts(text, cuts, language, keys)
    base, is_cut = Tokens.from_cuts(text, cuts, language), _marked(text, cuts)
    phrases = [key for key in protected.words if is_phrase(key)]
    keys = _keep_whole(text, is_cut, [list(_english_matches(base, phrases))])
    return Tokens.from_cuts(text, np.flatnonzero(is_cut[:-1]), language, keys) if keys else base


def recut(
    text: str,
    cuts: Ints,
    protected: Protected,
    given: Mask | None = None,
    folded: str | None = None,
) -> tuple[Ints, dict[int, str]]:
    """Where a Chinese text's tokens start once the words are laid over it, and their odd keys.

    `given` marks the characters whose segmentation came with the file.
    """
    is_cut, given = _marked(text, cuts), np.zeros(len(text), bool) if given is None else given
    idioms = protected.idioms + (tuple(chinese.idioms()) if given.any() else ())
    finder = _ChineseFinder(text, folded or fold(text), is_cut, given)
    keys = _keep_whole(
        text, is_cut, [list(finder.matches(own)) for own in (protected.words, idioms)]
    )
    return np.flatnonzero(is_cut[:-1]), keys


def _marked(text: str, cuts: Ints) -> Mask:
    is_cut = np.zeros(len(text) + 1, bool)
    is_cut[cuts] = is_cut[-1] = True
    return is_cut


def _keep_whole(text: str, is_cut: Mask, tiers: list[list[Match]]) -> dict[int, str]:
    """Moves the cuts. Returns, by offset, the keys that the tokens' own characters do not give."""
    taken = bytearray(len(text))
    keys = {}
    for matches in tiers:
        for start, end, key in sorted(matches, key=lambda m: (m[0] - m[1], m[0], -len(m[2]), m[2])):
            if 1 not in taken[start:end]:
                taken[start:end] = b"\1" * (end - start)
                is_cut[start + 1 : end] = False
                is_cut[start] = is_cut[end] = True
                if not key.isalnum() or not text[start:end].isalnum():
                    keys[start] = key
    return keys


def _english_matches(tokens: Tokens, phrases: list[str]) -> Iterator[Match]:
    for key in phrases:
        first, after = match_english(tokens, key)
        for start, end in zip(tokens.starts[first], tokens.ends(after - 1), strict=True):
            yield int(start), int(end), key


@lru_cache(maxsize=4)
def _automaton(keys: tuple[str, ...]) -> tuple[AhoCorasick, list[str]]:
    spellings = {key: key for key in keys if _is_long_chinese(key)}
    # A proverb of two halves is written with or without a pause: 投之以桃，報之以李.
    for key in [key for key in spellings if len(key) >= 6]:
        for at in range(3, len(key) - 2):
            spellings |= {f"{key[:at]}{pause}{key[at:]}": key for pause in "，, "}
    return AhoCorasick(list(spellings)), list(spellings.values())


class _ChineseFinder:
    def __init__(self, text: str, folded: str, is_cut: Mask, given: Mask) -> None:
        self._text, self._folded, self._is_cut, self._given = text, folded, is_cut, given

    def matches(self, words: tuple[str, ...]) -> Iterator[Match]:
        automaton, keys = _automaton(words)
        if not keys:
            return
        for number, start, end in automaton.find_matches_as_indexes(self._folded, overlapping=True):
            if (self._is_cut[start] and self._is_cut[end]) or self._may_recut(start, end):
                yield start, end, keys[number]

    def _may_recut(self, start: int, end: int) -> bool:
        """Whether characters that straddle token edges are the word, or only look like it."""
        left, right = self._token(start), self._token(end - 1)
        inside_one = left == right
        if end - start >= 4 and not inside_one:
            return True  # four characters do not line up by chance
        if self._given[start]:
            return False
        before, after = (
            shadow(outside) if chinese.is_known(shadow(self._text[first:last])) else ""
            for (first, last), outside in (
                (left, self._text[left[0] : start]),
                (right, self._text[end : right[1]]),
            )
        )
        # A guessed word may be cut. So may one known word, if what it loses can stand alone there:
        # 工具人 in 工具/人才/會 and 重擔 in 挑重擔, but not 試用 in 面試/用 or 火車 in 火車站.
        if before and after:
            return False
        if inside_one:
            return not after and (not before or before in _VERBS)
        return before in _MAY_PRECEDE and after in _MAY_FOLLOW

    def _token(self, offset: int) -> tuple[int, int]:
        start, end = offset, offset + 1
        while not self._is_cut[start]:
            start -= 1
        while not self._is_cut[end]:
            end += 1
        return start, end
