"""An answer as rows of plain values."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pyoxigraph import BlankNode, Literal, RdfFormat, parse

from ontology.sparql.messages import SPARQL_JSON, Answer
from ontology.terms import PREFIXES, Names

_XSD = PREFIXES["xsd"]
_CONVERTERS: dict[str, Callable[[str], object]] = {
    f"{_XSD}integer": int,
    f"{_XSD}decimal": float,
    f"{_XSD}double": float,
    f"{_XSD}float": float,
    f"{_XSD}boolean": {"true": True, "false": False}.__getitem__,
}


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Any]]


def as_w3c(answer: Answer) -> dict[str, Any]:
    """In the W3C's JSON shape. A graph becomes rows of subject, predicate and object."""
    if answer.media_type == SPARQL_JSON:
        return dict(json.loads(answer.body))
    names = ["subject", "predicate", "object"]
    quads = parse(answer.body, RdfFormat.from_media_type(answer.media_type or ""))
    bindings = [dict(zip(names, map(_binding, quad.triple), strict=True)) for quad in quads]
    return {"head": {"vars": names}, "results": {"bindings": bindings}}


def _binding(term: Any) -> dict[str, str]:
    if not isinstance(term, Literal):
        return {"type": "bnode" if isinstance(term, BlankNode) else "uri", "value": term.value}
    kind = {"xml:lang": term.language} if term.language else {"datatype": term.datatype.value}
    return {"type": "literal", "value": term.value, **kind}


def as_rows(results: dict[str, Any], names: Names | None = None) -> Rows:
    """With `names`, IRIs are shortened to prefixed names."""
    if "boolean" in results:
        return Rows(["answer"], [[results["boolean"]]])
    columns = results["head"]["vars"]
    bindings = results["results"]["bindings"]
    return Rows(columns, [[_plain(row.get(name), names) for name in columns] for row in bindings])


def _plain(binding: dict[str, Any] | None, names: Names | None) -> Any:
    if binding is None:
        return None
    if convert := _CONVERTERS.get(binding.get("datatype", "")):
        with suppress(ValueError, KeyError):  # an ill-formed literal stays text
            return convert(binding["value"])
    if names and binding["type"] == "uri":
        return names.shorten(f"<{binding['value']}>")
    return binding["value"]
