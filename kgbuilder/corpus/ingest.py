"""Reads the files that are new or changed into shards, and tallies what was read and dropped."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from kgbuilder.corpus import shards, workers
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.corpus.workers import Workers
from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.settings import FILE, GRAPH, CorpusPath, portable
from kgbuilder.text.script import language_of
from ontology.errors import MetaphorKGError, Problem
from ontology.terms import digest

_READERS_VERSION = "1"
"""Raise it when cleaning or the base segmentation changes, so that files are read again."""


@dataclass
class Reading:
    files: int = 0
    unchanged: int = 0
    missing: int = 0
    """Files that are no longer where they were. Their text stays in the project."""
    unknown: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)


class Ingest:
    """Adds to a manifest. The shards that it writes count only when that is committed."""

    def __init__(self, project: Path, manifest: Manifest, progress: Callable[[str], None]) -> None:
        self._project, self._manifest, self._progress = project, manifest, progress
        self._writers: dict[str, shards.ShardWriter] = {}
        self._characters = 0
        self.reading = Reading()

    def read(self, corpora: Iterable[CorpusPath], where_to: Workers) -> None:
        for _ in workers.run(shards.segment_shard, self._shards(corpora), where_to):
            pass

    def _shards(self, corpora: Iterable[CorpusPath]) -> Iterator[tuple[Path, str]]:
        found = self._files(corpora)
        self.reading.missing = len(self._manifest.files.keys() - found.keys())
        for key, (source, language) in found.items():
            try:
                yield from self._read_file(key, source, language)
            except MetaphorKGError as error:
                self.reading.problems += error.problems
        for language in list(self._writers):
            yield self._close(language)

    def _files(self, corpora: Iterable[CorpusPath]) -> dict[str, tuple[Source, str | None]]:
        found = {}
        for corpus in corpora:
            root = self._project / corpus.path
            known, unknown = list_files(root) if root.exists() else ([], [])
            self.reading.unknown += [p.name for p in unknown if not self._is_own(p)]
            for path in (path for path in known if not self._is_own(path)):
                name = _readable(path.relative_to(root.parent).as_posix())
                source = Source(path, name, corpus.encoding, corpus.text_column, corpus.split)
                found[portable(path, self._project)] = source, corpus.language
        return found

    def _is_own(self, path: Path) -> bool:
        """A project may lie inside its corpus folder."""
        own = (FILE, GRAPH, "build.lock")
        return path.is_relative_to(self._project) and (path.suffix == ".arrow" or path.name in own)

    def _read_file(
        self, key: str, source: Source, language: str | None
    ) -> Iterator[tuple[Path, str]]:
        options = (source.name, source.encoding, source.text_column, source.split, language)
        stamp = digest(_READERS_VERSION, _size_and_time(source.path), repr(options))
        if self._manifest.files.get(key, {}).get("stamp") == stamp:
            self.reading.unchanged += 1
            return
        version = ""  # which a file without text keeps
        place = {"file": _readable(source.path.name), "folder": _readable(source.path.parent.name)}
        for number, document in enumerate(read_documents(source)):
            version = version or shards.new_name("file")
            own = language or language_of("\n".join(unit.text for unit in document.units[:20]))
            writer = self._writers.setdefault(own, shards.ShardWriter())
            writer.add(replace(document, metadata=place | document.metadata), version, number)
            if writer.size >= shards.SIZE:
                yield self._close(own)
        # Only now do its documents count: a file that fails halfway leaves its last version.
        # One with rows left out is read on every build, so that they are reported until mended.
        self._manifest.files[key] = {"stamp": "" if source.problems else stamp, "version": version}
        self.reading.files += 1
        self.reading.dropped += source.dropped
        self.reading.problems += source.problems

    def _close(self, language: str) -> tuple[Path, str]:
        writer, name = self._writers.pop(language), shards.new_name("text")
        writer.write(self._project / "corpus" / name)
        self._manifest.shards[name] = {"language": language, "index": ""}
        self._characters += writer.size
        self._progress(f"Reading and segmenting: {self._characters:,} characters")
        return self._project / "corpus" / name, language


def _size_and_time(path: Path) -> str:
    try:
        status = path.stat()
    except OSError as error:
        raise MetaphorKGError(f"It cannot be opened: {error.strerror}.", "", path) from error
    return f"{status.st_size} {status.st_mtime_ns}"


def _readable(name: str) -> str:
    """An archive from another system can leave a file name that is not valid Unicode."""
    return os.fsencode(name).decode(errors="backslashreplace")
