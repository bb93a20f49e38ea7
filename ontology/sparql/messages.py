"""What passes between a query worker and the process that started it."""

from dataclasses import dataclass

SPARQL_JSON = "application/sparql-results+json"
NTRIPLES = "application/n-triples"
TABLE_TYPES = (
    SPARQL_JSON,
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
)
GRAPH_TYPES = ("text/turtle", "application/rdf+xml", NTRIPLES, "application/ld+json")


@dataclass(frozen=True)
class Request:
    query: str
    table_type: str | None = SPARQL_JSON
    """The media type for SELECT and ASK; None if the caller can read none."""
    graph_type: str | None = NTRIPLES
    """The same for CONSTRUCT and DESCRIBE."""


@dataclass(frozen=True)
class Answer:
    media_type: str | None
    body: bytes
