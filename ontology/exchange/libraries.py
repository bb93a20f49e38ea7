"""Snapshots of the graph in rdflib and owlready2. Changing one changes nothing in the project."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ontology.store.axioms import as_ntriples
from ontology.terms import OWL, A, Names, statement, value_of

if TYPE_CHECKING:
    import rdflib


def as_rdflib(ntriples: str | bytes, names: Names) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph().parse(data=ntriples, format="nt")
    for prefix, iri in names.prefixes.items():
        graph.bind(prefix, iri)
    return graph


def as_owlready(statements: Iterable[str], names: Names) -> Any:
    """An ontology in a world of its own. The graph holds no `owl:imports` for it to follow."""
    from owlready2 import World

    lines = [statement(names.ontology, A, OWL.Ontology), *statements]
    file = io.BytesIO(as_ntriples(lines).encode())
    ontology = World().get_ontology(value_of(names.ontology))
    return ontology.load(fileobj=file, format="ntriples", only_local=True)
