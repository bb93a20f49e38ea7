"""`Project`, the public API: a method for each command.

Methods import what they need, so that a query waits for neither pandas nor the segmenter.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kgbuilder.settings import FILE, GRAPH, AnyPath, Settings, paths, portable, require_count
from ontology.errors import MetaphorKGError
from ontology.sparql.messages import SPARQL_JSON, Answer, Request
from ontology.sparql.pool import MEMORY_GB, TIMEOUT, QueryPool
from ontology.sparql.results import as_rows, as_w3c
from ontology.sparql.saved import saved_query
from ontology.store.database import Store, transaction
from ontology.terms import Names

if TYPE_CHECKING:
    import networkx
    import pandas as pd
    import rdflib

    from classifiers.examples import Dataset
    from classifiers.knowledge.resources import Resources
    from kgbuilder.building.report import BuildReport
    from kgbuilder.corpus.index import Corpus
    from kgbuilder.learning.models import Trained
    from kgbuilder.lookup import Lookup
    from ontology.exchange.snapshot import Snapshot
    from ontology.store.merge import Outcome


class Project:
    """A project folder. Several objects, threads and processes may use one at the same time."""

    def __init__(self, path: AnyPath = ".", progress: Callable[[str], None] | None = None) -> None:
        """The folder need not exist until `build`. `progress` is told what a long job is doing."""
        self.path = Path(path).expanduser().resolve()
        self._progress = progress or (lambda _: None)
        self._pool = QueryPool(self.path / GRAPH)
        self._corpus: Corpus | None = None
        if (self.path / FILE).is_file():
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
        self._corpus = None

    def build(
        self,
        corpus: AnyPath | Iterable[AnyPath] = (),
        seeds: AnyPath | Iterable[AnyPath] = (),
        *,
        remove: AnyPath | Iterable[AnyPath] = (),
        **options: Any,
    ) -> "BuildReport":
        """Add and update. `options` are the command's, such as `top=50` or `stages="knapp"`."""
        from kgbuilder.building.build import build
        from kgbuilder.building.options import Request

        request = Request(paths(corpus), paths(seeds), paths(remove), **options)
        return build(self.path, request, self._progress)

    def demo(self) -> "BuildReport":
        """Build the bundled example here."""
        from kgbuilder.building.demo import copy_example

        return self.build(*copy_example(self.path))

    def kwic(
        self,
        word: str,
        *,
        limit: int = 50,
        width: int | None = None,
        where: Mapping[str, object] | None = None,
    ) -> "pd.DataFrame":
        """A concordance; `limit=0` gives every line. `attrs["hits"]` says how many there are."""
        found = self.lookup().kwic(word, limit, width, where)
        return _frame(found.rows, found.columns, **found.about)

    def collocates(
        self,
        word: str,
        *,
        where: Mapping[str, object] | None = None,
        language: str | None = None,
        **counting: Any,
    ) -> "pd.DataFrame":
        """Ranked by logDice. `counting` overrides the last build's `span`, `top` and the rest."""
        found = self.lookup().collocates(word, where, language, **counting)
        return _frame(found.rows, found.columns, **found.about)

    def query(
        self,
        sparql: str = "",
        *,
        saved: str | None = None,
        timeout: float = TIMEOUT,
        memory: float = MEMORY_GB,
    ) -> "pd.DataFrame | bool | rdflib.Graph":
        """SELECT gives a data frame, ASK a bool, and CONSTRUCT or DESCRIBE an rdflib graph."""
        from ontology.exchange.libraries import as_rdflib

        answer = self.answer(Request(saved_query(saved) if saved else sparql), timeout, memory)
        if answer.media_type != SPARQL_JSON:
            return as_rdflib(answer.body, self.names)
        results = as_w3c(answer)
        if "boolean" in results:
            return bool(results["boolean"])
        rows = as_rows(results)
        return _frame(rows.rows, rows.columns)

    def answer(
        self, request: Request, timeout: float = TIMEOUT, memory: float = MEMORY_GB
    ) -> Answer:
        """A query's answer as bytes, in a W3C format."""
        if not (timeout > 0 and memory > 0):
            raise MetaphorKGError("--timeout and --memory must be more than 0.")
        self._graph()
        return self._pool.ask(request, timeout, memory)

    def export(self, file: AnyPath, *, compact: bool = False, force: bool = False) -> None:
        """The format is told by the extension: .owl, .ttl, .nt, .graphml or .xlsx."""
        from ontology.exchange.export import export

        export(self._graph(), Path(file).expanduser(), compact=compact, force=force)

    def import_file(
        self, file: AnyPath, *, coder: str | None = None, force: bool = False, dry_run: bool = False
    ) -> "Outcome":
        """Merge an ontology, or a seed or annotation sheet, as one change set."""
        from kgbuilder.sheets.merging import import_sheet, is_sheet
        from ontology.exchange.importing import import_file

        path = Path(file).expanduser()
        if not is_sheet(path):
            return import_file(self._graph(), path, force=force, dry_run=dry_run)
        with transaction(self._graph(), write=True, rehearsal=dry_run) as store:
            return import_sheet(store, portable(path, self.path), path, coder, force=force)

    def check(self, *, reason: bool = False) -> "pd.DataFrame":
        """What is wrong, or worth a look. With `reason`, run HermiT and keep what it infers."""
        from ontology import checks, reasoning

        snapshot = self._snapshot()
        findings = list(checks.check(snapshot.layers, snapshot.names))
        findings += reasoning.reason(self._graph()) if reason else []
        return _frame(map(astuple, findings), ["level", "subject", "message"])

    def history(self, change: int | None = None) -> "pd.DataFrame":
        """The change sets, newest first; or one's statements, each with its file and row."""
        with self._store() as store:
            if change is None:
                columns = ["change", "time", "author", "reason", "added", "removed"]
                return _frame(store.history(), columns)
            shorten = store.names().shorten
            rows = [
                (action, shorten(line), *origin) for action, line, *origin in store.edits(change)
            ]
        if not rows:
            raise MetaphorKGError(f"There is no change {change}.", "See `metaphorkg history`.")
        return _frame(rows, ["action", "statement", "file", "row"]).astype({"row": "Int64"})

    def undo(self, change: int | None = None) -> int:
        """Reverse a change set, by default the latest. Returns its number."""
        from kgbuilder.building.build import undo

        self._graph()
        return undo(self.path, change, self._progress)

    def train(
        self,
        file: AnyPath | None = None,
        model: str = "maxent",
        name: str | None = None,
        **options: Any,
    ) -> "Trained":
        """Train on the judgements, or on a labelled file, and save the model under `name`."""
        from kgbuilder.building.build import regrade
        from kgbuilder.learning import models, workbench

        self._graph()
        bench = workbench.Workbench(self.path, workbench.Options(**options))
        trained = models.train(bench, file, model, name or model, self._progress)
        regrade(self.path, trained.name, trained.grades, self._progress)
        return trained

    def evaluate(
        self, file: AnyPath | None = None, model: str | Iterable[str] | None = None, **options: Any
    ) -> "pd.DataFrame":
        """A row for each model, the baseline and each ablation. With a file, needs no project."""
        from kgbuilder.learning.evaluating import evaluate

        names = (
            model.split(",")
            if isinstance(model, str)
            else [n for m in model or () for n in m.split(",")]
        )
        return evaluate(self.path, file, names, options, self._progress)

    def examples(self, file: AnyPath | None = None, **options: Any) -> "tuple[Dataset, Resources]":
        """What `train` would learn from, and what its features would draw on."""
        from kgbuilder.learning.workbench import Options, Workbench

        bench = Workbench(self.path, Options(**options))
        return bench.dataset(file), bench.resources

    def predict(self, file: AnyPath, model: str = "maxent") -> "pd.DataFrame":
        """A saved model's label for each row of a table."""
        from kgbuilder.learning.models import predict

        self._graph()
        return _frame(predict(self.path, file, model), ["text", "word", "prediction", "score"])

    def new_words(self, *, top: int = 50, min_count: int = 5) -> "pd.DataFrame":
        """What holds together in the corpus and is in no dictionary, the most cohesive first."""
        from kgbuilder.corpus.newwords import new_words

        require_count("top", top)
        require_count("min-count", min_count, 1)
        found = new_words(self.lookup().corpus, min_count)
        return _frame(found[: top or None], ["word", "count", "cohesion"])

    def serve(self, port: int = 3030, timeout: float = TIMEOUT, memory: float = MEMORY_GB) -> None:
        """Answer SPARQL at http://127.0.0.1:PORT/sparql until interrupted."""
        from kgbuilder.launch import serve

        self.answer(Request("ASK {}"), timeout, memory)
        serve(lambda request: self.answer(request, timeout, memory), port, self._progress)

    def dashboard(self, port: int | None = None, *, browser: bool = True) -> None:
        """Show the dashboard until interrupted."""
        from kgbuilder.launch import dashboard

        self._graph()
        dashboard(self.path, port, self._progress, browser=browser)

    def to_rdflib(self) -> "rdflib.Graph":
        """What an export holds. Changing it changes nothing in the project."""
        from ontology.exchange.libraries import as_rdflib
        from ontology.store.axioms import as_ntriples

        return as_rdflib(as_ntriples(self._snapshot().statements), self.names)

    def to_owlready(self) -> Any:
        """The same, as an owlready2 ontology in a world of its own."""
        from ontology.exchange.libraries import as_owlready

        return as_owlready(self._snapshot().statements, self.names)

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """Seeds, collocates, domains and stages, as in a GraphML export."""
        from ontology.exchange.network import as_network

        return as_network(self._snapshot().facts, self.names)

    @property
    def names(self) -> Names:
        """The project's base IRI and prefixes."""
        with self._store() as store:
            return store.names()

    def _graph(self) -> Path:
        if not (self.path / FILE).is_file():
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


def _frame(rows: Iterable[Iterable[Any]], columns: list[str], **about: Any) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame([list(row) for row in rows], columns=columns)
    frame.attrs.update(about)
    return frame
