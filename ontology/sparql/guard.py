"""Refuses what a query may not do, and words syntax errors for people."""

import re
import unicodedata
from collections.abc import Mapping

from pyoxigraph import Store

from ontology.errors import QueryError

MAX_LENGTH = 1_000_000
_KEYWORD = re.compile("service|from", re.IGNORECASE)
_UPDATE = re.compile(r"\b(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\b", re.I)


def check(query: str, prefixes: Mapping[str, str]) -> None:
    """Raise unless `query` is a well-formed query that reads the project's graph alone.

    pyoxigraph follows SERVICE and cannot be told not to. Rather than guess how it will split the
    text, misspell every "service" and "from", and let its own parser decide: the query still
    parses only if none of them was a keyword. The length is kept, and so is an error's place.
    """
    if len(query) > MAX_LENGTH:
        raise QueryError(f"The query is longer than the limit of {MAX_LENGTH:,} characters.")
    try:
        Store().query(_disarmed(query), prefixes={_disarmed(k): v for k, v in prefixes.items()})
    except SyntaxError as error:
        raise _explained(query, str(error)) from None


def _disarmed(text: str) -> str:
    return _KEYWORD.sub(lambda match: "ǂ" + match[0][1:], text)


def _explained(query: str, message: str) -> QueryError:
    place = re.match(r"error at (\d+):(\d+): (.*)", message, re.DOTALL)
    if not place:
        return QueryError(f"The query is not valid SPARQL: {message}")
    row, column = int(place[1]), int(place[2])
    line = query.split("\n")[row - 1].rstrip("\r")
    near = line[max(0, column - 12) : column + 7]
    if keyword := re.search(r"(?<![\w:?$])(SERVICE|FROM)(?![\w:])", near, re.IGNORECASE):
        return QueryError(
            f"{keyword[0].upper()} is not allowed: a query reads this project's graph alone.",
            "To query other data with it, import that data first.",
        )
    if "expected CONSTRUCT" in message and (update := _UPDATE.search(line)):
        return QueryError(
            f"{update[0].upper()} is an update, and queries only read.",
            "Change the graph through a sheet or `metaphorkg import`.",
        )
    expected = " ".join(place[3].split())
    if "Prefix not found" in expected:
        expected = "a prefix here is not defined; add a PREFIX line"
    elif "expected CONSTRUCT" in expected:
        expected = "expected SELECT, ASK, CONSTRUCT or DESCRIBE"
    elif "[" in expected or len(expected) > 100:  # character classes of the grammar help nobody
        expected = "check the brackets, dots and names just before this place"
    shown = line[max(0, column - 70) : column - 1].replace("\t", " ")
    indent = sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)
    return QueryError(
        f"SPARQL syntax error at line {row}, column {column}: {expected}.\n"
        f"  {shown}{line[column - 1 : column + 30]}\n  {' ' * indent}^"
    )
