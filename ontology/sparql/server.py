"""A read-only SPARQL 1.1 Protocol endpoint, for this computer alone."""

from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl

import mimeparse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request as HTTPRequest
from starlette.responses import Response
from starlette.routing import Route

from ontology.errors import MetaphorKGError, QueryError, QueryLimitError
from ontology.sparql.guard import MAX_LENGTH
from ontology.sparql.messages import GRAPH_TYPES, SPARQL_JSON, TABLE_TYPES, Answer, Request

MAX_REQUEST = 10 * MAX_LENGTH
"""Bytes. A character may take nine once it is percent-encoded."""
_READ_ONLY = "This endpoint is read-only."
# What clients ask for when they mean one of our types.
_ALIASES = {
    "application/json": SPARQL_JSON,
    "application/xml": "application/sparql-results+xml",
    "application/x-turtle": "text/turtle",
}


def application(ask: Callable[[Request], Answer]) -> Starlette:
    async def sparql(request: HTTPRequest) -> Response:
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise HTTPException(403, "Pages from elsewhere may not query this project.")
        accept = request.headers.get("accept") or "*/*"
        types = (_negotiated(accept, offered) for offered in (TABLE_TYPES, GRAPH_TYPES))
        try:
            answer = await run_in_threadpool(ask, Request(await _query_of(request), *types))
        except MetaphorKGError as error:
            status = {QueryError: 400, QueryLimitError: 503}.get(type(error), 500)
            raise HTTPException(status, str(error), _HEADERS) from error
        if not answer.media_type:
            raise HTTPException(406, f"Accept one of: {', '.join(TABLE_TYPES + GRAPH_TYPES)}.")
        return Response(answer.body, media_type=answer.media_type, headers=_HEADERS)

    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return Starlette(routes=[Route("/sparql", sparql, methods=["GET", "POST"])], middleware=[hosts])


_HEADERS = {"Vary": "Accept", "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def _negotiated(accept: str, offered: Sequence[str]) -> str | None:
    aliases = [alias for alias, own in _ALIASES.items() if own in offered]
    try:
        # Among equals, mimeparse takes the last.
        best = mimeparse.best_match([*aliases, *reversed(offered)], accept)
    except ValueError:
        raise HTTPException(400, "The Accept header is malformed.") from None
    return _ALIASES.get(best, best) or None


async def _query_of(request: HTTPRequest) -> str:
    try:
        fields = parse_qsl(request.scope["query_string"].decode(), errors="strict")
        if request.method == "POST":
            fields += await _posted(request)
    except UnicodeError:
        raise HTTPException(400, "The query is not UTF-8.") from None
    names = [name for name, _ in fields]
    if "update" in names:
        raise HTTPException(403, _READ_ONLY)
    graphs = {value for name, value in fields if name.endswith("-graph-uri")}
    if graphs - {"urn:x-rdflib:default"}:  # rdflib's name for the default graph
        raise HTTPException(400, "There is one default graph, and no other can be named.")
    if names.count("query") != 1:
        raise HTTPException(400, "Send exactly one `query`.")
    return str(dict(fields)["query"])


async def _posted(request: HTTPRequest) -> list[tuple[str, str]]:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind == "application/sparql-update":
        raise HTTPException(403, _READ_ONLY)
    if kind not in ("application/sparql-query", "application/x-www-form-urlencoded"):
        raise HTTPException(415, "Post a form, or application/sparql-query.")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST:
            raise HTTPException(413, f"A query may have at most {MAX_LENGTH:,} characters.")
    if kind == "application/sparql-query":
        return [("query", body.decode())]
    return parse_qsl(body.decode(), errors="strict")
