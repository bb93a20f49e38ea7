"""OWL/XML as RDF triples, by the W3C's "OWL 2 Mapping to RDF Graphs".

owlready2 has a reader, but it drops keys, negative assertions and datatype definitions.
"""

import re
from itertools import count, pairwise
from typing import Any

from lxml import etree
from pyoxigraph import Literal, NamedNode

from ontology.errors import MetaphorKGError
from ontology.store.axioms import Triple
from ontology.terms import OWL, RDF, RDFS, XSD, A, value_of

Element = Any
_XML = "{http://www.w3.org/XML/1998/namespace}"
_ENTITIES = {
    "Class": OWL.Class,
    "Datatype": RDFS.Datatype,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "NamedIndividual": OWL.NamedIndividual,
}
# Below, constructs go by their names without "Object" or "Data", which map alike.
_LISTS = {"IntersectionOf": OWL.intersectionOf, "UnionOf": OWL.unionOf, "OneOf": OWL.oneOf}
_FILLERS = {
    "SomeValuesFrom": OWL.someValuesFrom,
    "AllValuesFrom": OWL.allValuesFrom,
    "HasValue": OWL.hasValue,
}
_CARDINALITIES = {
    "MinCardinality": (OWL.minCardinality, OWL.minQualifiedCardinality),
    "MaxCardinality": (OWL.maxCardinality, OWL.maxQualifiedCardinality),
    "ExactCardinality": (OWL.cardinality, OWL.qualifiedCardinality),
}
_PAIRWISE = {
    "SubClassOf": RDFS.subClassOf,
    "EquivalentClasses": OWL.equivalentClass,
    "SubPropertyOf": RDFS.subPropertyOf,
    "SubAnnotationPropertyOf": RDFS.subPropertyOf,
    "EquivalentProperties": OWL.equivalentProperty,
    "InverseProperties": OWL.inverseOf,
    "PropertyDomain": RDFS.domain,
    "AnnotationPropertyDomain": RDFS.domain,
    "PropertyRange": RDFS.range,
    "AnnotationPropertyRange": RDFS.range,
    "DatatypeDefinition": OWL.equivalentClass,
    "SameIndividual": OWL.sameAs,
}
_DISJOINT = {
    "DisjointClasses": (OWL.disjointWith, OWL.AllDisjointClasses),
    "DisjointProperties": (OWL.propertyDisjointWith, OWL.AllDisjointProperties),
    "DifferentIndividuals": (OWL.differentFrom, OWL.AllDifferent),
}
_CHARACTERISTICS = [
    f"{kind}Property"
    for kind in "Functional InverseFunctional Reflexive Irreflexive Symmetric Asymmetric "
    "Transitive".split()
]


def to_triples(root: Element, base: str) -> list[Triple]:
    mapping = _Mapping(root, base)
    for element in root.iterchildren("{*}*"):
        try:
            mapping.top_level(element)
        except (KeyError, IndexError, TypeError) as error:
            raise ValueError(
                f"the {_name(element)} on line {element.sourceline} is malformed"
            ) from error
    return mapping.triples


def _name(element: Element) -> str:
    return str(etree.QName(element).localname)


def _construct(element: Element) -> str:
    name = _name(element)
    return name if name.startswith("Datatype") else name.replace("Object", "").replace("Data", "")


def _split(element: Element) -> tuple[list[Element], list[Element]]:
    """An element's annotations, and its other children."""
    children = list(element.iterchildren("{*}*"))
    annotations = [child for child in children if _name(child) == "Annotation"]
    return annotations, children[len(annotations) :]


def _unsupported(element: Element) -> MetaphorKGError:
    what = "a SWRL rule" if _name(element) == "DLSafeRule" else f"a {_name(element)}"
    return MetaphorKGError(
        f"Line {element.sourceline} has {what}, which would be lost in reading OWL/XML.",
        "In Protégé, choose File > Save as…, and then RDF/XML.",
    )


