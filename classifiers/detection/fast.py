"""The `fast` detector's network: a small two-way LSTM over words or characters, and the graph."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from classifiers.detection import runtime
from classifiers.detection.glossary import HINTS
from classifiers.examples import Sentence
from classifiers.vectors import Array, concreteness, vectors

MODELS = Path(__file__).parents[1] / "models"
UNKNOWN, EDGE, RESERVED = 1, 2, 3
SHAPES = 600
"""Buckets for an English word's ending and capitals, or a character's place in its word."""
_BATCH = 3000


class Vocabulary:
    """A piece is an English word or a Chinese character. It has three ids: its word, itself (in
    English, as it is inflected) and its shape."""

    def __init__(self, words: Sequence[str], pieces: Sequence[str], language: str) -> None:
        self.words, self.pieces, self.language = list(words), list(pieces), language
        self._words = {word: number for number, word in enumerate(words, RESERVED)}
        self._pieces = {piece: number for number, piece in enumerate(pieces, RESERVED)}
        self._type = lru_cache(maxsize=100_000)(self._describe)
        self._edge = np.array([[EDGE, EDGE, 0]], np.int64).tobytes(), bytes(4 * 97), 1

    def _describe(self, word: str, key: str) -> tuple[bytes, bytes, int]:
        """Bytes, because joining them is the quickest way to make a sentence's arrays."""
        if self.language == "zh":
            pieces = [(c, 1 + 5 * min(len(key), 5) + min(at, 4)) for at, c in enumerate(key)]
        else:
            shape = f"{word[0].isupper()}{word.lower()[-2:] if word.lower() != key else key[-3:]}"
            pieces = [
                (word.lower().replace("’", "'"), 1 + zlib.crc32(shape.encode()) % (SHAPES - 1))
            ]
        own = self._words.get(key, UNKNOWN)
        ids = np.array(
            [(own, self._pieces.get(p, UNKNOWN), shape) for p, shape in pieces], np.int64
        )
        meaning = np.append(vectors([key])[0], concreteness([key]) - 0.5).astype(np.float32)
        return ids.tobytes(), meaning.tobytes() * len(pieces), len(pieces)

    def __call__(self, sentence: Sentence, hints: Array) -> tuple[Array, ...]:
        """Ids, word vectors with concreteness, hints, and the word that each piece belongs to."""
        words = sentence.words if self.language == "en" else sentence.keys
        ids, meanings, sizes = zip(
            self._edge, *map(self._type, words, sentence.keys), self._edge, strict=True
        )
        owners = np.repeat(np.arange(-1, len(hints) + 1), sizes)
        owners[-1] = -1
        spread = np.zeros((len(owners), HINTS), np.float32)
        spread[1:-1] = hints[owners[1:-1]]
        return (
            np.frombuffer(b"".join(ids), np.int64).reshape(-1, 3),
            np.frombuffer(b"".join(meanings), np.float32).reshape(len(owners), -1),
            spread,
            owners,
        )


class Fast:
    def __init__(self, path: Path) -> None:
        self._session = runtime.session(path.read_bytes())
        self.about = json.loads(self._session.get_modelmeta().custom_metadata_map["about"])
        self._encode = Vocabulary(*(self.about[name] for name in ("words", "pieces", "language")))

    def __call__(
        self, sentences: Sequence[Sentence], hints: Sequence[Array]
    ) -> list[tuple[Array, Array]]:
        """Each sentence's logits by piece, and the pieces' words."""
        inputs = list(map(self._encode, sentences, hints))
        # With no padding, a sentence's answer cannot depend on what it is read with.
        alike = defaultdict(list)
        for row, own in enumerate(inputs):
            alike[len(own[-1])].append(row)
        groups = (
            rows[at : at + _BATCH // size]
            for size, rows in alike.items()
            for at in range(0, len(rows), _BATCH // size)
        )
        results = runtime.run(self._session, inputs, groups)
        return [(logits, own[-1][1:-1]) for logits, own in zip(results, inputs, strict=True)]


@cache
def shipped(language: str) -> Fast:
    return Fast(MODELS / f"fast-{language}.onnx")
