"""Finds new words: what holds together in the corpus, and is in no dictionary."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from kgbuilder.corpus.index import Corpus, Subcorpus
from kgbuilder.corpus.stopwords import stopwords
from kgbuilder.text import chinese
from kgbuilder.text.arrays import Ints, join, tally
from kgbuilder.text.search import lexicon_keys
from kgbuilder.text.tokens import ADJACENT, column

_LONGEST = 5  # Chinese characters
Found = tuple[str, str, int, float]
"""A word's key, its spelling, its count and its cohesion."""


def _cohesion(together: int, first: int, second: int, total: int) -> float:
    """Normalised PMI: 1 if the two parts occur only together, and 0 if by chance."""
    return math.log(together * total / (first * second)) / max(math.log(total / together), 1e-9)


def _neighbours(part: Subcorpus, least: int) -> tuple[Ints, Ints]:
    """Pairs of words with nothing between them, neither a function word, and their counts."""
    stopped, found = stopwords(part, 0, (), ()), []
    for shard, ids in zip(part.shards, part.word_ids, strict=True):
        words = ids[shard.tokens.ids].astype(np.int64)
        fits = (shard.tokens.gaps[1:] == ADJACENT) & ~stopped[words[1:]] & ~stopped[words[:-1]]
        found.append(np.unique(words[:-1][fits] << 32 | words[1:][fits], return_counts=True))
    pairs, (counts,) = tally(*(join([each[n] for each in found]) for n in (0, 1)))
    return pairs[counts >= least], counts[counts >= least]


def _in_pieces(part: Subcorpus, least: int) -> Iterator[Found]:
    keys, forms = (part.words[name].to_pylist() for name in ("key", "form"))
    frequency, joint = column(part.words, "count").tolist(), " " * (part.language == "en")
    total = sum(frequency)
    for pair, count in zip(*(values.tolist() for values in _neighbours(part, least)), strict=True):
        a, b = divmod(pair, 2**32)
        cohesion = _cohesion(count, frequency[a], frequency[b], total)
        if a != b and (
            joint or (len(keys[a] + keys[b]) <= _LONGEST and min(len(keys[a]), len(keys[b])) == 1)
        ):
            yield keys[a] + joint + keys[b], forms[a] + joint + forms[b], count, cohesion


def _guessed(part: Subcorpus, least: int) -> Iterator[Found]:
    """Chinese words that the segmenter made up, by the weakest joint between their characters."""
    rows = part.words.filter(~stopwords(part, 0, (), ())).to_pylist()
    characters: Counter[str] = Counter()
    for key, count in zip(
        part.words["key"].to_pylist(), part.frequencies({}).tolist(), strict=True
    ):
        for character in key:
            characters[character] += count
    total = characters.total()
    for row in rows:
        key, count = row["key"], row["count"]
        if count >= least and 1 < len(key) <= _LONGEST:
            joints = (
                _cohesion(count, characters[a], characters[b], total) for a, b in pairwise(key)
            )
            yield key, row["form"], count, min(joints)


def new_words(corpus: Corpus, least: int) -> list[tuple[str, int, float]]:
    """Spelling, count and cohesion, the most cohesive first."""
    listed = set(lexicon_keys().values())
    found: dict[str, tuple[str, int, float]] = {}
    for language, part in corpus.languages.items():
        for key, form, count, cohesion in chain(
            _in_pieces(part, least), _guessed(part, least) if language == "zh" else ()
        ):
            if key not in listed and not chinese.is_known(key):
                found.setdefault(key, (form, count, cohesion))
    return sorted(found.values(), key=lambda row: (-row[2], row[0]))
