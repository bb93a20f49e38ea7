"""Labelled files: a plain table, and the public sets in the shapes in which they are published."""

import ast
import json
import math
import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from classifiers.examples import Dataset, Task, Use
from kgbuilder.learning import sentences
from kgbuilder.learning.labels import MISSING, RATINGS, labelled
from kgbuilder.learning.sentences import Span
from kgbuilder.reading.cleaning import printable
from kgbuilder.reading.files import read_lines, require_file
from kgbuilder.reading.tables import name_key, read_tables
from kgbuilder.sheets.columns import role_of
from kgbuilder.sheets.merging import refuse
from kgbuilder.sheets.spans import SpanFinder
from ontology.errors import MetaphorKGError, Problem

Record = dict[str, str]
# The names that each column of a plain table may have, the likeliest first.
_COLUMNS = {
    "text": "text sentence context editedtext 句子 文本 内文",
    "word": "word expression sourcelm adjective verb seed 词 词汇 隐喻词",
    "partner": "partner collocate collocation noun targetexpression targetlm 搭配词",
    "document": "document doc docid txtid 文件",
    "label": "label labels verdict metaphorical iseuph sourcecm rating score 标签 标记",
}
_SEQUENCES = ("labelseq", "metaphorseq")
_KNOWN = {*" ".join(_COLUMNS.values()).split(), *_SEQUENCES, *RATINGS}
_MARKED = re.compile(r"<([^<>]{1,80})>")


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path, self.problems = path, list[Problem]()
        self.rows = _json_records(path) if _is_json(path) else table_records(path, _KNOWN, _NEEDED)
        if not self.rows:
            raise MetaphorKGError("It has no rows.", "", path)
        self.columns = list(dict.fromkeys(name for row in self.rows.values() for name in row))

    def column(self, role: str) -> str:
        as_in_sheets = (name for name in self.columns if role == "word" == role_of(name))
        own = (name for name in _COLUMNS[role].split() if name in self.columns)
        return next(chain(own, as_in_sheets), "")

    def each(self, read: Callable[[Record, str], None]) -> None:
        """Every row that cannot be used is reported, and then none is used."""
        for number, row in self.rows.items():
            try:
                read(row, row.get(self.column("document")) or f"{self.path.name}#{number}")
            except MetaphorKGError as error:
                self.problems.append(Problem(str(error), "", str(self.path), number))
        if self.problems:
            summary = f"{len(self.problems):,} of its rows cannot be used."
            raise MetaphorKGError.from_problems(summary, self.problems)


def _is_json(path: Path) -> bool:
    return require_file(path).suffix.lower() in (".jsonl", ".jsonlines", ".ndjson")


def _json_records(path: Path) -> dict[int, Record]:
    records = {}
    for number, line in enumerate(read_lines(path), 1):
        try:
            fields = json.loads(line).items() if line.strip() else ()
        except (ValueError, AttributeError):
            raise MetaphorKGError("It is not a JSON object.", "", path, number) from None
        cells = ((k, ";".join(map(str, v)) if isinstance(v, list) else v) for k, v in fields)
        records[number] = {name_key(k): "" if v is None else str(v) for k, v in cells}
    return {number: record for number, record in records.items() if record}


def table_records(path: Path, known: set[str], needed: str) -> dict[int, Record]:
    def score(cells: list[str]) -> int:
        return sum(len(cell) < 40 and name_key(cell) in known for cell in cells)

    for table in read_tables(require_file(path), score):
        if table.header:
            names, rows = list(map(name_key, table.header)), dict(table.rows)
            long = (number for number, cells in rows.items() if any(cells[len(names) :]))
            remedy = "Put a text that holds a comma in quotation marks."
            refuse(
                [
                    Problem("It has more cells than the header.", remedy, str(path), n)
                    for n in long
                    if table.delimiter
                ]
            )
            padded = ((n, cells + [""] * len(names)) for n, cells in rows.items())
            return {n: dict(zip(names, cells, strict=False)) for n, cells in padded}
    raise MetaphorKGError("It has no header.", needed, path)


_NEEDED = "It needs the columns `text`, `label` or `labels`, and optionally `word`."


def read_labelled(path: Path, label: str | None = None) -> Dataset:
    reader = _Reader(path)
    if set(_SEQUENCES) & set(reader.columns) and not label:
        return _sequences(reader)
    column = name_key(label) if label else reader.column("label")
    column = column or next((name for name in RATINGS if name in reader.columns), "")
    if column not in reader.columns:
        cause = f"It has no {f'column {label!r}' if label else 'labels'}; its columns are: "
        remedy = "Name the one to learn with --label."
        raise MetaphorKGError(f"{cause}{', '.join(reader.columns)}.", remedy, path)
    reader.rows = {
        number: row
        for number, row in reader.rows.items()
        if row.get(column, "").upper() not in MISSING
    }
    uses = _verbs(reader) if "verbidx" in reader.columns else _plain(reader)
    cells = [row[column] for row in reader.rows.values()]
    dataset = labelled(uses, cells, path.name, column=column)
    if dataset.task == Task.RATINGS:
        bad = (
            n for n, value in zip(reader.rows, dataset.y, strict=True) if not math.isfinite(value)
        )
        refuse([Problem("Its rating is not a number.", "", str(path), number) for number in bad])
    return dataset


