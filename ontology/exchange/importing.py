"""Merges an ontology file into the graph, against the export that it began as."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ontology.checks import illegal_puns
from ontology.errors import MetaphorKGError
from ontology.exchange import metanet
from ontology.exchange.export import base_names, content_hash
from ontology.exchange.parsing import read_bytes, read_triples
from ontology.exchange.snapshot import Snapshot, is_built_in
from ontology.store.axioms import Triple, from_triples
from ontology.store.database import Store, transaction
from ontology.store.layers import Facts, declaration
from ontology.store.merge import (
    Merge,
    Outcome,
    as_edit,
    difference,
    identities,
    keep_what_is_used,
    merge,
)
from ontology.terms import MKG, OWL, A, Names, parts, slug, statement, value_of

_OF_THE_FILE = (OWL.imports, OWL.versionIRI, MKG.exportId)
_DECLARATIONS = {
    OWL.NamedIndividual, OWL.Class, OWL.AnnotationProperty, OWL.ObjectProperty,
    OWL.DatatypeProperty, "<http://www.w3.org/2000/01/rdf-schema#Datatype>",
}  # fmt: skip


@dataclass(frozen=True)
class _File:
    statements: set[str]
    export_id: str
    notes: list[str]


def import_file(graph: Path, path: Path, *, force: bool = False, dry_run: bool = False) -> Outcome:
    with transaction(graph) as store:
        names = store.names()
    data = read_bytes(path)
    file = _read(data, path, names)
    with transaction(graph, write=True, rehearsal=dry_run) as store:
        own, exported = base_names(file.export_id, path)
        base = store.base(own) or _inherited_base(store, file, exported)
        snapshot = Snapshot(store)
        result = merge(base, file.statements, snapshot.statements)
        if base:
            _leave_out_what_editors_add(result, snapshot, base, store)
            keep_what_is_used(result, snapshot.layers.stated, base)
        if not (force or dry_run) and len(result.removed) > max(200, len(base) // 4):
            raise MetaphorKGError(
                f"It lacks {len(result.removed):,} of the {len(base):,} statements it was exported "
                "with, so it may be damaged. Nothing was changed.",
                "See them with --dry-run, and add --force if you meant to remove them.",
                path,
            )
        change = _commit(store, result, snapshot, path)
        if base and (change or base != file.statements):
            store.set_base(own, file.statements, change)
        store.set_setting(
            "imported", sorted({*(store.setting("imported") or ()), content_hash(data)})
        )
    notes = (*file.notes, *_notes(file, base, result, snapshot))
    return replace(Outcome.of(result, change, names, path.name), notes=notes)


def _inherited_base(store: Store, file: _File, exported: str) -> set[str]:
    """Under a new name, a file that has most of an imported one's edits was saved from it."""
    origin = best = store.base(exported) or set()
    most = 0
    for name in store.base_names(f"file:{file.export_id}:") if origin else ():
        edits = difference(earlier := store.base(name) or set(), origin)
        kept = len(edits) - len(difference(edits, file.statements))
        if kept > most and 2 * kept > len(edits):
            best, most = earlier, kept
    return best


def _read(data: bytes, path: Path, names: Names) -> _File:
    triples = read_triples(data, path, f"{names.base}imported/{slug(path.stem)}")
    headers = {s for s, p, o in triples if (p, o) == (A, OWL.Ontology)}
    ids = {s: value_of(o) for s, p, o in triples if p == MKG.exportId and s in headers}
    notes = [
        f"owl:imports {value} was not followed. To use that ontology, import its file too."
        for _, predicate, value in triples
        if predicate == OWL.imports
    ]
    if not ids and metanet.is_metanet(triples):
        return _File(from_triples(metanet.converted(triples)), "", [metanet.NOTE, *notes])
    # What is said of our own ontology stays with it, even if Protégé renamed it.
    renamed = {header: names.ontology for header in headers if header in ids or header[0] == "_"}
    kept: Iterator[Triple] = (
        (renamed.get(s, s), p, renamed.get(o, o))
        for s, p, o in triples
        if p not in _OF_THE_FILE and (p, o) != (A, OWL.Ontology)
    )
    # A file into which two exports were merged has no one base.
    return _File(from_triples(kept), "".join(ids.values()), notes)


def _leave_out_what_editors_add(
    result: Merge, snapshot: Snapshot, base: set[str], store: Store
) -> None:
    """Editors declare every term that is used, and may write out what a reasoner found."""
    result.removed -= {
        line
        for line in result.removed
        if line == declaration(subject := parts(line)[0]) and subject not in result.deleted
    }
    if not result.added:
        return
    used = {term for line in base for triple in line.split("\t") for term in parts(triple)}
    entailed = snapshot.graph.entailed() | {*store.layer("inferred")}
    for line in list(result.added):
        subject, predicate, value = parts(line)
        known = subject in used or is_built_in(subject)
        trivial = value == OWL.Thing and predicate == A
        declares = predicate == A and value in _DECLARATIONS and not snapshot.facts.about(subject)
        if line in entailed or (known and (trivial or declares)):
            result.added.remove(line)


def _commit(store: Store, result: Merge, snapshot: Snapshot, path: Path) -> int | None:
    edit = as_edit(result, snapshot.layers)
    staying = snapshot.statements - result.removed
    edit.add |= identities(result.added, Facts(store.layer("derived")), staying)
    # A stated domain takes the place of the lexicon's, so those that the user kept are stated too.
    for subject, predicate, _ in map(parts, result.added):
        if predicate in (MKG.sourceDomain, MKG.targetDomain):
            kept = (
                statement(subject, predicate, o) for o in snapshot.facts.values(subject, predicate)
            )
            edit.add |= {line for line in kept if line in staying}
    return store.commit(edit, f"Import {path.name}", dict.fromkeys(result.added, (path.name, None)))


def _notes(file: _File, base: set[str], result: Merge, snapshot: Snapshot) -> Iterator[str]:
    if file.export_id and not base:
        yield "This project did not export the file, so it only adds and removes nothing."
    after = (snapshot.statements - result.removed) | result.added
    yield from illegal_puns(after, snapshot.names) if result.added else ()
    if any(parts(line)[1:] == (A, MKG.SeedMetaphor) for line in result.added):
        yield "Run `metaphorkg build` to find the new seeds' collocations."
