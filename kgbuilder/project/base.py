"""What every part of `Project` shares: the folder, its store, and what is kept open."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kgbuilder.settings import FILE, GRAPH, AnyPath, Settings
from ontology.errors import MetaphorKGError
from ontology.sparql.pool import QueryPool
from ontology.store.database import Store, transaction
from ontology.terms import Names

if TYPE_CHECKING:
    import pandas as pd

    from kgbuilder.corpus.index import Corpus
    from kgbuilder.detecting.context import Context
    from kgbuilder.lookup import Lookup
    from kgbuilder.reporting.material import Material
    from kgbuilder.view import View, Viewer
    from ontology.exchange.snapshot import Snapshot


class Base:
    def __init__(self, path: AnyPath = ".", progress: Callable[[str], None] | None = None) -> None:
        """The folder need not exist until `build`. `progress` is told what a long job is doing."""
        self.path = Path(path).expanduser().resolve()
        self._progress = progress or (lambda _: None)
        self._pool = QueryPool(self.path / GRAPH)
        self._corpus: Corpus | None = None
        self._viewer: Viewer | None = None
        self._known: tuple[View, Context] | None = None
        self._material: Material | None = None
        if self.exists:
            Settings.read(self.path)  # a newer format is refused before anything is touched

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the query workers and let go of the corpus's files."""
        self._pool.close()
        self._corpus = self._material = None

    @property
    def names(self) -> Names:
        """The project's base IRI and prefixes."""
        with self._store() as store:
            return store.names()

    @property
    def exists(self) -> bool:
        """Whether it has been built."""
        return (self.path / FILE).is_file()

    def lookup(self) -> "Lookup":
        """The corpus as it is now, kept open for as long as no build changes it."""
        from kgbuilder.corpus.index import Corpus
        from kgbuilder.corpus.manifest import Manifest
        from kgbuilder.lookup import Lookup

        with self._store() as store:
            manifest = Manifest.from_json(store.setting("corpus"))
            words = store.setting("seeds"), store.setting("stopwords")
        if self._corpus is None or self._corpus.manifest != manifest:
            self._corpus = Corpus(self.path / "corpus", manifest)
        return Lookup(self._corpus, Settings.read(self.path).counting, *words)

    def _graph(self) -> Path:
        if not self.exists:
            remedy = "Name one with -p, or make one with `metaphorkg build` or `metaphorkg demo`."
            raise MetaphorKGError("There is no project here.", remedy, self.path)
        if not (self.path / GRAPH).is_file():
            raise MetaphorKGError(
                "The project's graph is missing.", "Restore it.", self.path / GRAPH
            )
        return self.path / GRAPH

    def _store(self) -> AbstractContextManager[Store]:
        return transaction(self._graph())

    def _snapshot(self) -> "Snapshot":
        from ontology.exchange.snapshot import Snapshot

        with self._store() as store:
            return Snapshot(store)

    def view(self) -> "View":
        """The graph's statements as they are now."""
        with self._store() as store:
            return self._view(store)

    def _view(self, store: Store) -> "View":
        from kgbuilder.view import Viewer

        self._viewer = self._viewer or Viewer()
        return self._viewer(store)

    def _context(self) -> "Context":
        from kgbuilder.detecting.context import Context

        view = self.view()
        if not self._known or self._known[0] is not view:
            self._known = view, Context.from_facts(view.layers, view.facts, view.scheme)
        return self._known[1]

    @contextmanager
    def _writing(self) -> Iterator[tuple[Store, "View"]]:
        from ontology.lexicon.statements import is_current, update_bundled

        scheme = self.view().scheme
        with self._store() as store:
            current = is_current(store, scheme)
        if not current:  # an earlier release built it, and its schema may lack what is now written
            with transaction(self._graph(), write=True) as store:
                update_bundled(store, scheme)
        self.view()  # loading it would keep other writers waiting
        with transaction(self._graph(), write=True) as store:
            yield store, self._view(store)


def frame(rows: Iterable[Iterable[Any]], columns: list[str], **about: Any) -> "pd.DataFrame":
    import pandas as pd

    made = pd.DataFrame([list(row) for row in rows], columns=columns)
    made.attrs.update(about)
    return made
