"""Model-labelled sentences: real forum passages by their offsets, and model-written ones."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from detectors.passages import FORUMS, passages

from classifiers.detection.lessons import Lesson, role_rows
from classifiers.detection.outputs import SOURCE, SOURCES, STAGE, STAGES, TARGET, TARGETS
from kgbuilder.detecting import glossaries
from kgbuilder.detecting.windows import Window, windows
from kgbuilder.practice.questions import FOLDER as PRACTICE
from ontology.tables import read_table

FOLDER = Path(__file__).parent / "labels"
_STAGES = dict(zip("-ABCDE", STAGES, strict=True))
_MARKED = re.compile(r"\[([^\[\]]+)\]|\{([^{}]+)\}")
_MAY_COMPARE = re.compile(r"\b(like|as|is|was|are|were)\b")


class Label(NamedTuple):
    start: int
    end: int
    verdict: str
    """`metaphorical`, `literal`, `doubtful`, or `tenor`."""
    source: str = ""
    target: str = ""


@dataclass(frozen=True)
class Labelled:
    kind: str
    """`forum`, `written` or `comparisons`."""
    text: str
    stages: tuple[str, ...]
    """None, one, or the two ends of a transition."""
    labels: tuple[Label, ...]
    group: str
    """Its post, or its word."""

    @property
    def development(self) -> bool:
        return is_development(self.group)


def is_development(group: str) -> bool:
    """One post or word in seven is kept from training."""
    return zlib.crc32(group.encode()) % 7 == 0


def _stages(cell: str) -> tuple[str, ...]:
    return tuple(_STAGES[code] for code in cell.split(">") if code != "-")


def forum(data: Path, language: str) -> Iterator[Labelled]:
    found = {(*p[:3], p.checksum): p.text for p in passages(data / FORUMS[language], language)}
    for row in read_table(FOLDER / f"forum-{language}.tsv"):
        text = found[row["document"], int(row["unit"]), int(row["start"]), row["checksum"]]
        cells = (cell.split(":") for cell in row["labels"].split())
        labels = tuple(Label(int(start), int(end), *rest) for start, end, *rest in cells)
        yield Labelled("forum", text, _stages(row["stage"]), labels, row["document"])


def written(language: str, kind: str) -> Iterator[Labelled]:
    for row in read_table(
        PRACTICE / f"sentences-{language}.tsv"
        if kind == "written"
        else FOLDER / f"{kind}-{language}.tsv"
    ):
        labels = []
        for number, marked in enumerate(_MARKED.finditer(row["text"])):
            span = marked.start() - 2 * number, marked.end() - 2 * number - 2
            said = (row["verdict"], row["source"], row["target"]) if marked[1] else ("tenor",)
            labels.append(Label(*span, *said))
        text = _MARKED.sub(r"\1\2", row["text"])
        yield Labelled(kind, text, _stages(row["stage"]), tuple(labels), row["word"] or text)


def everything(data: Path, language: str) -> list[Labelled]:
    return [
        *forum(data, language),
        *written(language, "written"),
        *written(language, "comparisons"),
    ]


def as_lessons(items: Sequence[Labelled], language: str) -> list[Lesson]:
    cut = windows(
        [item.text for item in items], glossaries.protected(glossaries.bundled()), whole=True
    )
    return [_lesson(items[window.line], window) for window in cut if window.language == language]


def _lesson(item: Labelled, window: Window) -> Lesson:
    lesson, stages = Lesson.blank(window), np.zeros(len(STAGES))
    ends = [STAGES.index(stage) for stage in item.stages] or [0]
    stages[ends] = [0.4, 0.6] if len(ends) == 2 else 1
    lesson.wanted[:, STAGE] = stages / len(window.words)
    for label in item.labels:
        if (places := window.within(label.start, label.end)) and label.verdict in (
            "metaphorical",
            "literal",
        ):
            # The passages were drawn by word, which leaves literal uses far rarer than in the
            # corpus.
            weight = (
                {"metaphorical": 1, "literal": 3}[label.verdict] if item.kind == "forum" else 1.5
            )
            lesson.judge(places, label.verdict == "metaphorical", weight / len(places) ** 0.5)
            lesson.wanted[places, STAGE] = stages / len(places)
            for columns, names, name in (
                (SOURCE, SOURCES, label.source),
                (TARGET, TARGETS, label.target),
            ):
                if name:
                    lesson.wanted[places, columns.start + names.index(name)] = 1 / len(places)
    figurative = [label for label in item.labels if label.verdict in ("metaphorical", "tenor")]
    plain = window.language == "en" and not figurative and _MAY_COMPARE.search(item.text)
    if item.kind == "comparisons" or plain:
        roles = [(label, label.verdict.replace("metaphorical", "vehicle")) for label in figurative]
        units = window.units()
        inside = [
            ([n for n, at in enumerate(units) if label.start <= at < label.end], role)
            for label, role in roles
        ]
        spans = [(places[0], places[-1] + 1, role) for places, role in inside if places]
        return replace(lesson, roles=role_rows(len(units), spans))
    return lesson
