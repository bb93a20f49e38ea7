"""Individuals by the names that people read."""

from ontology.store.layers import Facts
from ontology.terms import MKG, RDFS, local_name, value_of

ABOUT = "MetaphorKG export"
"""A worksheet of every xlsx export, so that its suggestions never come back as statements."""


def name_of(facts: Facts, term: str) -> str:
    """A word's form, or else the English label, any label, or the end of the IRI."""
    if term.startswith('"'):
        return value_of(term)
    labels = facts.values(term, MKG.form) or facts.values(term, RDFS.label)
    labels.sort(key=lambda label: not label.endswith("@en"))
    return value_of(labels[0]) if labels else local_name(term)


def names_of(facts: Facts, subject: str, predicate: str) -> list[str]:
    return sorted(name_of(facts, term) for term in facts.values(subject, predicate))


def as_number(literal: str) -> float | None:
    try:
        return float(value_of(literal))
    except ValueError:
        return None
