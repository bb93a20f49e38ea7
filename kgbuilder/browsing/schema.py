"""The schema's terms, for someone who is writing a query."""

from functools import cache

from ontology.lexicon.tables import domains
from ontology.schema import schema_statements
from ontology.store.layers import Facts
from ontology.terms import MKG, OWL, RDFS, A, Names, value_of


@cache
def _terms() -> list[tuple[str, str]]:
    facts, shorten = Facts(schema_statements()), Names("urn:none:").shorten
    named = sorted(
        (term for term in facts.by_subject if term[0] == "<"),
        key=lambda t: (OWL.Class not in facts.values(t, A), t not in MKG, t),
    )
    return [(shorten(term), value_of(facts.value(term, RDFS.comment))) for term in named]


def reference(*, with_stages: bool) -> list[tuple[str, str]]:
    """Classes first, and then properties."""
    return [pair for pair in _terms() if with_stages or "stage" not in " ".join(pair).lower()]


def completions() -> list[str]:
    return sorted(
        {"rdfs:label", *(name for name, _ in _terms()), *(f"domain:{own.id}" for own in domains())}
    )
