"""`Project`: querying, exchanging, checking and undoing the graph."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgbuilder.project.base import Base, frame
from kgbuilder.settings import AnyPath, portable
from ontology.errors import MetaphorKGError
from ontology.sparql.messages import SPARQL_JSON, Answer, Request
from ontology.sparql.pool import MEMORY_GB, TIMEOUT
from ontology.sparql.results import as_rows, as_w3c
from ontology.sparql.saved import save_query, saved_queries, saved_query
from ontology.store.database import transaction

if TYPE_CHECKING:
    import networkx
    import pandas as pd
    import rdflib

    from ontology.store.merge import Outcome


class GraphMethods(Base):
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

        answer = self.answer(
            Request(saved_query(saved, self.path) if saved else sparql), timeout, memory
        )
        if answer.media_type != SPARQL_JSON:
            return as_rdflib(answer.body, self.names)
        results = as_w3c(answer)
        if "boolean" in results:
            return bool(results["boolean"])
        rows = as_rows(results)
        return frame(rows.rows, rows.columns)

    def queries(self) -> dict[str, str]:
        """The saved queries by name, the project's own first."""
        return saved_queries(self.path)

    def save_query(self, name: str, sparql: str) -> None:
        """Keep a query in the project's `queries` folder, under a name that is still free."""
        self._graph()
        save_query(self.path, name, sparql)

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
        from kgbuilder.judging.returns import read_returned, take_back
        from kgbuilder.sheets.merging import import_sheet, is_sheet
        from ontology.exchange.importing import import_file

        path = Path(file).expanduser()
        if not is_sheet(path):
            return import_file(self._graph(), path, force=force, dry_run=dry_run)
        returned = read_returned(path)
        with transaction(self._graph(), write=True, rehearsal=dry_run) as store:
            if returned is not None:
                return take_back(store, self._view(store), path, returned, coder)
            return import_sheet(store, portable(path, self.path), path, coder, force=force)

    def check(self, *, reason: bool = False) -> "pd.DataFrame":
        """What is wrong, or worth a look. With `reason`, run HermiT and keep what it infers."""
        from ontology import checks, reasoning

        snapshot = self._snapshot()
        findings = list(checks.check(snapshot.layers, snapshot.names))
        findings += reasoning.reason(self._graph()) if reason else []
        return frame(map(astuple, findings), ["level", "subject", "message"])

    def history(self, change: int | None = None) -> "pd.DataFrame":
        """The change sets, newest first; or one's statements, each with its file and row."""
        with self._store() as store:
            if change is None:
                columns = ["change", "time", "author", "reason", "added", "removed"]
                return frame(store.history(), columns)
            shorten = store.names().shorten
            rows = [
                (action, shorten(line), *origin) for action, line, *origin in store.edits(change)
            ]
            known = 0 < change <= store.revision().change
        if not known:
            raise MetaphorKGError(f"There is no change {change}.", "See `metaphorkg history`.")
        return frame(rows, ["action", "statement", "file", "row"]).astype({"row": "Int64"})

    def undo(self, change: int | None = None) -> int:
        """Reverse a change set, by default the latest. Returns its number."""
        from kgbuilder.building.build import undo

        return undo(self.path, change, self.view().derived, self._progress)

    def serve(self, port: int = 3030, timeout: float = TIMEOUT, memory: float = MEMORY_GB) -> None:
        """Answer SPARQL at http://127.0.0.1:PORT/sparql until interrupted."""
        from kgbuilder.launch import serve

        self.answer(Request("ASK {}"), timeout, memory)
        serve(lambda request: self.answer(request, timeout, memory), port, self._progress)

    def dashboard(self, port: int | None = None, *, browser: bool = True) -> None:
        """Show the dashboard until interrupted. With no project yet, it offers to start one."""
        from kgbuilder.launch import dashboard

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
