"""The saved queries. Each file's first line says which question it answers."""

from pathlib import Path

from ontology.errors import MetaphorKGError


def saved_queries() -> dict[str, str]:
    paths = sorted((Path(__file__).parent / "queries").glob("*.rq"))
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def saved_query(name: str) -> str:
    if name not in (queries := saved_queries()):
        raise MetaphorKGError(f"There is no saved query {name!r}.", f"Try: {', '.join(queries)}.")
    return queries[name]


def question(query: str) -> str:
    return query.partition("\n")[0].removeprefix("# ")
