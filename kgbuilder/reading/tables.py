"""Rows of CSV files and workbooks, and the header among them, as people really save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from kgbuilder.reading.documents import MAX_DOCUMENT
from kgbuilder.reading.files import check_archive, open_text, records_of
from kgbuilder.text.script import fold
from ontology.errors import MetaphorKGError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_HEADER_WITHIN = 30  # rows

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells."""
HeaderScore = Callable[[list[str]], int]
"""How much a row looks like the header: 0 for not at all."""


@dataclass(frozen=True)
class Table:
    sheet: str
    """The worksheet's name, when its workbook has several."""
    header: list[str] | None
    rows: Iterator[Row]
    """The rows that are not blank: those below the header, or all if there is none."""
    above: list[Row]
    """Those above the header, such as a title."""
    delimiter: str = ""


def name_key(name: str) -> str:
    """A name without its case, spacing, punctuation or Traditional/Simplified difference."""
    return "".join(filter(str.isalnum, fold(unicodedata.normalize("NFKC", name))))


def read_tables(
    path: Path, score: HeaderScore, encoding: str | None = None, *, hidden: bool = False
) -> Iterator[Table]:
    """`hidden` includes the worksheets that are hidden."""
    if path.suffix.lower() in WORKBOOKS:
        yield from _worksheets(path, score, hidden)
        return
    csv.field_size_limit(MAX_DOCUMENT)
    with open_text(path, encoding) as file:
        sample, lines = file.read(2**16), records_of(file, path)
        sample += next(lines, "")
        dialect = _dialect(sample[: 2**20], score, path.suffix.lower())
        rows = _csv_rows(chain(io.StringIO(sample), lines), dialect, path)
        yield Table("", *_split_header(rows, score), dialect["delimiter"])


def _dialect(sample: str, score: HeaderScore, suffix: str) -> dict[str, Any]:
    """The delimiter under which a header appears."""

    def fitness(delimiter: str) -> tuple[int, int]:
        rows = list(islice(csv.reader(io.StringIO(sample), delimiter=delimiter), _HEADER_WITHIN))
        return max(((best, len(row)) for row in rows if (best := score(row))), default=(0, 0))

    delimiter = max("\t,;|" if suffix == ".tsv" else ",\t;|", key=fitness)
    # Programs write tab-separated text without quoting, and Excel with it.
    quoted = re.findall(r'(?:^|\t)"((?:[^"]|"")*+)"(.?)', sample, re.MULTILINE)
    plain = delimiter == "\t" and (not quoted or any(after.strip() for _, after in quoted))
    if plain and '"' in sample:
        return {"delimiter": delimiter, "quoting": csv.QUOTE_NONE}
    return {"delimiter": delimiter, "skipinitialspace": True, "strict": True}


def _csv_rows(lines: Iterable[str], dialect: dict[str, Any], path: Path) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, **dialect), 1):
            yield number, cells
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"A cell is longer than the limit of {MAX_DOCUMENT:,} characters."
        else:
            cause = "A cell opens a quotation mark and does not close it at its end."
        remedy = "Mend the row, or save the file again from a spreadsheet program."
        raise MetaphorKGError(cause, remedy, path, number + 1) from error


def _split_header(
    rows: Iterator[Row], score: HeaderScore
) -> tuple[list[str] | None, Iterator[Row], list[Row]]:
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in rows)
    filled = (row for row in stripped if any(row[1]))
    first = list(islice(filled, _HEADER_WITHIN))
    scores = [score(cells) for _, cells in first]
    if not any(scores):
        return None, chain(first, filled), []
    at = scores.index(max(scores))
    header = first[at][1]
    # Files that were pasted together repeat it.
    return header, (row for row in chain(first[at + 1 :], filled) if row[1] != header), first[:at]


def _worksheets(path: Path, score: HeaderScore, hidden: bool) -> Iterator[Table]:
    if path.suffix.lower() != ".xls":
        check_archive(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            shown = [
                s.name
                for s in book.sheets_metadata
                if hidden or s.visible == SheetVisibleEnum.Visible
            ]
            merged = path.suffix.lower() != ".ods"  # calamine cannot tell there
            read = (book.get_sheet_by_name(name, load_merged_cells=merged) for name in shown)
            sheets = [sheet for sheet in read if sheet.height]
    except CalamineError as error:
        remedy = "Open it and save it again as .xlsx."
        raise MetaphorKGError(f"The workbook cannot be read: {error}.", remedy, path) from error
    for sheet in sheets:
        rows = enumerate(_unmerged(sheet), 1)
        yield Table(sheet.name if len(sheets) > 1 else "", *_split_header(rows, score))


def _unmerged(sheet: CalamineSheet) -> list[list[str]]:
    """The cells as text. A cell merged downwards stands in each of its rows."""
    rows = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return rows


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value).replace("\r\n", "\n")
