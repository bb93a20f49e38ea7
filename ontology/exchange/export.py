"""Writes the graph to a file, in the format that its extension names."""

import hashlib
import os
import re
from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from ontology.errors import MetaphorKGError
from ontology.exchange import seal
from ontology.exchange.snapshot import Snapshot
from ontology.store.axioms import as_ntriples, as_quads
from ontology.store.database import transaction
from ontology.terms import MKG, OWL, A, Names, describe, digest, parts, text

RDF_FORMATS = {
    ".owl": RdfFormat.RDF_XML,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
}
SUFFIXES = (*RDF_FORMATS, ".graphml", ".xlsx")
_NOT_IN_XML = [
    *(chr(code).encode() for code in (*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF)),
    b"<oxprefix: ",  # how pyoxigraph writes a property that ends in no XML name
]


def export(graph: Path, path: Path, *, compact: bool = False, force: bool = False) -> None:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        remedy = "End it in .owl (RDF/XML), .ttl, .nt, .graphml or .xlsx."
        raise MetaphorKGError("The file's name does not say a format.", remedy, path)
    if not path.parent.is_dir() or path.is_dir():
        cause = "This is a folder." if path.is_dir() else "Its folder does not exist."
        raise MetaphorKGError(cause, "Check the path.", path)
    with transaction(graph) as store:
        snapshot, imported = Snapshot(store), store.setting("imported") or []
    held = path.read_bytes() if path.is_file() and not force else b""
    if held and not seal.is_untouched(held) and content_hash(held) not in imported:
        remedy = "Import its edits first, choose another name, or overwrite it with --force."
        raise MetaphorKGError("This file holds work that is not in the project.", remedy, path)
    if suffix == ".graphml":
        from ontology.exchange.network import as_graphml

        data = seal.sealed_xml(as_graphml(snapshot.facts, snapshot.names))
    elif suffix == ".xlsx":
        from ontology.exchange.workbook import as_workbook

        data = seal.sealed_zip(as_workbook(snapshot.facts, compact=compact))
    else:
        statements = sorted(snapshot.compact() if compact else snapshot.statements)
        export_id = digest(*statements)
        data = as_rdf(statements, snapshot.names, RDF_FORMATS[suffix], export_id)
        with transaction(graph, write=True) as store:
            of_file, of_export = base_names(export_id, path)
            store.set_base(of_file, statements)
            store.set_base(of_export, statements, same_as=of_file)
    _write_whole(path, data)


def base_names(export_id: str, path: Path) -> tuple[str, str]:
    """The same file is merged against its last import, and a copy of it against the export."""
    return f"file:{export_id}:{path.resolve()}", f"export:{export_id}"


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def as_rdf(statements: list[str], names: Names, syntax: RdfFormat, export_id: str) -> bytes:
    header = describe(names.ontology, (A, OWL.Ontology), (MKG.exportId, text(export_id)))
    # A subject's statements stay together, its classes first.
    lines = header + sorted(statements, key=lambda line: line.replace(A, "", 1))
    if syntax == RdfFormat.N_TRIPLES:
        return seal.sealed_text(as_ntriples(lines).encode())
    data = serialize(as_quads(lines), format=syntax, prefixes=names.prefixes) or b""
    if syntax == RdfFormat.TURTLE:
        return seal.sealed_text(data)
    if any(piece in data for piece in _NOT_IN_XML):
        odd = [line for line in lines if not re.search(r"[^\W\d][\w.-]*>$", parts(line)[1])]
        what = f"the property {parts(odd[0])[1]}" if odd else "a text with a control character"
        raise MetaphorKGError(f"RDF/XML cannot hold {what}.", "Export to Turtle (.ttl) instead.")
    # An XML reader turns a bare carriage return into a line feed.
    return seal.sealed_xml(data.replace(b"\r", b"&#13;"))


def _write_whole(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        cause = f"It cannot be written: {error.strerror}."
        raise MetaphorKGError(cause, "Is it open in another program?", path) from error
    finally:
        draft.unlink(missing_ok=True)
