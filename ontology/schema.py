"""The OWL schema, as statements."""

from functools import cache
from pathlib import Path

from ontology.store.axioms import from_turtle
from ontology.terms import OWL, A, parts

VERDICTS = ("metaphorical", "literal", "doubtful", "off-topic")


@cache
def schema_statements() -> frozenset[str]:
    return frozenset(from_turtle(Path(__file__).with_suffix(".ttl").read_text(encoding="utf-8")))


@cache
def single_valued() -> frozenset[str]:
    """The properties for which a stated value takes the place of a computed one."""
    triples = map(parts, schema_statements())
    return frozenset(s for s, p, o in triples if (p, o) == (A, OWL.FunctionalProperty))
