"""CSV that a spreadsheet program will open."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _as_text(value: object) -> object:
    """An apostrophe keeps a text such as `=_=` or `+1` from being run as a formula."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA) else value


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    csv.writer(file).writerows(map(_as_text, row) for row in chain([columns], rows))


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """With the byte-order mark that Excel needs."""
    write_csv(file := io.StringIO(), columns, rows)
    return file.getvalue().encode("utf-8-sig")
