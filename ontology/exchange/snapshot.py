"""The graph as an export holds it: what is asserted, with its links, and every term declared."""

from functools import cached_property

from ontology.sparql.graph import Graph
from ontology.sparql.rules import LINKED_BY
from ontology.store.axioms import has_blank_nodes
from ontology.store.database import Store
from ontology.store.layers import Facts, declaration
from ontology.terms import MKG, ONTOLEX, OWL, RDF, RDFS, XSD, A, parts, statement

_SWRL = "<http://www.w3.org/2003/11/swrl"
_OF_INDIVIDUALS = (OWL.Thing, OWL.NamedIndividual)


def is_built_in(term: str) -> bool:
    return term in OWL or term in RDF or term in RDFS or term in XSD or term.startswith(_SWRL)


class Snapshot:
    def __init__(self, store: Store) -> None:
        self.names = store.names()
        self.layers = store.layers("bundled", "derived")

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.layers)

    @cached_property
    def statements(self) -> set[str]:
        asserted = {*self.layers.visible(), *Graph(self.layers, LINKED_BY).links()}
        return asserted | _declarations(asserted, self.layers.stated)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.statements)

    def compact(self) -> set[str]:
        """Without occurrences, their judgements, and the lexicon's words that are not seeds."""
        facts, stated = self.facts, self.layers.stated
        left_out = set(facts.instances(MKG.Occurrence))
        left_out |= {judgement for judgement, about in facts.pairs(MKG.about) if about in left_out}
        mentioned = {term for line in stated for x in line.split("\t") for term in parts(x)[::2]}
        unused = set(facts.instances(MKG.LexicalMetaphor)) - set(facts.instances(MKG.SeedMetaphor))
        for word in unused - mentioned:
            left_out |= {word, *facts.values(word, ONTOLEX.sense)}
        return {
            line
            for line in self.statements
            if all(left_out.isdisjoint(parts(triple)[::2]) for triple in line.split("\t"))
        }


def _declarations(asserted: set[str], stated: Facts) -> set[str]:
    """Protégé misreads a term that is not declared, and OWL 2 DL forbids one."""
    marker = f"> {A} <"
    typings = [parts(line) for line in asserted if marker in line and not has_blank_nodes(line)]
    declared = {s for s, p, kind in typings if p == A and is_built_in(kind)}
    classes = {kind for _, p, kind in typings if p == A and not is_built_in(kind)}
    individuals = {
        s for s, p, kind in typings if p == A and (kind in classes or kind in _OF_INDIVIDUALS)
    }
    triples = [parts(triple) for line in stated for triple in line.split("\t")]
    mentioned = {term for triple in triples for term in triple[::2]}
    # One that no axiom speaks of is taken for an annotation, as Protégé would take it.
    annotations = {p for _, p, _ in triples if not is_built_in(p)} - declared - mentioned
    return {
        *map(declaration, individuals),
        *(statement(term, A, OWL.Class) for term in classes - declared),
        *(statement(term, A, OWL.AnnotationProperty) for term in annotations),
    }
