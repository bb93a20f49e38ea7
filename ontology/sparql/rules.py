"""What follows from the asserted statements: stage and domain links, then entailments.

A rule concludes one triple about `?s`, so that it can be run again for a few subjects alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from pyoxigraph import QuerySolutions, Store

from ontology.terms import MKG, PREFIXES, A


@dataclass(frozen=True)
class Rule:
    predicate: str
    body: str
    """A graph pattern that binds `?s` and `?o`."""


def _gathered(predicate: str, coder: str) -> list[Rule]:
    """Stages from the metaphorical judgements of people, or of models."""
    judged = f"""?j mkg:stage ?o ; mkg:coder ?coder .
        FILTER {coder} {{ ?coder a mkg:Model }}
        FILTER NOT EXISTS {{ ?j mkg:verdict ?verdict FILTER (?verdict != "metaphorical") }}
        FILTER NOT EXISTS {{ ?j mkg:about ?item . ?last mkg:about ?item ; mkg:final true .
            {{ ?last mkg:stage [] }}
            UNION {{ ?last mkg:verdict ?said FILTER (?said != "metaphorical") }}
            FILTER NOT EXISTS {{ ?j mkg:final true }} }}"""
    return [
        Rule(predicate, f"?j mkg:about ?s . {judged}"),
        Rule(predicate, f"?j mkg:collocation ?s . {judged}"),
        Rule(
            predicate,
            f"""?use mkg:collocation ?s . ?j mkg:about ?use . {judged}
            FILTER NOT EXISTS {{ ?j mkg:collocation ?other }}""",
        ),
        Rule(predicate, f"?use mkg:seed ?s . ?j mkg:about ?use . {judged}"),
    ]


def _lacks(subject: str, *predicates: str) -> str:
    return " ".join(f"FILTER NOT EXISTS {{ {subject} {p} [] }}" for p in predicates)


def _from_lexicon(predicate: str, stated: str) -> Rule:
    return Rule(
        predicate, f"?s ontolex:sense ?sense . ?sense {predicate} ?o {_lacks('?s', stated)}"
    )


def _from_seeds(predicate: str, link: str) -> Rule:
    domain = "(mkg:sourceDomain|mkg:targetDomain)/skos:broader*"
    return Rule(predicate, f"?seed a mkg:SeedMetaphor ; {link} ?o ; {domain} ?s")


LINKS = (
    _from_lexicon(MKG.sourceDomain, "mkg:sourceDomain"),
    _from_lexicon(MKG.targetDomain, "mkg:targetDomain"),
    _from_lexicon(MKG.suggestedStage, "mkg:stage"),
    *_gathered(MKG.judgedStage, "NOT EXISTS"),
    *_gathered(MKG.suggestedStage, "EXISTS"),
    # A collocation without stages of its own takes the best-founded ones that its seed has.
    Rule(
        MKG.suggestedStage,
        f"""?s mkg:collocate [] ; mkg:seed ?seed .
        {{ ?seed mkg:stage ?o }}
        UNION {{ ?seed mkg:judgedStage ?o {_lacks("?seed", "mkg:stage")} }}
        UNION {{ ?seed mkg:suggestedStage ?o {_lacks("?seed", "mkg:stage", "mkg:judgedStage")} }}
        {_lacks("?s", "mkg:stage", "mkg:judgedStage", "mkg:suggestedStage")}""",
    ),
    _from_seeds(MKG.judgedStage, "mkg:judgedStage"),
    _from_seeds(MKG.suggestedStage, "mkg:stage|mkg:suggestedStage"),
)


LINKED_BY = (
    frozenset({A})
    | {
        f"<{PREFIXES[prefix]}{name}>"
        for rule in LINKS
        for prefix, name in re.findall(r"(mkg|ontolex|skos):(\w+)", rule.body)
    }
    | {rule.predicate for rule in LINKS}
)
"""Every property that those rules read or write."""


def select(store: Store, query: str) -> list[tuple[str, ...]]:
    solutions = cast(QuerySolutions, store.query(query, prefixes=PREFIXES))
    return [tuple(map(str, row)) for row in solutions]


def entailments(store: Store) -> Iterator[Rule]:
    """Subclasses, subproperties and inverses, and the schema's own chains and defined classes."""

    def pairs(path: str) -> list[tuple[str, ...]]:
        named = "FILTER (isIRI(?a) && isIRI(?b) && ?a != ?b)"
        return sorted(select(store, f"SELECT DISTINCT ?a ?b {{ ?a {path} ?b {named} }}"))

    def above(sub: str, same: str) -> str:
        return f"({sub}|{same}|^{same})+"

    properties = [
        Rule(parent, f"?s {child} ?o")
        for child, parent in pairs(above("rdfs:subPropertyOf", "owl:equivalentProperty"))
    ]
    inverses = pairs("owl:inverseOf") + pairs("^owl:inverseOf")
    yield from properties
    yield from (Rule(b, f"?o {a} ?s FILTER (!isLiteral(?s))") for a, b in inverses)
    invertible = {f"?s {a} ?o" for a, _ in inverses}
    yield from (rule for rule in properties if rule.body in invertible)
    for chained, first, second in select(store, _CHAINS):
        if chained in MKG:
            yield Rule(chained, f"?s {first} ?via . ?via {second} ?o")
    for defined, stage in select(store, _STAGE_CLASSES):
        yield Rule(A, f"?s mkg:form [] ; mkg:atStage {stage} BIND ({defined} AS ?o)")
    for child, parent in pairs(above("rdfs:subClassOf", "owl:equivalentClass")):
        yield Rule(A, f"?s a {child} BIND ({parent} AS ?o)")
    yield from (Rule(MKG.name, _NAME.replace("KIND", kind)) for kind in _NAMED)


# Labels come in several languages, or in none. With one name each, rows are not doubled or lost.
_NAMED = ("mkg:Domain", "mkg:Stage", "mkg:StageTransition", "mkg:ConceptualMetaphor", "prov:Agent")
_NAME = """?s a KIND . LATERAL { SELECT ?s ?label { OPTIONAL { ?s rdfs:label ?label } }
        ORDER BY DESC(LANG(?label) = "en") ?label LIMIT 1 }
    BIND (COALESCE(STR(?label), REPLACE(STR(?s), "^.*[/#]", "")) AS ?o)"""

_CHAINS = """SELECT ?p ?first ?second {
    ?p owl:propertyChainAxiom [ rdf:first ?first ; rdf:rest [ rdf:first ?second ; rdf:rest () ] ]
}"""
_STAGE_CLASSES = """SELECT ?class ?stage {
    ?class owl:equivalentClass [ owl:intersectionOf
        ( mkg:LexicalMetaphor [ owl:onProperty mkg:atStage ; owl:hasValue ?stage ] ) ]
}"""
