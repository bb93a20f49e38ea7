"""What readers produce: documents, and a tally of what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ontology.errors import MetaphorKGError, Problem

MAX_DOCUMENT = 20_000_000
SPLITS = ("file", "paragraph", "line")


class Unit(NamedTuple):
    """A post's body, or one comment on it."""

    text: str
    is_comment: bool = False
    lengths: tuple[int, ...] = ()
    """The lengths of its tokens and spaces, when the file brought a segmentation."""


@dataclass(frozen=True)
class Document:
    name: str
    units: list[Unit]
    metadata: dict[str, str] = field(default_factory=dict)
    has_source_id: bool = False
    """Whether `name` is a forum's own id, which tells two crawls of one post from two posts."""


@dataclass
class Source:
    """A file being read, with the options for reading it and what has been dropped from it."""

    path: Path
    name: str
    encoding: str | None = None
    text_column: str | None = None
    split: str = "file"
    dropped: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    def skip(self, row: int, cause: str, remedy: str = "") -> None:
        self.problems.append(Problem(f"Left out: {cause}", remedy, str(self.path), row))

    def too_long(self) -> MetaphorKGError:
        return MetaphorKGError(
            f"A document is longer than the limit of {MAX_DOCUMENT:,} characters.",
            "If the file holds many texts, add --split line or --split paragraph.",
            self.path,
        )
