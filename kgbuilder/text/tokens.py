"""A text's words as arrays: what each is, where it stands, and where each word recurs.

Only words are kept. Punctuation and spaces leave their trace in `gap` and in the sentence table.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgbuilder.text import english
from kgbuilder.text.arrays import Ints, Mask, holder, run_starts
from kgbuilder.text.script import spelling_keys

# What stands between a word and the one before it.
ADJACENT, PAUSE, NEW_SENTENCE = 0, 1, 2
_WORD, _SPACE, _MARK, _CLOSER, _STOP, _LINE = range(6)
_KINDS = {
    _LINE: r"\n",
    _SPACE: r"^(?:[\s\p{Z}]+|[-‐])$",
    _STOP: r"^[.!?。！？｡]+$",
    _CLOSER: r"^[」』”’\"')）》】\]]+$",
    _MARK: r"^<[A-Z]+>$",
    _WORD: r"[\p{L}\p{N}]",
}
_LATIN = re.compile("[a-z]")


@dataclass(frozen=True)
class Tokens:
    types: pa.Table
    """`form`, `key` and `count` of each distinct token, sorted by key."""
    words: pa.Table
    """Each word's `type`, character `start` and `gap`; and `posting`, positions in type order."""
    sentences: pa.Table
    """Each sentence's `first` word, and its `start` and `end` in characters."""

    @classmethod
    def from_cuts(
        cls, text: str, cuts: Ints, language: str, phrase_keys: Mapping[int, str] | None = None
    ) -> "Tokens":
        """`cuts` are where tokens start; `phrase_keys` name the tokens at some of those offsets."""
        encoded = slices(text, cuts).dictionary_encode()
        kinds = _kinds(encoded.dictionary)[encoded.indices.to_numpy()]
        at = np.flatnonzero(kinds == _WORD)
        gap, sentences = _sentences(kinds, at, np.append(cuts, len(text)))
        table = _TypeTable(encoded.dictionary.to_pylist(), encoded.indices.to_numpy()[at], language)
        if language == "en":
            table.read_homographs(gap)
        for offset, key in (phrase_keys or {}).items():
            table.relabel(int(np.searchsorted(at, np.searchsorted(cuts, offset))), key)
        types, ids = table.finished()
        # One sort of packed integers is several times quicker than a stable argsort.
        packed = np.sort(ids.astype(np.uint64) << 32 | np.arange(len(ids), dtype=np.uint64))
        columns = {"type": ids, "start": cuts[at], "posting": packed & 0xFFFFFFFF}
        words = {name: column.astype(np.int32) for name, column in columns.items()}
        return cls(types, pa.table(words | {"gap": gap}), sentences)

    @cached_property
    def ids(self) -> Ints:
        return column(self.words, "type")

    @cached_property
    def starts(self) -> Ints:
        return column(self.words, "start")

    @cached_property
    def gaps(self) -> Ints:
        return column(self.words, "gap")

    @cached_property
    def _lengths(self) -> Ints:
        lengths: Ints = pc.utf8_length(self.types["form"]).to_numpy()
        return lengths

    @cached_property
    def _postings(self) -> tuple[Ints, Ints]:
        return column(self.words, "posting"), np.append(0, np.cumsum(column(self.types, "count")))

    @cached_property
    def _keys(self) -> pa.Array:
        return self.types["key"].combine_chunks()

    def ends(self, positions: Ints) -> Ints:
        ends: Ints = self.starts[positions] + self._lengths[self.ids[positions]]
        return ends

    def form(self, type_id: int) -> str:
        return str(self.types["form"][type_id].as_py())

    @cached_property
    def with_key(self) -> Callable[[str], range]:
        """The types that have a key. Phrases ask for the same few words thousands of times."""
        return lru_cache(maxsize=20_000)(partial(_with_key, self._keys))

    def positions(self, type_id: int) -> Ints:
        postings, offsets = self._postings
        return postings[offsets[type_id] : offsets[type_id + 1]]

    def sentence_spans(self, positions: Ints) -> tuple[Ints, Ints]:
        """Where the sentence of each word starts and ends, in characters."""
        numbers = holder(column(self.sentences, "first"), positions)
        return column(self.sentences, "start")[numbers], column(self.sentences, "end")[numbers]


