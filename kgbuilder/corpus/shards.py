"""A shard's text: a few million characters of one language, with their base segmentation."""

import uuid
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa

from kgbuilder.corpus import arrow
from kgbuilder.reading.documents import Document
from kgbuilder.text.arrays import Ints
from kgbuilder.text.script import code_points, fold
from kgbuilder.text.segment import base_cuts, starts_of
from kgbuilder.text.tokens import column

SIZE = 3_000_000
_DISTINCTIVE = 40
"""Bytes from which two equal texts are a copy, and not two people who both wrote "me too"."""

_DOCUMENTS = pa.schema(
    {
        "name": pa.string(),
        "metadata": pa.map_(pa.string(), pa.string()),
        "version": pa.string(),  # of the file that it came from
        "number": pa.int64(),  # its place in that file
        "source_id": pa.int64(),  # a hash of the forum's own id, or 0
        "size": pa.int64(),
    }
)
_UNITS = pa.schema(
    {
        "text": pa.string(),
        "document": pa.int32(),
        "part": pa.int32(),  # 0 for the body, and comments from 1
        "digest": pa.int64(),  # equal for duplicates
        "lengths": pa.list_(pa.int32()),  # of its tokens, when the file was segmented
    }
)


def new_name(kind: str) -> str:
    return f"{kind}-{uuid.uuid4().hex[:12]}"


def _hash(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


class ShardWriter:
    def __init__(self) -> None:
        self.size = 0
        self._documents: list[tuple[object, ...]] = []
        self._units: list[tuple[object, ...]] = []

    def add(self, document: Document, version: str, number: int) -> None:
        texts = [unit.text.encode() for unit in document.units]
        whole = _hash(b"\0".join(texts)) >> 1
        part = 0
        for unit, text in zip(document.units, texts, strict=True):
            part += unit.is_comment
            digest = _hash(text) if len(text) >= _DISTINCTIVE else whole + part
            self._units.append((text, len(self._documents), part, digest, unit.lengths or None))
        size = sum(len(unit.text) for unit in document.units)
        source_id = _hash(document.name.encode()) if document.has_source_id else 0
        self._documents.append((document.name, document.metadata, version, number, source_id, size))
        self.size += size

    def write(self, folder: Path) -> None:
        documents, units = (
            pa.table(list(zip(*rows, strict=True)), schema=schema)
            for rows, schema in ((self._documents, _DOCUMENTS), (self._units, _UNITS))
        )
        arrow.write(folder, documents=documents, units=units)


def segment_shard(task: tuple[Path, str]) -> None:
    folder, language = task
    units = arrow.read(folder, "units")
    texts = units["text"].to_pylist()
    starts, text = starts_of(texts).tolist(), "\n".join(texts) + "\n"
    given = [pair for pair in zip(starts, units["lengths"].to_pylist(), strict=False) if pair[1]]
    is_cut = np.zeros(starts[-1], bool)
    is_cut[base_cuts(text, language, given)] = True
    arrow.write(folder, cuts=pa.table({"is_cut": is_cut}))
    if language == "zh":  # seeds are sought in it, each time that they change
        plain, folded = code_points(text), code_points(fold(text))
        differs = plain != folded
        arrow.write(
            folder,
            folded=pa.table({"differs": differs}),
            spellings=pa.table({"point": folded[differs]}),
        )


def folded_points(folder: Path, text: str) -> Ints:
    """The code points of a Chinese shard's whole text, folded. Older shards did not keep them."""
    if not (folder / "spellings.arrow").is_file():
        return code_points(fold(text))
    points = code_points(text).copy()
    points[arrow.read(folder, "folded")["differs"].to_numpy()] = column(
        arrow.read(folder, "spellings"), "point"
    )
    return points
