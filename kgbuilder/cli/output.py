"""What all commands share: the project option, output formats, and notes on standard error."""

import json
import os
import re
import shutil
import stat
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kgbuilder.spreadsheets import write_csv
from kgbuilder.startup import without_pandas

if TYPE_CHECKING:
    import pandas as pd

    from kgbuilder.project import Project


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


ProjectOption = Annotated[
    Path, typer.Option("-p", "--project", metavar="DIR", help="The project's folder.")
]
FormatOption = Annotated[Format, typer.Option("--format", "-f", case_sensitive=False)]
HERE = Path()
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(message: object) -> str:
    """Without the characters by which a text could steer the terminal."""
    return "\n".join(_CONTROLS.sub(" ", line) for line in str(message).split("\n"))


def note(message: object) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def footnote(message: str) -> None:
    note(textwrap.fill(message, min(shutil.get_terminal_size().columns, 100)))


def opened(path: Path, progress: Callable[[str], None] | None = None) -> "Project":
    from kgbuilder.project import Project

    return Project(path, progress)


@contextmanager
def working(path: Path, *, frames: bool = False) -> Iterator["Project"]:
    """A project whose progress shows as a spinner, if anyone is watching."""
    from rich.console import Console
    from rich.text import Text

    if not frames:
        without_pandas()
    with Console(stderr=True).status("Starting") as status:
        yield opened(path, lambda message: status.update(Text(message)))


def print_frame(frame: "pd.DataFrame", style: Format) -> None:
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    print_rows(list(frame.columns), rows, style)


def print_rows(
    columns: list[str], rows: Iterable[list[Any]], style: Format, right: Sequence[str] = ()
) -> None:
    """`right` names the text columns that a table aligns to the right. Other formats stream."""
    lines = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in rows)
    if style == Format.TABLE:
        _print_table(columns, list(rows), right)
    elif style == Format.CSV:
        _print_csv(columns, rows)
    elif style == Format.JSONL:
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        sys.stdout.write(f"[{next(lines, '')}")
        sys.stdout.writelines(f",\n {line}" for line in lines)
        sys.stdout.write("]\n")


def _print_csv(columns: list[str], rows: Iterable[list[Any]]) -> None:
    # Excel needs the byte-order mark to open a file, and a program down a pipe would trip on it.
    status = os.fstat(sys.stdout.fileno())
    if stat.S_ISREG(status.st_mode) and not status.st_size:
        sys.stdout.write("\ufeff")
    write_csv(sys.stdout, columns, rows)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _CONTROLS.sub(" ", str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)


def _print_table(columns: list[str], rows: list[list[Any]], right: Sequence[str]) -> None:
    """Nothing is cut short. One very long cell overflows, and does not widen its column."""
    cells = [[_shown(value) for value in row] for row in (columns, *rows)]
    sizes = [[_width(cell) for cell in row] for row in cells]
    widths = [
        max(size for size in (*column, 0) if size <= 110) for column in zip(*sizes, strict=True)
    ]
    numeric = [
        name in right or any(type(row[at]) in (int, float) for row in rows[:50])
        for at, name in enumerate(columns)
    ]
    for number, (row, own) in enumerate(zip(cells, sizes, strict=True)):
        padded = (
            " " * (width - size) + cell if to_right else cell + " " * (width - size)
            for cell, size, width, to_right in zip(row, own, widths, numeric, strict=True)
        )
        print("  ".join(padded).rstrip())
        if not number:
            print("  ".join("─" * width for width in widths))