def _with_key(keys: pa.Array, key: str) -> range:
    first = bisect_left(keys, key, key=pa.StringScalar.as_py)
    if first == len(keys) or keys[first].as_py() != key:
        return range(0)
    return range(first, bisect_right(keys, key, first, key=pa.StringScalar.as_py))


def column(table: pa.Table, name: str) -> Ints:
    values: Ints = table[name].to_numpy()
    return values


def slices(text: str, cuts: Ints) -> pa.Array:
    """The pieces of a text between cuts, as views into its one buffer."""
    data = text.encode()
    characters = np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)
    offsets = np.append(characters[cuts], len(data)).astype(np.int32)
    return pa.StringArray.from_buffers(len(cuts), pa.py_buffer(offsets), pa.py_buffer(data))


def _kinds(forms: pa.Array) -> Ints:
    matches = [
        pc.match_substring_regex(forms, pattern).to_numpy(zero_copy_only=False)
        for pattern in _KINDS.values()
    ]
    return np.select(matches, list(_KINDS), _MARK).astype(np.uint8)


def _sentences(kinds: Ints, at: Ints, offsets: Ints) -> tuple[Ints, pa.Table]:
    """Sentences end at a line break, or after a full stop and the closing marks that follow it."""
    stop, closer = kinds == _STOP, kinds == _CLOSER
    last_other = np.maximum.accumulate(np.where(closer, 0, np.arange(len(kinds), dtype=np.int32)))
    ending: Mask = stop[last_other]
    ending[:-1] &= ~(stop | closer)[1:]
    ending |= kinds == _LINE
    number = (np.cumsum(ending, dtype=np.int32) - ending)[at]
    pauses = np.cumsum(kinds > _SPACE, dtype=np.int32)[at]
    gap = np.where(run_starts(number), NEW_SENTENCE, run_starts(pauses)).astype(np.uint8)
    first = np.flatnonzero(gap == NEW_SENTENCE)
    edges = np.concatenate([[0], np.flatnonzero(ending) + 1, [len(kinds)]])
    begin, end = edges[number[first]], edges[number[first] + 1]
    solid = np.flatnonzero((kinds != _SPACE) & (kinds != _LINE))
    columns = {
        "first": first,
        "start": offsets[solid[np.searchsorted(solid, begin)]],
        "end": offsets[solid[np.searchsorted(solid, end) - 1] + 1],
    }
    return gap, pa.table({name: values.astype(np.int32) for name, values in columns.items()})


class _TypeTable:
    """The distinct (form, key) pairs of a text, while some tokens are still changing their key."""

    def __init__(self, forms: list[str], ids: Ints, language: str) -> None:
        self.forms, self.ids = forms, ids
        self.spellings = spelling_keys(forms)
        self.keys = [
            english.lemma(key) if language == "en" and _LATIN.match(key) else key
            for key in self.spellings
        ]
        self._added: dict[tuple[str, str], int] = {}

    def relabel(self, position: int, key: str) -> None:
        old = self.ids[position]
        if (pair := (self.forms[old], key)) not in self._added:
            self._added[pair] = len(self.forms)
            self.forms.append(self.forms[old])
            self.spellings.append(self.spellings[old])
            self.keys.append(key)
        self.ids[position] = self._added[pair]

    def read_homographs(self, gap: Ints) -> None:
        ambiguous = np.array([spelling in english.HOMOGRAPHS for spelling in self.spellings], bool)
        for position in np.flatnonzero(ambiguous[self.ids] & (gap == ADJACENT)).tolist():
            cues, key = english.HOMOGRAPHS[self.spellings[self.ids[position]]]
            if self.spellings[self.ids[position - 1]] in cues:
                self.relabel(position, key)

    def finished(self) -> tuple[pa.Table, Ints]:
        counts = np.bincount(self.ids, minlength=len(self.forms))
        text = {"form": self.forms, "key": self.keys}
        table = pa.table({k: pa.array(v, pa.string()) for k, v in text.items()} | {"count": counts})
        order = pc.sort_indices(table, [("key", "ascending"), ("form", "ascending")]).to_numpy()
        order = order[counts[order] > 0]
        renumbered = np.zeros(len(counts), np.int32)
        renumbered[order] = np.arange(len(order))
        return table.take(order), renumbered[self.ids]
