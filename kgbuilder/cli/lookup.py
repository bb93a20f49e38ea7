"""kwic, collocates, segment and query."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from kgbuilder.cli import options
from kgbuilder.cli.output import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    footnote,
    opened,
    print_rows,
)
from kgbuilder.startup import without_pandas
from ontology.errors import MetaphorKGError

commands = Typer()


@commands.command()
def kwic(
    word: Annotated[str, Argument(metavar="WORD")],
    limit: Annotated[int, Option(metavar="N", help="Lines; 0 is all.")] = 50,
    width: Annotated[int | None, Option(metavar="N", help="Characters on each side.")] = None,
    where: options.Where = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Show a word in its contexts.

    Example: metaphorkg kwic 出軌 -p love --where part=body
    """
    without_pandas()
    found = opened(project).lookup().kwic(word, limit, width, options.as_filter(where))
    print_rows(found.columns, found.rows, style, right=["left"])
    more = " --limit 0 shows all." * (len(found.rows) < found.about["hits"])
    footnote(f"Hits: {found.about['hits']:,}.{more}")


@commands.command()
def collocates(
    word: Annotated[str, Argument(metavar="WORD")],
    span: options.Span = None,
    min_count: options.MinCount = None,
    top: options.Top = None,
    method: options.Method = None,
    idf: options.Idf = None,
    keep_stopwords: options.KeepStopwords = None,
    where: options.Where = None,
    language: options.Language = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Rank the words that occur near a word.

    Example: metaphorkg collocates "drift apart" -p love --span 3
    """
    without_pandas()
    lookup = opened(project).lookup()
    found = lookup.collocates(
        word,
        where=options.as_filter(where),
        language=language,
        span=span,
        min_count=min_count,
        top=top,
        method=method,
        idf=idf,
        keep_stopwords=keep_stopwords,
    )
    print_rows(found.columns, found.rows, style)
    footnote(f"Hits: {found.about['hits']:,}. {found.about['convention']}")


@commands.command()
def segment(
    file: Annotated[Path, Argument(metavar="FILE")],
    dictionary: Annotated[
        Path | None, Option(metavar="FILE", help="Words to keep whole, in jieba's format.")
    ] = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Cut each line of a file into words. Needs no project.

    Example: metaphorkg segment sentences.txt --format jsonl
    """
    from kgbuilder.reading.files import read_lines
    from kgbuilder.reading.wordfiles import read_dictionary
    from kgbuilder.text.segment import segment

    without_pandas()
    words = read_dictionary(dictionary) if dictionary else []

    def rows() -> Iterator[list[object]]:
        lines = read_lines(file, encoding)
        while batch := list(islice(lines, 5000)):
            for line, tokens in zip(
                batch, segment(batch, words=words, language=language), strict=True
            ):
                tagged = "  ".join(f"{token.text}/{token.pos}" for token in tokens)
                yield [tagged] if style == Format.TABLE else [line, [vars(t) for t in tokens]]

    print_rows(["tokens"] if style == Format.TABLE else ["text", "tokens"], rows(), style)


@commands.command()
def query(
    sparql: Annotated[str | None, Argument(metavar="[SPARQL]")] = None,
    file: Annotated[Path | None, Option(metavar="FILE", help="Read the query from it.")] = None,
    saved: Annotated[str | None, Option(metavar="NAME", help="Run a saved query.")] = None,
    show: Annotated[bool, Option("--show", help="Print the query, and do not run it.")] = False,
    timeout: options.Timeout = 30,
    memory: options.Memory = 4,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Ask the graph in SPARQL. With no query, list the saved ones.

    Example: metaphorkg query "SELECT ?w { [] a mkg:SeedMetaphor ; mkg:form ?w }" -p love
    """
    from ontology.sparql.messages import SPARQL_JSON, Request
    from ontology.sparql.results import as_rows, as_w3c
    from ontology.sparql.saved import question, saved_queries

    if (text := _query_text(sparql, file, saved, project)) is None:
        rows = [[name, question(text)] for name, text in saved_queries(project).items()]
        return print_rows(["name", "question"], rows, style)
    if show:
        return print(text)
    with opened(project) as own:
        answer = own.answer(Request(text, graph_type="text/turtle"), timeout, memory)
    if style == Format.TABLE and answer.media_type != SPARQL_JSON:
        return print(answer.body.decode(), end="")
    if style == Format.JSON:
        return print(json.dumps(as_w3c(answer), ensure_ascii=False))
    table = as_rows(as_w3c(answer), own.names if style == Format.TABLE else None)
    return print_rows(table.columns, table.rows, style)


def _query_text(
    sparql: str | None, file: Path | None, saved: str | None, project: Path
) -> str | None:
    from ontology.sparql.saved import saved_query

    if sum(given is not None for given in (sparql, file, saved)) > 1:
        raise MetaphorKGError("Give one of a query, --file and --saved.")
    if file:
        from kgbuilder.reading.files import read_lines

        return "\n".join(read_lines(file))
    return sparql if saved is None else saved_query(saved, project)
