"""Reads a seed sheet, a bare word list or an annotation sheet into checked rows."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from kgbuilder.reading.cleaning import printable
from kgbuilder.reading.files import require_file
from kgbuilder.reading.tables import WORKBOOKS, Table, name_key, read_tables
from kgbuilder.sheets.columns import ALSO_WORDS, assign, header_score, looks_like_verdicts
from kgbuilder.sheets.stages import StageReader
from kgbuilder.text.script import HAN
from ontology.errors import MetaphorKGError, Problem
from ontology.exchange.labels import ABOUT
from ontology.stages import Scheme

Value = TypeVar("Value")

SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MAX_WORD = 80
_BETWEEN_NAMES = re.compile(r"[\n\t、,，;；/／|]")
_BETWEEN_WORDS = re.compile(f"[\\n\\t、;；/／|]|(?<=[{HAN}])\\s+(?=[{HAN}])")
_HALVES = re.compile(f"[{HAN}]{{4,}}[，,][{HAN}]{{4,}}")
_YES = "yes y true 1 是 v"
_NO = "no n false 0 否 不是"
VERDICTS = {
    key: verdict
    for verdict, keys in {
        "metaphorical": f"metaphorical metaphor metaphoric figurative m 隐喻 譬喻 {_YES}",
        "literal": f"literal nonmetaphorical notmetaphorical l 字面 字面义 本义 非隐喻 {_NO}",
        "doubtful": "doubtful unsure uncertain unclear borderline 存疑 不确定",
        "off-topic": "offtopic irrelevant 离题 无关",
    }.items()
    for key in keys.split()
}
_BOOLEANS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_IS_MODEL = {"model": True, "模型": True, "person": False, "human": False, "人": False}


@dataclass(frozen=True)
class Row:
    file: str
    number: int
    words: list[str]
    sources: list[str]
    targets: list[str]
    stages: list[str]
    collocates: list[str]
    note: str
    own: list[tuple[str, str]]
    """The user's own columns."""
    annotates: bool
    """Whether the domains and stages are a judgement of one use, and not facts about the seed."""
    sentence: str
    document: str
    verdict: str | None
    collocate_verdict: bool | None
    coder: str
    by_model: bool
    start: int | None

    @property
    def has_opinion(self) -> bool:
        """Domains alone are no judgement: they are often filled in beforehand."""
        signed = (self.coder or self.by_model) and self.own
        said = self.verdict or signed or self.collocate_verdict is not None
        return self.annotates and bool(said)


@dataclass
class Sheet:
    path: Path
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def needs_coder(self) -> bool:
        return any(row.has_opinion and not row.coder for row in self.rows)


def read_sheet(path: Path, scheme: Scheme) -> Sheet:
    """Every row that can be used, and a problem for each that cannot."""
    sheet = Sheet(path)
    try:
        if require_file(path).suffix.lower() not in ("", *SUFFIXES):
            raise MetaphorKGError("It is not a sheet.", "Save it as xlsx, CSV or text.", path)
        for table in read_tables(path, header_score, hidden=True):
            if table.sheet == ABOUT:
                remedy = "Copy the rows that you stand by into a sheet of their own."
                raise MetaphorKGError("It is an export, and holds suggestions.", remedy, path)
            if "itemid" in map(name_key, table.header or ()):
                remedy = "Take it back with `metaphorkg import FILE --coder NAME`."
                raise MetaphorKGError("It is a sheet that `sample` wrote.", remedy, path)
            if table.sheet and "word" not in assign(table.header or [])[1]:
                sheet.notes.append(f"{path.name}: skipped {table.sheet!r}, with no `word` column.")
            else:
                _TableReader(sheet, _as_list(table), scheme).read()
    except MetaphorKGError as error:
        sheet.problems = [*error.problems]
    if not sheet.rows and not sheet.problems:
        remedy = "Put one on each row, under the heading `word`."
        sheet.problems.append(Problem("It holds no seed words.", remedy, str(path)))
    return sheet


def _as_list(table: Table) -> Table:
    """In a bare list, "seed" or "term" is a word when it stands right under other words."""
    lines = [
        " ".join(cells).strip() for cells in (*(r[1] for r in table.above), table.header or [])
    ]
    if table.above and lines[-1].lower() in ALSO_WORDS and all(len(x.split()) <= 3 for x in lines):
        heading = table.above[-1][0] + 1, table.header or []
        return replace(table, header=None, rows=chain(table.above, [heading], table.rows))
    return table