class _Mapping:
    def __init__(self, root: Element, base: str) -> None:
        self.triples: list[Triple] = []
        self._numbers = count()
        self._base = root.get(f"{_XML}base") or root.get("ontologyIRI") or base
        self._prefixes = {p.get("name"): p.get("IRI") for p in root.iterchildren("{*}Prefix")}
        self._ontology = self._iri(root.get("ontologyIRI") or base)
        self.triples.append((self._ontology, A, OWL.Ontology))

    def top_level(self, element: Element) -> None:
        if _name(element) == "Import":
            self.triples.append((self._ontology, OWL.imports, self._iri(element.text)))
        elif _name(element) == "Annotation":
            self._annotate(self._ontology, [element])
        elif _name(element) != "Prefix":
            self._axiom(element)

    def _iri(self, written: str) -> str:
        """OWLAPI shortens an IRI by cutting off the base, and does not resolve it as a URL."""
        written = written.strip()
        if not re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", written):
            written = (self._base.rstrip("#") if written[:1] == "#" else self._base) + written
        return str(NamedNode(written))

    def _abbreviated(self, written: str) -> str:
        prefix, local = written.strip().split(":", 1) if ":" in written else ("", written.strip())
        return str(NamedNode(self._prefixes[prefix] + local))

    def _node(self, *pairs: tuple[str, str]) -> str:
        node = f"_:n{next(self._numbers)}"
        self.triples += [(node, *pair) for pair in pairs]
        return node

    def _list(self, terms: list[str]) -> str:
        rest = RDF.nil
        for term in reversed(terms):
            rest = self._node((RDF.first, term), (RDF.rest, rest))
        return rest

    def _terms(self, elements: list[Element]) -> list[str]:
        return [self._term(element) for element in elements]

    def _term(self, element: Element) -> str:
        name = _name(element)
        if name in _ENTITIES:
            short = element.get("abbreviatedIRI")
            return self._abbreviated(short) if short else self._iri(element.attrib["IRI"])
        if name in ("IRI", "AbbreviatedIRI"):
            return (self._iri if name == "IRI" else self._abbreviated)(element.text or "")
        if name == "AnonymousIndividual":
            return f"_:i{element.attrib['nodeID'].encode().hex()}"
        return self._literal(element) if name == "Literal" else self._expression(element)

    def _literal(self, element: Element) -> str:
        value, language = element.text or "", element.get(f"{_XML}lang")
        datatype = self._iri(element.get("datatypeIRI") or value_of(XSD.string))
        if language or datatype == RDF.PlainLiteral:
            return str(Literal(value, language=language or None))
        return str(Literal(value, datatype=NamedNode(value_of(datatype))))

    def _expression(self, element: Element) -> str:
        construct, terms = _construct(element), self._terms(_split(element)[1])
        of_data = _name(element).startswith("Data")
        kind = (A, RDFS.Datatype if of_data else OWL.Class)
        if construct in _LISTS:
            return self._node(kind, (_LISTS[construct], self._list(terms)))
        if construct == "ComplementOf":
            return self._node(
                kind, (OWL.datatypeComplementOf if of_data else OWL.complementOf, terms[0])
            )
        if construct == "InverseOf":
            return self._node((OWL.inverseOf, terms[0]))
        if construct == "FacetRestriction":
            return self._node((self._iri(element.attrib["facet"]), terms[0]))
        if construct == "DatatypeRestriction":
            facets = (OWL.withRestrictions, self._list(terms[1:]))
            return self._node(kind, (OWL.onDatatype, terms[0]), facets)
        if construct in _FILLERS and len(terms) == 2:
            said = [(_FILLERS[construct], terms[1])]
        elif construct == "HasSelf":
            said = [(OWL.hasSelf, f'"true"^^{XSD.boolean}')]
        elif construct in _CARDINALITIES:
            fillers = [term for term in terms[1:] if term not in (OWL.Thing, RDFS.Literal)]
            bound = f'"{int(element.attrib["cardinality"])}"^^{XSD.nonNegativeInteger}'
            said = [(_CARDINALITIES[construct][bool(fillers)], bound)]
            said += [(OWL.onDataRange if of_data else OWL.onClass, term) for term in fillers]
        else:
            raise _unsupported(element)
        return self._node((A, OWL.Restriction), (OWL.onProperty, terms[0]), *said)

    def _axiom(self, element: Element) -> None:
        construct = _construct(element)
        annotations, children = _split(element)
        if construct in _DISJOINT and len(children) > 2:
            members = self._list(self._terms(children))
            node = self._node((A, _DISJOINT[construct][1]), (OWL.members, members))
            self._annotate(node, annotations)
        elif construct == "NegativePropertyAssertion":
            predicate, subject, value = self._terms(children)
            node = self._node(
                (A, OWL.NegativePropertyAssertion),
                (OWL.sourceIndividual, subject),
                (OWL.assertionProperty, predicate),
                (OWL.targetValue if value[0] == '"' else OWL.targetIndividual, value),
            )
            self._annotate(node, annotations)
        else:
            for triple in self._main_triples(element, children):
                self._assert(triple, OWL.Axiom, annotations)

    def _main_triples(self, element: Element, children: list[Element]) -> list[Triple]:
        construct = _construct(element)
        if construct == "SubPropertyOf" and _name(children[0]) == "ObjectPropertyChain":
            chain = self._list(self._terms(_split(children[0])[1]))
            return [(self._term(children[1]), OWL.propertyChainAxiom, chain)]
        if construct == "PropertyAssertion" and _name(children[0]) == "ObjectInverseOf":
            children = [_split(children[0])[1][0], children[2], children[1]]
        if construct in _PAIRWISE or construct in _DISJOINT:
            predicate = _PAIRWISE.get(construct) or _DISJOINT[construct][0]
            return [(self._term(a), predicate, self._term(b)) for a, b in pairwise(children)]
        if construct == "DLSafeRule":
            raise _unsupported(element)
        terms = self._terms(children)
        if construct == "Declaration":
            return [(terms[0], A, _ENTITIES[_name(children[0])])]
        if construct in _CHARACTERISTICS:
            return [(terms[0], A, OWL[construct])]
        if construct == "ClassAssertion":
            return [(terms[1], A, terms[0])]
        if construct in ("PropertyAssertion", "AnnotationAssertion"):
            return [(terms[1], terms[0], terms[2])]
        if construct in ("DisjointUnion", "HasKey"):
            predicate = OWL.hasKey if construct == "HasKey" else OWL.disjointUnionOf
            return [(terms[0], predicate, self._list(terms[1:]))]
        raise _unsupported(element)

    def _assert(self, triple: Triple, kind: str, annotations: list[Element]) -> None:
        self.triples.append(triple)
        if annotations:
            roles = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
            self._annotate(self._node((A, kind), *zip(roles, triple, strict=True)), annotations)

    def _annotate(self, subject: str, annotations: list[Element]) -> None:
        for annotation in annotations:
            inner, children = _split(annotation)
            predicate, value = self._terms(children)
            self._assert((subject, predicate, value), OWL.Annotation, inner)
