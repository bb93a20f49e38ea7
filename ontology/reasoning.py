"""Runs HermiT, through owlready2, over the user's own axioms."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ontology.checks import Finding
from ontology.errors import MetaphorKGError
from ontology.exchange.libraries import as_owlready
from ontology.exchange.snapshot import Snapshot, is_built_in
from ontology.schema import schema_statements
from ontology.store.axioms import has_blank_nodes
from ontology.store.database import transaction
from ontology.terms import OWL, RDFS, A, parts, statement

_INFERRED = "https://w3id.org/metaphorkg/inferred"


def reason(graph: Path) -> list[Finding]:
    """Replaces the inferred layer, which any later change empties again."""
    if not shutil.which("java"):
        remedy = "Install it from adoptium.net. Without --reason, `check` needs none."
        raise MetaphorKGError("The reasoner needs Java, and there is none on the PATH.", remedy)
    with transaction(graph) as store:
        snapshot, revision = Snapshot(store), store.revision()
    known = snapshot.statements | snapshot.graph.entailed()
    inferred = _hermit(as_owlready(_relevant(known, snapshot), snapshot.names))
    if inferred is None:
        message = "The reasoner finds it inconsistent. Protégé can explain why, from an export."
        return [Finding("error", "the ontology", message)]
    empty = {s for s, _, o in map(parts, inferred) if o == OWL.Nothing}
    inferred = {line for line in inferred - known if not is_built_in(parts(line)[2])}
    with transaction(graph, write=True) as store:
        if store.revision() != revision:
            raise MetaphorKGError("The project changed while the reasoner ran.", "Run it again.")
        store.replace_layer("inferred", inferred)
    message = "This class can have no members: its axioms contradict each other."
    return [
        *(Finding("error", snapshot.names.shorten(term), message) for term in sorted(empty)),
        Finding("note", "the ontology", f"Consistent. Inferred statements: {len(inferred):,}."),
    ]


def _terms(line: str) -> set[str]:
    return {term for triple in line.split("\t") for term in parts(triple) if term[0] == "<"}


def _is_axiom(line: str) -> bool:
    _, predicate, value = parts(line)
    if predicate == A and not has_blank_nodes(line):
        return is_built_in(value) and value != OWL.NamedIndividual
    remark = predicate in (RDFS.label, RDFS.comment, RDFS.seeAlso)
    return has_blank_nodes(line) or (is_built_in(predicate) and not remark)


def _relevant(known: set[str], snapshot: Snapshot) -> Iterator[str]:
    """The user's axioms, the schema, and the facts that those axioms speak of.

    Counts and sentences would only slow HermiT down. What the schema's own chains, inverses
    and stage classes entail is among the facts already, so it need not find that again.
    """
    own = [line for line in snapshot.layers.stated if _is_axiom(line)]
    signature = {term for line in own for term in _terms(line) if not is_built_in(term)}
    signature -= set(snapshot.facts.instances(OWL.AnnotationProperty))
    facts = [line for line in known if not _is_axiom(line)]
    links = [line for line in facts if parts(line)[1] in signature]
    individuals = signature.union(*map(_terms, links))
    individuals |= {s for s, p, o in map(parts, facts) if p == A and o in signature}
    types = [x for x in facts if (triple := parts(x))[1] == A and triple[0] in individuals]
    ours = (x for x in known if _is_axiom(x) and (x in schema_statements() or "\t" not in x))
    yield from {*own, *links, *types, *(x for x in ours if OWL.propertyChainAxiom not in x)}


def _hermit(ontology: Any) -> set[str] | None:
    import owlready2

    world = ontology.world
    inferred = world.get_ontology(_INFERRED)
    try:
        with inferred:
            owlready2.sync_reasoner_hermit(
                world, infer_property_values=True, debug=0, ignore_unsupported_datatypes=True
            )
    except owlready2.OwlReadyInconsistentOntologyError:
        return None
    except owlready2.OwlReadyJavaError as error:
        cause = " ".join(str(error).splitlines()[1:3])
        raise MetaphorKGError(f"The reasoner stopped: {cause}", "Is it all OWL 2 DL?") from error
    triples = inferred.graph.execute("SELECT s, p, o FROM objs WHERE c = ?", [inferred.graph.c])
    named = (triple for triple in triples.fetchall() if min(triple) > 0)
    return {statement(*(f"<{world._unabbreviate(term)}>" for term in triple)) for triple in named}