class _TableReader:
    def __init__(self, sheet: Sheet, table: Table, scheme: Scheme) -> None:
        self._sheet, self._table = sheet, table
        self._file = f"{sheet.path}, sheet {table.sheet}" if table.sheet else str(sheet.path)
        self._header = [" ".join(name.split()) for name in table.header or ["word"]]
        self._annotates, self._roles = assign(table.header or ["word"])
        self._stages = StageReader(scheme) if scheme.stages else None
        self._above = ""

    def read(self) -> None:
        if "word" not in self._roles:
            cause = f"No column holds the seed words; the columns are: {', '.join(self._header)}."
            raise MetaphorKGError(cause, "Call it `word`.", self._file)
        for role in ("stage", "verdict") * self._annotates:
            if (
                len(
                    both := {n for n, r in zip(self._header, self._roles, strict=True) if r == role}
                )
                > 1
            ):
                cause = f"It has several columns for the {role}: {', '.join(sorted(both))}."
                raise MetaphorKGError(
                    cause, "Give each coder rows or a file of their own.", self._file
                )
        if own := [
            name for name, role in zip(self._header, self._roles, strict=True) if name and not role
        ]:
            self._sheet.notes.append(
                f"{self._sheet.path.name}: your own columns: {', '.join(own)}."
            )
        if "stage" in self._roles and not self._stages:
            self._sheet.notes.append(
                f"{self._sheet.path.name}: with no scheme, stages are skipped."
            )
        for number, cells in self._table.rows:
            try:
                self._sheet.rows.append(self._row(number, [typed(cell) for cell in cells]))
            except MetaphorKGError as error:
                problem = error.problems[0]
                self._sheet.problems.append(
                    Problem(problem.cause, problem.remedy, self._file, number)
                )

    def _row(self, number: int, cells: list[str]) -> Row:
        if len(self._header) == 1 and self._table.delimiter:
            cells = [self._one_cell(cells)]
        by_role, own = self._sorted(cells)
        # In an annotation sheet saved as CSV, a merged cell leaves blanks under its first row.
        self._above = by_role.get("word") or self._above * self._annotates
        if not (words := _words(self._above)):
            raise MetaphorKGError("It has no seed word.", "Fill it in, or delete the row.")
        stage, verdict = by_role.get("stage", ""), by_role.get("verdict", "")
        if self._annotates and not verdict and name_key(stage) in VERDICTS and len(stage) > 1:
            stage, verdict = "", stage
        stage = "" if name_key(stage) in ("", "na") else stage
        for name, cell in own if self._annotates and "verdict" not in self._roles else ():
            if looks_like_verdicts(name, cell) and name_key(cell) in VERDICTS:
                raise MetaphorKGError(f"Is {name!r} the verdict?", "If so, call it `verdict`.")
        verdict = verdict or "metaphorical" * bool(stage)
        if (start := by_role.get("start", "")) and not start.isdecimal():
            raise MetaphorKGError(f"{start!r} is not an offset.")
        row = Row(
            self._file,
            number,
            words,
            split_names(by_role.get("source", "")),
            split_names(by_role.get("target", "")),
            self._stages.links(stage) if self._stages else [],
            _words(by_role.get("collocate", "")),
            by_role.get("note", ""),
            own,
            self._annotates,
            " ".join(by_role.get("sentence", "").split()),
            by_role.get("document", ""),
            as_verdict(verdict),
            as_boolean(by_role.get("collocate_verdict", "")),
            by_role.get("coder", ""),
            bool(_choice(by_role.get("coder_type", ""), _IS_MODEL, "person or model")),
            int(start) if start else None,
        )
        if row.has_opinion and not (row.sentence or row.collocates):
            raise MetaphorKGError("It judges nothing.", "Give it a sentence or a collocation.")
        return row

    def _one_cell(self, cells: list[str]) -> str:
        """In a list of words, a comma separates words. It must not pass off domains as seeds."""
        filled = list(filter(None, cells))
        if len(filled) > 1 and not self._table.header and self._sheet.path.suffix.lower() != ".txt":
            raise MetaphorKGError("It has several cells, and the sheet no header.", _HEADINGS)
        return ",".join(filled)

    def _sorted(self, cells: list[str]) -> tuple[dict[str, str], list[tuple[str, str]]]:
        if any(cells[len(self._header) :]) and (self._table.delimiter or not self._table.header):
            remedy = "Put a cell that holds a comma in quotation marks."
            cause = f"It has {len(cells)} cells, and the header {len(self._header)}."
            raise MetaphorKGError(cause, remedy if self._table.header else _HEADINGS)
        by_role: dict[str, str] = {}
        own = []
        for place, (name, role, cell) in enumerate(
            zip(self._header, self._roles, cells, strict=False)
        ):
            if role and cell:
                by_role[role] = f"{by_role.get(role, '')}\n{cell}".strip()
            elif cell:
                own.append((name or f"column {place + 1}", cell))
        return by_role, own


_HEADINGS = "Add a first row that names the columns, such as: word, source, target, stage."


def require_word(word: str) -> str:
    if not any(map(str.isalnum, word)) or len(word) > MAX_WORD:
        raise MetaphorKGError(f"Give a word or phrase of at most {MAX_WORD} characters.")
    return " ".join(typed(word).split())


def typed(cell: str) -> str:
    return unicodedata.normalize("NFC", printable(cell)).strip()


def split_names(cell: str) -> list[str]:
    names = (" ".join(name.split()) for name in _BETWEEN_NAMES.split(cell))
    return [name for name in names if name_key(name) and cell.upper() != "N/A"]


def _words(cell: str) -> list[str]:
    words = [word for piece in _BETWEEN_WORDS.split(cell) for word in _apart(piece.strip())]
    if long := [word for word in words if len(word) > MAX_WORD]:
        cause = f"{long[0][:20]!r}… is longer than a word's limit of {MAX_WORD} characters."
        raise MetaphorKGError(cause, "Is this the right column, and the right file?")
    return words


def _apart(piece: str) -> Iterator[str]:
    """A comma separates words, but for the two halves of a proverb: 投之以桃，報之以李."""
    for word in [piece] if _HALVES.fullmatch(piece) else re.split("[,，]", piece):
        if name_key(word):
            yield " ".join(word.split())


def as_verdict(cell: str) -> str | None:
    return "doubtful" if cell in ("?", "？") else _choice(cell, VERDICTS, "a verdict")


def as_boolean(cell: str) -> bool | None:
    return _choice(cell, _BOOLEANS, "yes or no")


def _choice(cell: str, choices: Mapping[str, Value], wanted: str) -> Value | None:
    if cell and name_key(cell) not in choices:
        remedy = "Write metaphorical, literal, doubtful or off-topic." * (wanted == "a verdict")
        raise MetaphorKGError(f"{cell!r} is not {wanted}.", remedy)
    return choices[name_key(cell)] if cell else None
