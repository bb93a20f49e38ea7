"""The saved queries. Each file's first line says which question it answers."""

import re
from pathlib import Path

from ontology.errors import MetaphorKGError


def saved_queries(project: Path | None = None) -> dict[str, str]:
    """A project's own come first, and take the place of bundled ones of the same name."""
    found: dict[str, str] = {}
    for folder in (*filter(None, [project]), Path(__file__).parent):
        for path in sorted((folder / "queries").glob("*.rq")):
            found.setdefault(path.stem, path.read_text(encoding="utf-8-sig", errors="replace"))
    return found


def saved_query(name: str, project: Path | None = None) -> str:
    if name not in (queries := saved_queries(project)):
        raise MetaphorKGError(f"There is no saved query {name!r}.", f"Try: {', '.join(queries)}.")
    return queries[name]


def save_query(project: Path, name: str, query: str) -> None:
    if not re.fullmatch(r"\w[\w -]{0,59}", name := name.strip()):
        raise MetaphorKGError(f"{name!r} is no query's name.", "Use letters, digits, spaces and -.")
    if name.casefold() in map(str.casefold, saved_queries(project)):
        raise MetaphorKGError(f"There is a query {name!r} already.", "Choose another name.")
    (project / "queries").mkdir(exist_ok=True)
    (project / "queries" / f"{name}.rq").write_text(query, encoding="utf-8")


def question(query: str) -> str:
    return query.partition("\n")[0].removeprefix("# ")