def read_unlabelled(path: Path) -> list[Use]:
    return _plain(_Reader(path))


def _listed(cell: str) -> list[str]:
    try:
        values = ast.literal_eval(cell) if cell.startswith("[") else cell.split()
        return [str(value) for value in values]
    except (ValueError, SyntaxError, TypeError):
        raise MetaphorKGError(f"{cell[:30]!r} is not a list.") from None


def _sequences(reader: _Reader) -> Dataset:
    """VUA and PSUCMC: a label for every word."""
    rows, documents, cells = [], [], list[str]()

    def read(row: Record, document: str) -> None:
        tokenised = row.get("senttxttokenized")
        words = _listed(tokenised) if tokenised else row.get(reader.column("text"), "").split()
        labels = _listed(row.get("labelseq") or row.get("metaphorseq", ""))
        if len(labels) != len(words) or not all(map(str.strip, words)):
            raise MetaphorKGError(
                f"It has {len(words)} words and {len(labels)} labels: one each is needed."
            )
        rows.append(words)
        documents.append(row.get("sentindex", "").rpartition("_")[0] or document)
        cells.extend("" if label in ("None", "-1", "_") else label for label in labels)

    reader.each(read)
    made = sentences.from_tokens(rows, documents)
    uses = [Use(sentence, at) for sentence in made for at in range(len(sentence.words))]
    return labelled(uses, cells, reader.path.name, column="label")


def _verbs(reader: _Reader) -> list[Use]:
    """MOH-X: one verb in each sentence, with its noun."""
    rows, documents, places = [], [], []

    def read(row: Record, document: str) -> None:
        words, at = row.get("sentence", "").split(), row["verbidx"]
        if not at.isdecimal() or int(at) >= len(words):
            raise MetaphorKGError(f"Its verb_idx is {at!r}, and it has {len(words)} words.")
        keys, noun = sentences.keys_of(words), sentences.keys_of([row.get("arg1", "")])[0]
        rows.append(words)
        documents.append(document)
        places.append((int(at), keys.index(noun) if noun in keys else None))

    reader.each(read)
    made = sentences.from_tokens(rows, documents)
    return [Use(sentence, *own) for sentence, own in zip(made, places, strict=True)]


def _plain(reader: _Reader) -> list[Use]:
    text, word, partner = map(reader.column, ("text", "word", "partner"))
    if not text and not word:
        cause = f"It has no text; its columns are: {', '.join(reader.columns)}."
        raise MetaphorKGError(cause, _NEEDED, reader.path)

    def cells(row: Record) -> tuple[str, list[str]]:
        # Gutiérrez's words end in their tag: bright_j.
        named = [re.sub(r"_[jnv]$", "", printable(row.get(name, ""))) for name in (word, partner)]
        return printable(row.get(text, "")) if text else " ".join(named).strip(), named

    finder = SpanFinder((w, t) for t, named in map(cells, reader.rows.values()) for w in named if w)
    texts, spans, documents = [], [], []

    def read(row: Record, document: str) -> None:
        own, (first, second) = cells(row)
        if not own.strip():
            raise MetaphorKGError("It has no text.")
        if partner and not text and not (first and second):
            raise MetaphorKGError("It lacks one word of its pair.")
        if text == "editedtext" and (marked := _MARKED.search(own)):  # the PETs corpus
            own, found = _MARKED.sub(r"\1", own, 1), [(marked.start(), marked.end() - 2)]
        else:
            found = _spans(finder, own, first, second, row.get("start", "")) if first else []
        texts.append(own)
        spans.append(found)
        documents.append(document)

    reader.each(read)
    return sentences.from_texts(texts, spans, documents)


def _spans(finder: SpanFinder, text: str, word: str, partner: str, start: str) -> list[Span]:
    span = finder.span(word, text, [partner] * bool(partner))
    if start.isdecimal() and text[int(start) :].startswith(word):
        span = int(start), int(start) + len(word)
    elif not span and (match := re.search(rf"(?<![a-z]){re.escape(word)}", text, re.IGNORECASE)):
        span = match.span()
    if span is None:
        raise MetaphorKGError(f"Its word {word!r} is not in its text.")
    other = finder.span(partner, text, [word]) if partner else None
    return [span, other] if other and (other[1] <= span[0] or other[0] >= span[1]) else [span]
