"""The graph with its entailments, kept so that the next process need not work them out again."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import pyoxigraph
from pyoxigraph import RdfFormat

from ontology.store.database import Store

_END = b"# end\n"


def path_for(graph: Path, store: Store) -> Path:
    """Named by all that it was made from. A revision's number is not enough: copies diverge."""
    stamp = hashlib.sha256(repr((store.revision().layers, store.stated_hash())).encode())
    for source in sorted(Path(__file__).parents[1].glob("s*/*.py")):
        stamp.update(source.read_bytes())
    return graph.with_name("cache") / f"graph-{stamp.hexdigest()[:16]}.nt"


def read(path: Path) -> pyoxigraph.Store | None:
    with suppress(OSError, SyntaxError):
        if (data := path.read_bytes()).endswith(_END):
            (store := pyoxigraph.Store()).bulk_load(data, RdfFormat.N_QUADS, lenient=True)
            return store
    return None


def write(path: Path, store: pyoxigraph.Store) -> None:
    """In a folder that cannot be written, every process starts afresh."""
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        for old in path.parent.glob("graph-*"):
            old.unlink()
        with (draft := path.with_suffix(f".{os.getpid()}")).open("wb") as file:
            file.write(store.dump(format=RdfFormat.N_QUADS) or b"")
            file.write(_END)
        draft.replace(path)
