"""The public corpora as lessons. The splits that are scored are never read here."""

import json
import zlib
from dataclasses import replace
from pathlib import Path

from classifiers.detection.lessons import Lesson, from_dataset, role_rows
from kgbuilder.learning import sentences
from kgbuilder.learning.files import read_labelled
from kgbuilder.text.segment import segment

_CMRE_ROLES = {"本体": "tenor", "喻体": "vehicle", "喻体动作": "action"}


def held_out(name: str) -> bool:
    """One in twelve is kept from training, to choose thresholds and to calibrate."""
    return zlib.crc32(name.encode()) % 12 == 0


def labelled_words(data: Path, language: str) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons to learn from, and lessons held out: whole documents of VUA, sentences of PSUCMC."""
    files = {
        "en": ["en/vua18/VUA_seq_formatted_train.csv", "en/vua18/VUA_seq_formatted_val.csv"],
        "zh": ["zh/psucmc/PSUCMC_sequence_train.csv"],
    }
    parts: tuple[list[Lesson], list[Lesson]] = [], []
    for name in files[language]:
        for lesson in from_dataset(read_labelled(data / name)):
            sentence = lesson.sentence
            parts[held_out(sentence.document if language == "en" else sentence.text)].append(lesson)
    return parts


def cmre(path: Path) -> list[tuple[str, list[tuple[int, int, str]]]]:
    """Each text with its spans. A vehicle's parts and attributes are left out."""
    rows = []
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        pieces = ["", *record["sentences"][0][1:-1]]
        spans = [
            (len("".join(pieces[:first])), len("".join(pieces[: last + 1])), _CMRE_ROLES[kind])
            for (first, last), kind in record["spans_type"]
            if kind in _CMRE_ROLES
        ]
        rows.append(("".join(pieces), spans))
    return rows


def labelled_roles(data: Path) -> tuple[list[Lesson], list[Lesson]]:
    rows = cmre(data / "zh/cmre/train_data.jsonlines")
    texts = [text for text, _ in rows]
    words = [[token.text for token in tokens] for tokens in segment(texts, language="zh")]
    parts: tuple[list[Lesson], list[Lesson]] = [], []
    for sentence, (text, spans) in zip(sentences.from_tokens(words, texts), rows, strict=True):
        if len("".join(sentence.keys)) == len(text):
            lesson = replace(Lesson.blank(sentence), roles=role_rows(len(text), spans))
            parts[held_out(text)].append(lesson)
    return parts
