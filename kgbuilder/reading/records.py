"""Corpora of records: rows of a table, or JSON objects. Other fields become metadata."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TextIO

import ijson

from kgbuilder.reading import ptt
from kgbuilder.reading.cleaning import clean, mask, printable, user_ids
from kgbuilder.reading.documents import Document, Source, Unit
from kgbuilder.reading.files import MAX_RECORD, open_text, records_of
from kgbuilder.reading.tables import Table, name_key, read_tables
from ontology.errors import MetaphorKGError

_TEXT = (
    "text content body selftext fulltext posttext 内文 内容 正文 本文 文本 文章内容 "
    "context sentence 句子 post article 文章 贴文 comment message 留言 评论 excerpt"
).split()
_ID = ("id", "articleid", "postid", "documentid", "docid", "编号")
_COMMENTS = ("comments", "messages", "replies")
_CONTAINERS = ("articles", "posts", "documents", "items", "results", "records", "data", "rows")
_PERSONAL = re.compile(
    r"(push|post|comment)?(author|user|poster|commenter|account|nick|screen|display|member)"
    r"(s|id|name|fullname|ip|nickname)?|ip(address|addr|datetime)?|e?mail(address)?|uid|handle"
    r"|(作者|用户|使用者|发文者|会员)(id|名|名称)?|账号|帐号|暱称|昵称|姓名|ip位址|ip地址"
)
_PIECE = 2**22
_DCARD = {"title": "title", "forumAlias": "board", "gender": "gender", "topics": "topics"}


def read_table_file(source: Source) -> Iterator[Document]:
    def score(cells: list[str]) -> int:
        named = any(len(cell) < 80 and _is_text(cell, source) for cell in cells)
        return named * sum(0 < len(cell.strip()) < 80 for cell in cells)

    columns: list[str] | None = None
    found = False
    for table in read_tables(source.path, score, source.encoding):
        if table.header:
            found = True
            yield from _table_documents(table, table.header, source)
        elif first := next(table.rows, None):
            columns = columns or first[1]
            source.dropped["worksheets without a text column"] += bool(table.sheet)
    if columns and not found:
        raise _no_text_column(source, columns)


def _table_documents(table: Table, header: list[str], source: Source) -> Iterator[Document]:
    names = [
        name if name not in header[:at] else f"{name} {at + 1}" for at, name in enumerate(header)
    ]
    prefix = f"{source.name}:{table.sheet}" if table.sheet else source.name
    for number, cells in table.rows:
        if len(header) == 1 and table.delimiter:
            cells = [f"{table.delimiter} ".join(cells)]
        if table.delimiter and any(cells[len(header) :]):
            cause = f"it has {len(cells)} cells, and the header {len(header)}."
            source.skip(
                number, cause, f"Put text that holds {table.delimiter!r} in quotation marks."
            )
            continue
        padded = cells + [""] * len(names)
        record = {name: cell for name, cell in zip(names, padded, strict=False) if name}
        yield _document(record, source, prefix, number)


def read_json(source: Source) -> Iterator[Document]:
    with open_text(source.path, source.encoding) as file:
        lines = source.path.suffix.lower() != ".json"
        try:
            yield from _documents(
                _json_lines(file, source) if lines else _json_items(file, source), source
            )
        except ijson.JSONError as error:
            said = error.args[0]
            said = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
            cause = f"It is not valid JSON: {said.splitlines()[0].rstrip('.')}."
            raise MetaphorKGError(cause, "Was it cut short?", source.path) from error


def _json_lines(file: TextIO, source: Source) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(records_of(file, source.path), 1):
        try:
            if line.strip():
                yield number, json.loads(line, strict=False)
        except (ValueError, RecursionError):
            source.skip(number, "it is not valid JSON.", "Each line must be one whole object.")


class _Utf8:
    """ijson reads UTF-8 bytes, whatever the file was saved in."""

    def __init__(self, file: TextIO, source: Source) -> None:
        file.seek(0)
        self._file, self._source, self._unquoted = file, source, 0

    def read(self, size: int) -> bytes:
        text = self._file.read(size // 4)
        # ijson holds a string whole, and reads it anew with each further piece.
        self._unquoted = 0 if '"' in text else self._unquoted + len(text)
        if self._unquoted > MAX_RECORD:
            raise self._source.too_long()
        return text.encode()


def _json_items(file: TextIO, source: Source) -> Iterator[tuple[int, object]]:
    """The items of the top-level list or of one such as `articles`, or else the objects."""
    where = ""
    for prefix, event, _ in ijson.parse(_Utf8(file, source), buf_size=_PIECE, multiple_values=True):
        if event == "start_array" and prefix in ("", *_CONTAINERS):
            where = f"{prefix}.item".lstrip(".")
        if where or (event == "end_map" and not prefix):
            break
    return enumerate(
        ijson.items(_Utf8(file, source), where, buf_size=_PIECE, multiple_values=True), 1
    )


def _documents(records: Iterable[tuple[int, object]], source: Source) -> Iterator[Document]:
    found = False
    textless: list[tuple[int, list[str]]] = []
    for number, item in records:
        record = item if isinstance(item, dict) else {source.text_column or "text": item}
        if "article_id" in record and "messages" in record:
            yield ptt.from_crawler(record, source, f"{source.name}#{number}")
        elif "error" in record and len(record) <= 3:
            source.dropped["error records"] += 1
        elif not isinstance(record.get(_text_field(tuple(record), source.text_column)), str | None):
            source.skip(number, "its text is not a string.")
        elif not _text_field(tuple(record), source.text_column):
            textless.append((number, list(record)))
            continue
        elif "forumId" in record or ("postId" in record and "floor" in record):
            yield _from_dcard(record, source, number)
        else:
            yield _document(record, source, source.name, number)
        found = True
    if textless and not found:
        raise _no_text_column(source, textless[0][1])
    for number, _ in textless:
        source.skip(number, "it has no text field.")


def _from_dcard(record: Mapping[str, Any], source: Source, number: int) -> Document:
    """Dcard's school and department name the writer, so only the known safe fields are kept."""
    day = str(record.get("createdAt") or "")[:10]
    kept = {name: record.get(field) for field, name in _DCARD.items()}
    kept |= {"date": day, "year": day[:4], "comments": record.get("comments")}
    text = record[_text_field(tuple(record), source.text_column)]
    document = _document({source.text_column or "text": text, **kept}, source, source.name, number)
    units = [
        unit._replace(is_comment=unit.is_comment or "floor" in record) for unit in document.units
    ]
    name = f"dcard:{record['id']}" if "id" in record else document.name
    return Document(name, units, document.metadata, "id" in record)


