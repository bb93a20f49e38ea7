"""Integrity checks, in plain words. They need no Java."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ontology.schema import VERDICTS
from ontology.sparql.graph import Graph
from ontology.sparql.rules import select
from ontology.store.layers import Layers
from ontology.terms import OWL, RDFS, A, Names, parts

_KINDS = {
    OWL.ObjectProperty: "an object property",
    OWL.DatatypeProperty: "a data property",
    OWL.AnnotationProperty: "an annotation property",
    OWL.Class: "a class",
    RDFS.Datatype: "a datatype",
}
_CLASSES = {OWL.Class, RDFS.Datatype}


@dataclass(frozen=True)
class Finding:
    level: str
    """`error` makes the ontology inconsistent or a result wrong; `warning` is worth a look."""
    subject: str
    message: str


def _needs(kind: str, predicate: str) -> tuple[str, str]:
    return (
        f"It is a {kind} without {predicate}. Add one, or delete it.",
        f"?s a {kind} FILTER NOT EXISTS {{ ?s {predicate} [] }}",
    )


_DISJOINT = """{ ?a owl:disjointWith ?b } UNION {
    ?all a owl:AllDisjointClasses ; owl:members ?members .
    ?members rdf:rest* [ rdf:first ?a ; rdf:rest+/rdf:first ?b ] }"""
_STAGE_LINK = "VALUES ?a { mkg:stage mkg:judgedStage mkg:suggestedStage } ?s ?a ?b"
_IS_STAGE = "{ ?b mkg:order [] } UNION { ?b mkg:fromStage [] }"
# Each is a message, and a pattern that binds the subject ?s and the message's ?a and ?b.
_ERRORS = (
    (
        "It is both a {a} and a {b}, and nothing can be both. Remove one, or the link behind it.",
        f"{{ SELECT ?a ?b {{ {_DISJOINT} }} }} LATERAL {{ ?s a ?a FILTER EXISTS {{ ?s a ?b }} }}",
    ),
    (
        "It has several values for {a}, which allows one.",
        """{ SELECT ?s ?a { ?a a owl:FunctionalProperty FILTER (STRSTARTS(STR(?a), STR(mkg:)) ||
        EXISTS { ?a a owl:DatatypeProperty }) ?s ?a ?o } GROUP BY ?s ?a HAVING (COUNT(?o) > 1) }""",
    ),
    (
        "Its {a} is {b}, which is no stage or transition of this project's scheme.",
        f"{_STAGE_LINK} FILTER NOT EXISTS {{ {_IS_STAGE} }}",
    ),
    (
        "Its {a} is {b}, a text where an individual belongs.",
        "?a a owl:ObjectProperty . ?s ?a ?b FILTER isLiteral(?b)",
    ),
    (
        "Its {a} is {b}, of the wrong type. A text there takes no language tag.",
        """?a rdfs:range ?type
        FILTER (STRSTARTS(STR(?a), STR(mkg:)) && STRSTARTS(STR(?type), STR(xsd:)))
        ?s ?a ?b FILTER (!isLiteral(?b) || (DATATYPE(?b) != ?type &&
            !(?type = xsd:decimal && DATATYPE(?b) = xsd:integer)))""",
    ),
    ("It lies beneath itself in the hierarchy of domains.", "?s skos:broader+ ?s"),
    (
        f"Its verdict is {{a}}, and not one of: {', '.join(VERDICTS)}.",
        f"?s mkg:verdict ?a FILTER (STR(?a) NOT IN {VERDICTS})",
    ),
    (
        "Its offsets lie outside its sentence.",
        """?s mkg:sentence ?text ; mkg:start ?start ; mkg:end ?end
        FILTER (?start < 0 || ?start >= ?end || ?end > STRLEN(?text))""",
    ),
    _needs("mkg:Collocation", "mkg:seed"),
    _needs("mkg:Collocation", "mkg:collocate"),
    _needs("mkg:Occurrence", "mkg:sentence"),
    _needs("mkg:Judgement", "mkg:about"),
    _needs("mkg:Judgement", "mkg:coder"),
    (
        "It is about {a}, which is no longer in the graph.",
        "?s mkg:about ?a FILTER NOT EXISTS { ?a mkg:seed|mkg:sentence [] }",
    ),
)
_WARNINGS = (
    (
        "This seed has no source domain.",
        "?s a mkg:SeedMetaphor FILTER NOT EXISTS { ?s mkg:sourceDomain [] }",
    ),
    ("The corpus never uses this seed.", "?s a mkg:SeedMetaphor ; mkg:count 0"),
    (
        "This seed has not been counted yet. Run `metaphorkg build`.",
        "?s a mkg:SeedMetaphor FILTER NOT EXISTS { ?s mkg:count [] }",
    ),
    (
        "It has the same form as the seed {a}.",
        """?s a mkg:SeedMetaphor ; mkg:form ?form . ?a mkg:form ?form ; a mkg:SeedMetaphor
        FILTER (STR(?s) < STR(?a))""",
    ),
    (
        "Its sentence, from {a}, was not found in the corpus. It is kept.",
        "?s mkg:sentence [] ; mkg:origin ?a FILTER NOT EXISTS { ?s mkg:document [] }",
    ),
    (
        "It is judged {a} and yet has a stage, which is therefore not gathered.",
        '?s mkg:verdict ?a ; mkg:stage [] FILTER (?a IN ("literal", "off-topic"))',
    ),
)
_BY_PROPERTY = (
    "INSERT { ?s a ?c } WHERE { ?p rdfs:domain ?c FILTER isIRI(?c) ?s ?p [] }",
    "INSERT { ?o a ?c } WHERE { ?p a owl:ObjectProperty ; rdfs:range ?c FILTER isIRI(?c) "
    "[] ?p ?o FILTER isIRI(?o) }",
)


def check(layers: Layers, names: Names) -> Iterator[Finding]:
    graph = Graph(layers)
    for update in _BY_PROPERTY:
        graph.store.update(update, prefixes=names.prefixes)
    graph.entail()
    for level, checks in (("error", _ERRORS), ("warning", _WARNINGS)):
        for message, pattern in checks:
            query = f"SELECT DISTINCT ?s ?a ?b {{ {pattern} }}"
            for subject, a, b in sorted(select(graph.store, query)):
                shown = message.format(a=names.shorten(a), b=names.shorten(b))
                yield Finding(level, names.shorten(subject), shown)
        if level == "error":
            puns = _puns(layers.visible(), names)
            yield from (Finding(level, subject, message) for subject, message in puns)


def illegal_puns(statements: Iterable[str], names: Names) -> list[str]:
    return [f"{subject}: {message}" for subject, message in _puns(statements, names)]


def _puns(statements: Iterable[str], names: Names) -> Iterator[tuple[str, str]]:
    declared: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for subject, predicate, kind in (parts(line) for line in statements if A in line):
        if predicate == A and kind in _KINDS and subject[0] == "<":
            declared[subject, kind in _CLASSES].add(_KINDS[kind])
    for (subject, _), kinds in sorted(declared.items()):
        if len(kinds) > 1:
            both = " and ".join(sorted(kinds))
            yield names.shorten(subject), f"It is {both}: an illegal pun in OWL 2 DL. Rename one."
