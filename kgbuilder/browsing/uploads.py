"""Files that come through the browser: where they are kept, and how they would be read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import pandas as pd

from kgbuilder.reading.corpus import read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.reading.tables import read_tables
from kgbuilder.sheets.columns import assign, header_score
from kgbuilder.sheets.merging import refuse
from kgbuilder.sheets.rows import read_sheet
from ontology.stages import Scheme

_SHOWN = 4


def place(folder: Path, name: str) -> Path:
    """Under a name that is safe on any system."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")[-80:]
    return folder / re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d|)(?=\.|$)", r"\1_", name)


def keep(folder: Path, name: str, content: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if not (path := place(folder, name)).exists() or path.read_bytes() != content:
        path.write_bytes(content)
    return path


@contextmanager
def on_trial(folder: Path, name: str, content: bytes, *, replace: bool) -> Iterator[Path]:
    """If the job fails, the folder is as it was.

    Without `replace`, an earlier file keeps its name.
    """
    first = place(folder, name)
    names = (first.with_stem(f"{first.stem} ({n})") if n > 1 else first for n in count(1))
    path = next(own for own in names if replace or not own.exists())
    before = path.read_bytes() if path.exists() else None
    try:
        yield keep(folder, path.name, content)
    except BaseException:
        path.unlink(missing_ok=True) if before is None else path.write_bytes(before)
        raise


def corpus_preview(path: Path, text_column: str | None, split: str) -> pd.DataFrame:
    """Its first documents, as they would be stored."""
    documents = islice(read_documents(Source(path, path.name, None, text_column, split)), _SHOWN)
    return pd.DataFrame(
        {f"{name} (metadata)": value for name, value in own.metadata.items()}
        | {
            "document": own.name,
            "comments": sum(unit.is_comment for unit in own.units),
            "text": own.units[0].text[:160],
        }
        for own in documents
    )


def sheet_preview(path: Path, scheme: Scheme) -> tuple[pd.DataFrame, int]:
    """What each column was taken for, and how many words the sheet names.

    Raises for faulty rows.
    """
    sheet = read_sheet(path, scheme)
    refuse(sheet.problems)
    rows = []
    for table in read_tables(path, header_score):
        header, first = table.header or ["word"], [cells for _, cells in islice(table.rows, _SHOWN)]
        for at, (name, role) in enumerate(zip(header, assign(header)[1], strict=True)):
            values = ", ".join(cells[at] for cells in first if at < len(cells) and cells[at])
            rows.append([name, role or "a column of your own", values])
    return pd.DataFrame(rows, columns=["column", "read as", "first values"]), len(
        {w for row in sheet.rows for w in row.words}
    )
