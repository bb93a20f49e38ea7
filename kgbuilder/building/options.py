"""Turns what was asked of one build, and the options of the last, into this build's settings."""

from dataclasses import dataclass, field, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

from kgbuilder.reading.files import require_file
from kgbuilder.settings import AnyPath, CorpusPath, Counting, Settings, portable
from ontology.errors import MetaphorKGError
from ontology.stages import BUNDLED_SCHEMES


@dataclass(frozen=True)
class Request:
    """None, or nothing, means: as before."""

    corpus: list[Path] = field(default_factory=list)
    seeds: list[Path] = field(default_factory=list)
    remove: list[Path] = field(default_factory=list)
    force: bool = False
    stages: AnyPath | None = None
    dictionary: AnyPath | None = None
    stopwords: AnyPath | None = None
    base_iri: str | None = None
    workers: int | None = None
    scheduler: str | None = None
    language: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    split: str | None = None
    top: int | None = None
    span: int | None = None
    method: str | None = None
    min_count: int | None = None
    idf: float | None = None
    keep_stopwords: bool | None = None

    def applied_to(self, before: Settings, project: Path) -> Settings:
        sheets = (portable(path, project) for path in self.seeds)
        return Settings(
            self._scheme(project) or before.stages,
            self._corpora(before, project),
            tuple(dict.fromkeys([*before.seeds, *sheets])),
            _word_file(self.dictionary, before.dictionary, project),
            _word_file(self.stopwords, before.stopwords, project),
            replace(before.counting, **self._given(Counting)),
        )

    def _given(self, kind: type) -> dict[str, Any]:
        values = {f.name: getattr(self, f.name, None) for f in fields(kind)}
        return {name: value for name, value in values.items() if value is not None}

    def _corpora(self, before: Settings, project: Path) -> tuple[CorpusPath, ...]:
        """Reading options go with the paths given beside them, or else with every path."""
        corpora = {corpus.path: corpus for corpus in before.corpus}
        for path in self.corpus:
            if not path.exists():
                raise MetaphorKGError("There is no such file or folder.", "Check the path.", path)
        for key in [portable(path, project) for path in self.corpus] or list(corpora):
            corpora[key] = replace(corpora.get(key, CorpusPath(key)), **self._given(CorpusPath))
        kept = tuple(c for c in corpora.values() if not self.removes(project / c.path))
        for path, corpus in product(self.remove, kept):
            if path.exists() and path.resolve().is_relative_to(project / corpus.path):
                cause = f"It lies in the corpus {corpus.path}, and would be read again."
                raise MetaphorKGError(cause, "Move it out, and then run this again.", path)
        return kept

    def removes(self, path: Path) -> bool:
        return any(path.is_relative_to(removed.resolve()) for removed in self.remove)

    def _scheme(self, project: Path) -> str | None:
        if self.stages is None:
            return None
        if str(self.stages).lower() in BUNDLED_SCHEMES:
            return str(self.stages).lower()
        if not Path(self.stages).is_file():
            remedy = f"Give {', '.join(BUNDLED_SCHEMES)} or the path of a sheet."
            raise MetaphorKGError(f"There is no stage scheme {str(self.stages)!r}.", remedy)
        return portable(Path(self.stages), project)


def _word_file(given: AnyPath | None, before: str | None, project: Path) -> str | None:
    if given is None or given == "none":
        return None if given else before
    return portable(require_file(Path(given)), project)
