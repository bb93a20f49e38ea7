"""`project.toml`: the format version and the options of the last build."""

import os
import tomllib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import tomli_w

from kgbuilder.reading.documents import SPLITS
from ontology.errors import MetaphorKGError
from ontology.store.database import FORMAT, refuse_newer

AnyPath = str | os.PathLike[str]

FILE = "project.toml"
GRAPH = "graph.sqlite"
METHODS = ("window", "nearest")
MAX_SPAN = 100


def _require(name: str, value: object, holds: bool, wanted: str) -> None:
    if not holds:
        raise MetaphorKGError(f"--{name} must be {wanted}, not {value!r}.")


def require_count(name: str, value: object, least: int = 0) -> None:
    fits = isinstance(value, int) and not isinstance(value, bool) and least <= value < 2**31
    _require(name, value, fits, f"a whole number from {least} up")


def require_language(language: object) -> None:
    _require("language", language, language in (None, "zh", "en"), "zh or en")


@dataclass(frozen=True)
class CorpusPath:
    """A corpus file or folder, with the options for reading it."""

    path: str
    language: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    split: str = "file"

    def __post_init__(self) -> None:
        require_language(self.language)
        _require("split", self.split, self.split in SPLITS, " or ".join(SPLITS))


@dataclass(frozen=True)
class Counting:
    """How collocates are counted and how many are kept. None is a default that suits the data."""

    top: int = 20
    span: int = 5
    method: str = "window"
    min_count: int | None = None
    idf: float | None = None
    keep_stopwords: bool = False

    def __post_init__(self) -> None:
        require_count("top", self.top)
        require_count("span", self.span, 1)
        require_count("min-count", 1 if self.min_count is None else self.min_count)
        _require("span", self.span, self.span <= MAX_SPAN, f"at most {MAX_SPAN}")
        _require("method", self.method, self.method in METHODS, " or ".join(METHODS))
        _require("idf", self.idf, self.idf is None or self.idf >= 0, "a number from 0 up")


@dataclass(frozen=True)
class Settings:
    stages: str = "levinger"
    corpus: tuple[CorpusPath, ...] = ()
    seeds: tuple[str, ...] = ()
    dictionary: str | None = None
    stopwords: str | None = None
    counting: Counting = Counting()

    @classmethod
    def read(cls, project: Path) -> "Settings":
        path = project / FILE
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            refuse_newer(data.pop("format"), path)
            own = {f.name: data.pop(f.name) for f in fields(Counting) if f.name in data}
            corpus = tuple(CorpusPath(**entry) for entry in data.pop("corpus", ()))
            seeds = tuple(data.pop("seeds", ()))
            return cls(**data, corpus=corpus, seeds=seeds, counting=Counting(**own))
        except (ValueError, TypeError, KeyError) as error:
            cause = f"It cannot be used: {str(error).rpartition('() ')[2]}."
            raise MetaphorKGError(cause, "Undo your last edit of it.", path) from error

    def write(self, project: Path) -> None:
        data = asdict(self, dict_factory=_without_none)
        counting = data.pop("counting")
        draft = project / f"{FILE}.new"
        with draft.open("wb") as file:
            tomli_w.dump({"format": FORMAT, **data, **counting}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(project / FILE)


def _without_none(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in pairs if value is not None}


def paths(given: AnyPath | Iterable[AnyPath]) -> list[Path]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(path).expanduser() for path in several]


def portable(path: Path, project: Path) -> str:
    """A path to keep: relative if it is inside the project, so that the two can move together."""
    path = path.resolve()
    inside = path.is_relative_to(project)
    return (path.relative_to(project) if inside else path).as_posix()
