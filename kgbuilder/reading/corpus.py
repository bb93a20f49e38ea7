"""Finds a corpus's files, and hands each to the reader for its format."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from kgbuilder.reading import markup, ptt, records, segmented
from kgbuilder.reading.cleaning import clean, printable
from kgbuilder.reading.documents import MAX_DOCUMENT, Document, Source, Unit
from kgbuilder.reading.files import open_text
from kgbuilder.reading.tables import WORKBOOKS
from ontology.errors import MetaphorKGError


def _read_text(source: Source) -> Iterator[Document]:
    with open_text(source.path, source.encoding) as file:
        head = file.read(8192) + file.readline(MAX_DOCUMENT + 1)
        lines = chain(io.StringIO(head), iter(partial(file.readline, MAX_DOCUMENT + 1), ""))
        head = printable(head[:16384])
        if ptt.POST_START.search(head) or "※ 發信站" in head:
            yield from ptt.read_raw(lines, source)
        elif source.path.suffix.lower() == ".conllu" or segmented.is_conllu(head):
            yield from segmented.read_conllu(lines, source)
        elif segmented.is_ckip(head):
            yield from _split(lines, source, lambda text: segmented.from_ckip(text, source.dropped))
        else:
            yield from _plain(lines, source)


def _plain(lines: Iterable[str], source: Source) -> Iterator[Document]:
    return _split(lines, source, lambda text: Unit(clean(text, source.dropped)))


def _split(lines: Iterable[str], source: Source, unit: Callable[[str], Unit]) -> Iterator[Document]:
    """The whole file as one document, or one for each paragraph or line, named by its number."""
    held: list[str] = []
    size = first = 0
    for number, line in enumerate(chain(lines, [None]), 1):
        if line is not None and (held or line.strip()):
            first = first if held else number
            held.append(line)
            if (size := size + len(line)) > MAX_DOCUMENT:
                raise source.too_long()
        ends = line is None or source.split == "line" or (source.split != "file" and line.isspace())
        if held and ends:
            name = source.name if source.split == "file" else f"{source.name}#{first}"
            yield Document(name, [unit("".join(held))])
            held, size = [], 0


_READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    **dict.fromkeys((".txt", ".text", ".md", ".conllu", ".conll", ".ckip", ".ptt"), _read_text),
    **dict.fromkeys((".csv", ".tsv", *WORKBOOKS), records.read_table_file),
    **dict.fromkeys((".json", ".jsonl", ".jsonlines", ".ndjson"), records.read_json),
    **dict.fromkeys((".xml", ".tei"), markup.read_tei),
    ".docx": lambda source: _plain(markup.docx_paragraphs(source), source),
}
_NOT_TEXT = (".pdf", ".doc", ".rtf", ".odt", ".zip", ".gz", ".7z", ".rar", ".html", ".htm", ".epub")
_ABOUT = re.compile(r"readme|(data-)?licen[cs]e|copying", re.IGNORECASE)


def list_files(root: Path) -> tuple[list[Path], list[Path]]:
    """The corpus files under a path, and the files there of no known format."""
    if root.is_file():
        return [root], []
    found = []
    for path in sorted(root.rglob("*")):
        hidden = any(
            part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(root).parts
        )
        if not hidden and not path.is_dir():
            found.append(path)
    known = {
        path
        for path in found
        if path.suffix.lower() in _READERS and not _ABOUT.fullmatch(path.stem)
    }
    return [path for path in found if path in known], [path for path in found if path not in known]


def read_documents(source: Source) -> Iterator[Document]:
    """The documents of one file that have any text. Raises if the file cannot be read."""
    suffix = source.path.suffix.lower()
    if suffix in _NOT_TEXT:
        remedy = "Unpack it, or save it as text or docx."
        raise MetaphorKGError(f"MetaphorKG does not read {suffix} files.", remedy, source.path)
    try:
        for document in _READERS.get(suffix, _read_text)(source):
            units = [unit for unit in document.units if unit.text]
            if sum(len(unit.text) for unit in units) > MAX_DOCUMENT:
                raise source.too_long()
            if units:
                yield replace(document, units=units)
            else:
                source.dropped["documents with no text"] += 1
    except OSError as error:
        cause = f"It cannot be opened: {error.strerror}."
        raise MetaphorKGError(cause, "Close it in other programs.", source.path) from error
