"""A process that holds a project's graph in memory and answers queries on its standard input.

Each request gets two replies: None once the graph is up to date, then the answer or an error.
"""

import os
import pickle
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store, serialize

from ontology.errors import MetaphorKGError, QueryError
from ontology.sparql import cache, guard
from ontology.sparql.graph import Graph
from ontology.sparql.messages import Answer, Request
from ontology.store.database import Revision, transaction


class Session:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._revision = Revision(0, ())
        self._prefixes: dict[str, str] = {}
        self._graph: Graph | None = None
        self._store = Store()

    def catch_up(self) -> None:
        with transaction(self._path) as store:
            revision, first = store.revision(), not self._revision.layers
            self._prefixes = store.names().prefixes
            if revision == self._revision:
                return
            kept = cache.path_for(self._path, store) if first else None
            if kept and (loaded := cache.read(kept)) is not None:
                self._store, self._revision = loaded, revision
                return
            fresh = (
                not self._graph
                or revision.layers != self._revision.layers
                or revision.change < self._revision.change
            )
            layers = store.layers("bundled", "derived", "inferred") if fresh else None
            changes = [] if fresh else range(self._revision.change + 1, revision.change + 1)
            edits = [store.edit(change) for change in changes]
        # The slow part comes after the transaction, so that it keeps no writer waiting.
        if layers:
            self._graph = Graph(layers)
            self._graph.entail()
        assert self._graph
        for edit in edits:
            self._graph.follow(edit)
        self._store, self._revision = self._graph.store, revision
        if kept:
            cache.write(kept, self._store)

    def answer(self, request: Request) -> Answer:
        guard.check(request.query, self._prefixes)
        result = self._store.query(request.query, prefixes=self._prefixes)
        if isinstance(result, QueryTriples):
            if not request.graph_type:
                return Answer(None, b"")
            syntax = RdfFormat.from_media_type(request.graph_type)
            body = serialize(result, format=syntax, prefixes=self._prefixes)
            return Answer(request.graph_type, body or b"")
        if not request.table_type:
            return Answer(None, b"")
        body = result.serialize(format=QueryResultsFormat.from_media_type(request.table_type))
        return Answer(request.table_type, body or b"")


def _listen(requests: SimpleQueue[Request]) -> None:
    """Read on while a query runs, so that the worker never outlives its parent."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _reply(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    session = Session(Path(sys.argv[1]))
    requests: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    while True:
        request = requests.get()
        try:
            session.catch_up()
            _reply(None)
            _reply(session.answer(request))
        except MetaphorKGError as error:
            _reply(error)
        except (SyntaxError, RuntimeError, OSError, ValueError) as error:
            _reply(QueryError(f"The query could not be answered: {error}"))


if __name__ == "__main__":
    main()
