"""Opening users' files: text in any usual encoding, and Office archives within their limit."""

import codecs
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from kgbuilder.reading.documents import MAX_DOCUMENT, Source
from ontology.errors import MetaphorKGError

MAX_UNPACKED = 200 * 10**6
MAX_RECORD = 7 * MAX_DOCUMENT
"""JSON may spell one character with six."""
_ENCODINGS = ["utf_8", "utf_16", "cp950", "gb18030", "cp1252"]
_SAMPLE = 4 * 2**20
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding."


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file as text, without a byte-order mark and with every line ending as `\\n`."""
    encoding = encoding or _encoding_of(path)
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        raise MetaphorKGError(
            f"There is no encoding {encoding!r}.", "Try utf-8 or cp950."
        ) from None
    try:
        with path.open(encoding="utf-8-sig" if name == "utf-8" else name) as file:
            yield file
    except UnicodeError as error:
        raise MetaphorKGError(f"Part of it is not {name} text.", _REMEDY, path) from error


def records_of(file: TextIO, path: Path) -> Iterator[str]:
    """The lines of a table or of JSON Lines. One that no document could fill is not read whole."""
    while line := file.readline(MAX_RECORD):
        if len(line) == MAX_RECORD:
            raise Source(path, path.name).too_long()
        yield line


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    with open_text(require_file(path), encoding) as file:
        while line := file.readline(MAX_DOCUMENT + 2):
            if len(line := line.removesuffix("\n")) > MAX_DOCUMENT:
                cause = f"A line is longer than the limit of {MAX_DOCUMENT:,} characters."
                raise MetaphorKGError(cause, "", path)
            yield line


def read_text_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file, or the paragraphs of a Word document.

    A missing one fails at once.
    """
    if require_file(path).suffix.lower() == ".docx":
        from kgbuilder.reading.markup import docx_paragraphs

        return (
            line.rstrip("\n") for line in docx_paragraphs(Source(path, path.name)) if line.strip()
        )
    if path.suffix.lower() in (".pdf", ".doc", ".rtf", ".odt", ".xlsx", ".xls"):
        raise MetaphorKGError("It is not plain text.", "Save it as text or docx.", path)
    return read_lines(path, encoding)


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE) + file.readline(_SAMPLE)  # ends with a whole character
        sample += (
            file.read(1) if sample.startswith(codecs.BOM_UTF16_LE) and len(sample) % 2 else b""
        )
    # Forum art and emoji look like noise to the default threshold.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Bytes are not valid UTF-8 by chance, however odd the text is.
    best = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
    if best is None or "\0\0" in str(best)[:4096]:
        raise MetaphorKGError("It is not text in UTF-8, UTF-16, Big5 or GB18030.", _REMEDY, path)
    return best.encoding


def check_archive(path: Path) -> None:
    """Refuse an Office file that is not one, or that would unpack to too much."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        raise MetaphorKGError(
            f"It is not a whole {path.suffix} file, or it has a password.",
            "Open it and save it again without one.",
            path,
        ) from None
    if size > MAX_UNPACKED:
        raise MetaphorKGError(
            f"It unpacks to {size // 10**6:,} MB, past the limit of {MAX_UNPACKED // 10**6} MB.",
            "Save it as CSV or plain text, which have no limit.",
            path,
        )


def require_file(path: Path) -> Path:
    if not path.is_file():
        cause = "This is a folder, not a file." if path.is_dir() else "There is no such file."
        raise MetaphorKGError(cause, "Check the path.", path)
    return path
