"""Groups triples into statements, and tells when two spellings are the same axiom.

A statement is one line: a triple, or all the triples that share blank nodes, joined by tabs.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal

from pyoxigraph import (
    BlankNode,
    CanonicalizationAlgorithm,
    Dataset,
    Quad,
    RdfFormat,
    parse,
)

from ontology.terms import OWL, RDF, XSD, A, parts, statement, value_of

Triple = tuple[str, str, str]

# OWL gives no meaning to the order of these lists or the direction of these properties,
# and Protégé changes both when it saves.
_SETS = {
    OWL.intersectionOf, OWL.unionOf, OWL.oneOf, OWL.members, OWL.distinctMembers,
    OWL.disjointUnionOf, OWL.hasKey, OWL.withRestrictions,
    "<http://www.w3.org/2003/11/swrl#body>", "<http://www.w3.org/2003/11/swrl#head>",
}  # fmt: skip
_SYMMETRIC = {
    OWL.disjointWith, OWL.equivalentClass, OWL.equivalentProperty, OWL.propertyDisjointWith,
    OWL.inverseOf, OWL.sameAs, OWL.differentFrom,
}  # fmt: skip
_NUMBERS = {XSD.decimal, XSD.integer, XSD.double, XSD.float, XSD.int, XSD.nonNegativeInteger}


def from_turtle(source: str) -> set[str]:
    return from_triples(as_triples(parse(source, RdfFormat.TURTLE)))


def as_triples(quads: Iterable[Quad]) -> Iterator[Triple]:
    return ((str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads)


def as_quads(statements: Iterable[str]) -> Iterator[Quad]:
    return parse(as_ntriples(statements), RdfFormat.N_TRIPLES, lenient=True)


def as_ntriples(statements: Iterable[str]) -> str:
    return "\n".join(statements).replace("\t", "\n") + "\n"


def has_blank_nodes(line: str) -> bool:
    return "\t" in line or line[0] == "_" or ("> _:" in line and parts(line)[2][0] == "_")


def from_triples(triples: Iterable[Triple]) -> set[str]:
    statements = set()
    touching: dict[str, set[Triple]] = defaultdict(set)
    for triple in triples:
        subject, _, value = triple
        if subject[0] != "_" and value[0] != "_":
            statements.add(statement(*triple))
            continue
        for node in (subject, value):
            if node[0] == "_":
                touching[node].add(triple)
    while touching:
        closure = touching.popitem()[1]
        pending = list(closure)
        while pending:
            for node in pending.pop():
                found = touching.pop(node, set()) - closure
                closure |= found
                pending += found
        statements.add(_canonical(closure))
    return statements


def fingerprint(line: str) -> str:
    """The same for two statements that differ only in how an OWL editor wrote them."""
    triples = [(s, p, _by_value(o)) for s, p, o in map(parts, line.split("\t"))]
    if has_blank_nodes(line):
        return _canonical(_unordered(triples))
    subject, predicate, value = triples[0]
    if predicate in _SYMMETRIC and value < subject:
        subject, value = value, subject
    return statement(subject, predicate, value)


def _canonical(closure: Iterable[Triple]) -> str:
    """One line whose blank nodes are named by the closure's hash, named subjects first."""
    dataset = Dataset(as_quads(statement(*triple) for triple in closure))
    dataset.canonicalize(CanonicalizationAlgorithm.RDFC_1_0)
    key = hashlib.blake2b("".join(sorted(map(str, dataset))).encode(), digest_size=10).hexdigest()

    def name(term: object) -> str:
        return f"_:a{key}{term.value}" if isinstance(term, BlankNode) else str(term)

    return "\t".join(sorted(statement(*map(name, quad.triple)) for quad in dataset))


def _unordered(triples: list[Triple]) -> Iterator[Triple]:
    firsts = {s: o for s, p, o in triples if p == RDF.first}
    rests = {s: o for s, p, o in triples if p == RDF.rest}
    cells = set()
    for subject, predicate, cell in triples:
        while predicate in _SETS and cell in firsts and cell not in cells:
            cells.add(cell)
            yield subject, predicate.replace("distinctMembers", "members"), firsts[cell]
            cell = rests.get(cell, RDF.nil)
    for subject, predicate, value in triples:
        if subject not in cells and value not in cells and (predicate, value) != (A, RDF.List):
            yield subject, predicate, value


def _by_value(term: str) -> str:
    datatype = term.rpartition("^^")[2] if term[0] == '"' and term[-1] == ">" else ""
    try:
        if datatype in _NUMBERS:
            kind = XSD.decimal if datatype == XSD.integer else datatype
            return f'"{Decimal(value_of(term)).normalize()}"^^{kind}'
        if datatype == XSD.dateTime and (time := datetime.fromisoformat(value_of(term))).tzinfo:
            return f'"{time.astimezone(UTC).isoformat()}"^^{datatype}'
    except (ArithmeticError, ValueError):
        return term  # an ill-formed literal is only equal to itself
    return term