def _document(record: Mapping[str, Any], source: Source, prefix: str, number: int) -> Document:
    field = _text_field(tuple(record), source.text_column)
    lists = (
        value for name, value in record.items() if name in _COMMENTS and isinstance(value, list)
    )
    comments = [c if isinstance(c, dict) else {"text": c} for value in lists for c in value]
    ids = user_ids(str(v) for r in (record, *comments) for k, v in r.items() if _is_personal(k))
    texts = [record[field], *(c.get(_text_field(tuple(c), None)) for c in comments)]
    units = [Unit(clean(str(t or ""), source.dropped, ids), n > 0) for n, t in enumerate(texts)]
    metadata, own_id = {}, ""
    for name, value in record.items():
        if _is_personal(name):
            source.dropped[f"values of the personal column {name!r}"] += 1
        elif name != field and (shown := _scalar(value, name)):
            metadata[printable(name)] = mask(printable(shown), source.dropped, ids)
            own_id = own_id or (printable(shown) if _key(name) in _ID else "")
    name = f"{prefix}#{own_id or number}"
    if name in source.names:  # an id that a table repeats
        name += f" (row {number})"
    source.names.add(name)
    return Document(name, units, metadata)


def _scalar(value: object, name: str) -> str:
    if isinstance(value, list) and name not in _COMMENTS:
        return ", ".join(item for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict | list) else str(value)


_key = lru_cache(maxsize=4096)(name_key)


@lru_cache(maxsize=4096)
def _is_personal(name: str) -> bool:
    return _PERSONAL.fullmatch(_key(name)) is not None


def _is_text(name: str, source: Source) -> bool:
    return bool(_text_field((name,), source.text_column))


@lru_cache(maxsize=4096)
def _text_field(names: tuple[str, ...], wanted: str | None) -> str:
    """The field that the user named, or else the likeliest of the usual ones."""
    by_key = {_key(name): name for name in reversed(names)}
    return next((by_key[key] for key in ([_key(wanted)] if wanted else _TEXT) if key in by_key), "")


def _no_text_column(source: Source, columns: list[str]) -> MetaphorKGError:
    wanted = f"column {source.text_column!r}" if source.text_column else "text column"
    listed = ", ".join(column[:30] for column in columns[:20])
    return MetaphorKGError(
        f"It has no {wanted}; its columns are: {listed}.",
        "Name the right one with --text-column, or call it `text`.",
        source.path,
    )
