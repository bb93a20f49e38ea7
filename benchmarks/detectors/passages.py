"""The unlabelled corpora, cut into passages of about a sentence."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.text.passages import passages as cut

FORUMS = {"zh": "zh/ptt-boy-girl", "en": "en/reddit"}


class Passage(NamedTuple):
    document: str
    unit: int
    start: int
    text: str

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.text.encode()):08x}"


def passages(folder: Path, language: str) -> Iterator[Passage]:
    for path in list_files(folder)[0]:
        for document in read_documents(Source(path, path.name)):
            for number, unit in enumerate(document.units):
                yield from (
                    Passage(document.name, number, *own) for own in cut(unit.text, language)
                )
