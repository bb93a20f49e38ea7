"""Words as a pretrained encoder's pieces, and batches of sentences of like length."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from classifiers.examples import Sentence
from classifiers.vectors import Array

_MOST_PIECES = 8
"""Of one word. Only such things as addresses and key mashing have more."""
_LONGEST = 510
HINT_SCALE = 4.0
"""Hints are few and sparse. Scaled up, they are learned as quickly as the encoder's states."""
_CLITICS = frozenset("n't 's 're 've 'll 'd 'm , . ! ? ; : ) %".split())


def batches(lengths: Sequence[int], size: int, order: Array | None = None) -> Iterator[list[int]]:
    """Row numbers, so that a batch padded to its longest row holds about `size` places."""
    batch, longest = list[int](), 0
    for row in (np.argsort(lengths, kind="stable") if order is None else order).tolist():
        if batch and (len(batch) + 1) * max(longest, lengths[row]) > size:
            yield batch
            batch, longest = [], 0
        batch.append(row)
        longest = max(longest, lengths[row])
    if batch:
        yield batch


def padded(rows: Sequence[Array], fill: int = 0) -> Array:
    shape = (len(rows), max(map(len, rows)), *rows[0].shape[1:])
    table = np.full(shape, fill, rows[0].dtype)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return table


class Pieces:
    """Chinese is read as Simplified characters, one piece each, so that both scripts read alike."""

    def __init__(self, folder: Path, language: str) -> None:
        from tokenizers import Tokenizer

        self.tokenizer, self.language = (
            Tokenizer.from_file(str(folder / "tokenizer.json")),
            language,
        )
        self.first, self.last = self.tokenizer.encode("").ids
        self.encode = lru_cache(maxsize=100_000)(self._encode)

    def _encode(self, text: str) -> list[int]:
        # No special token can be typed: its brackets are words of their own, or are dropped here.
        ids = self.tokenizer.encode(text.replace("<", "("), add_special_tokens=False).ids
        return ids[:_MOST_PIECES] or self.encode("_")

    def __call__(self, sentence: Sentence, hints: Array) -> tuple[Array, Array, Array]:
        """The pieces' ids, their hints, and the word that each belongs to, or -1."""
        if self.language == "zh":
            words = [[self.encode(c)[0] for c in key] for key in sentence.keys]
        else:
            forms = (word.replace("’", "'") for word in sentence.words)
            words = [self.encode(form if form in _CLITICS else f" {form}") for form in forms]
            if sum(map(len, words)) > _LONGEST:
                words = [word[: _LONGEST // len(words)] for word in words]
        ids = [self.first, *(piece for word in words for piece in word), self.last]
        owners = np.array([-1, *(at for at, word in enumerate(words) for _ in word), -1])
        return np.array(ids, np.int64), hints[owners] * (owners >= 0)[:, None], owners
