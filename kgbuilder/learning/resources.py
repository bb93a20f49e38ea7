"""The graph, the corpus's space, a thesaurus and norms, from a project or from files."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from classifiers.knowledge.graph import Knowledge
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.space import Space
from classifiers.knowledge.thesaurus import Thesaurus
from classifiers.vectors import Array
from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.indexing import update_indexes
from kgbuilder.corpus.ingest import Ingest
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.learning.sentences import keys_of
from kgbuilder.reading.files import read_lines, require_file
from kgbuilder.reading.tables import name_key, read_tables
from kgbuilder.settings import AnyPath, CorpusPath, paths
from kgbuilder.text.overlay import Protected
from kgbuilder.text.tokens import NEW_SENTENCE
from ontology.errors import MetaphorKGError
from ontology.lexicon.statements import bundled_statements
from ontology.stages import Scheme
from ontology.store.layers import Facts
from ontology.terms import Names

_SPACE_WORDS = 50_000_000
"""Of a larger corpus, shards are taken at even steps, to keep the space within memory."""


def existing(given: AnyPath | Iterable[AnyPath] | None) -> list[Path]:
    found = paths(given or ())
    for path in found:
        if not path.exists():
            raise MetaphorKGError("There is no such file or folder.", "Check the path.", path)
    return found


def bundled_facts() -> Facts:
    return Facts(bundled_statements(Names("urn:lexicon:"), Scheme.bundled("levinger")))


def graph_of(facts: Facts) -> Knowledge:
    return Knowledge(facts, keys_of)


def plain() -> Resources:
    """For features that need no project."""
    return Resources(lambda: graph_of(bundled_facts()), lambda: Space.from_sentences([]))


def space_of(corpus: Corpus) -> Space:
    rows: dict[str, int] = {}
    numbers = {
        language: np.array(
            [rows.setdefault(key, len(rows)) for key in part.words["key"].to_pylist()]
        )
        for language, part in corpus.languages.items()
    }

    def stretches() -> Iterator[tuple[Array, Array]]:
        for language, part in corpus.languages.items():
            step = math.ceil(part.frequencies({}).sum() / _SPACE_WORDS) or 1
            for shard, ids in zip(part.shards[::step], part.word_ids[::step], strict=True):
                tokens = shard.tokens
                yield numbers[language][ids[tokens.ids]], np.cumsum(tokens.gaps == NEW_SENTENCE)

    return Space.from_stretches(list(rows), stretches())


def index_files(files: Sequence[Path], folder: Path) -> Corpus:
    """A corpus outside any project, indexed in a scratch folder."""
    manifest = Manifest()
    ingest = Ingest(folder, manifest, lambda _: None)
    ingest.read([CorpusPath(str(path.resolve())) for path in files], None)
    update_indexes(folder / "corpus", manifest, Protected((), ()), None, lambda _: None)
    if ingest.reading.problems or not manifest.vocabularies:
        raise MetaphorKGError.from_problems(
            "The corpus is empty or faulty.", ingest.reading.problems
        )
    return Corpus(folder / "corpus", manifest)


def read_thesaurus(files: Iterable[Path]) -> Thesaurus:
    return Thesaurus.from_lines(chain.from_iterable(map(read_lines, files)), keys_of)


def read_norms(path: Path) -> dict[str, float]:
    """A table with `word` and `concreteness` or `abstractness`, on any scale; or Brysbaert's."""
    columns = ("concreteness", "concm", "abstractness")
    for table in read_tables(require_file(path), lambda row: "word" in map(name_key, row)):
        names = list(map(name_key, table.header or ()))
        if column := next((name for name in columns if name in names), None):
            sign, found = -1 if column == "abstractness" else 1, {}
            for number, cells in table.rows:
                try:
                    found[cells[names.index("word")]] = sign * float(
                        cells[names.index(column)].replace(",", ".")
                    )
                except (ValueError, IndexError):
                    raise MetaphorKGError("Its rating is not a number.", "", path, number) from None
            values = np.array(list(found.values()))
            if len(values) and np.isfinite(values).all() and np.ptp(values):
                scaled = ((values - values.min()) / np.ptp(values)).tolist()
                keys = keys_of(list(found))
                # A lemma's own rating comes before that of one of its inflections.
                own = {k: v for k, w, v in zip(keys, found, scaled, strict=True) if k == w}
                return dict(zip(keys, scaled, strict=True)) | own
    raise MetaphorKGError("It holds no norms.", "It needs `word` and `concreteness` columns.", path)
