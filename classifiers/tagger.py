"""The English part-of-speech tagger: a small CRF over Universal tags."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import pycrfsuite

MODEL = Path(__file__).parent / "models" / "english-tagger.crfsuite"


def _features(words: Sequence[str]) -> list[list[str]]:
    # A protected phrase is one token, and is tagged as its first word.
    lower = ["<s>", "<s>", *(w.lower().replace("’", "'").split()[0] for w in words), "</s>", "</s>"]
    rows = []
    for at, word in enumerate(words, 2):
        own, before, after = lower[at], lower[at - 1], lower[at + 1]
        shape = "X" if word.isupper() else "Xx" if word[0].isupper() else "x" * word.isalpha()
        rows.append(
            [
                f"w={own}",
                f"shape={shape},{at == 2},{word[0].isdigit()},{'-' in word}",
                *(f"suffix={own[-n:]}" for n in (1, 2, 3, 4) if len(own) > n),
                *(f"prefix={own[:n]}" for n in (2, 3) if len(own) > n),
                *(f"w{step:+}={lower[at + step]}" for step in (-2, -1, 1, 2)),
                f"suffix-1={before[-3:]}",
                f"suffix+1={after[-3:]}",
                f"pair-={before} {own}",
                f"pair+={own} {after}",
            ]
        )
    return rows


@cache
def _model() -> bytes:
    # CRFsuite reads these bytes in place, and cannot itself open a non-ASCII path on Windows.
    return MODEL.read_bytes()


def tag_english(words: Sequence[str]) -> list[str]:
    tagger = pycrfsuite.Tagger()  # one keeps state, so threads must not share it
    tagger.open_inmemory(_model())
    return list(tagger.tag(_features(words)))


def train_english(sentences: Iterable[tuple[Sequence[str], Sequence[str]]], path: Path) -> None:
    trainer = pycrfsuite.Trainer(
        params={"c1": 0.08, "c2": 0.01, "max_iterations": 120}, verbose=False
    )
    for words, tags in sentences:
        trainer.append(_features(words), tags)
    trainer.train(str(path))
