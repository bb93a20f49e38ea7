"""detect and discover."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from kgbuilder.cli import options
from kgbuilder.cli.output import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    footnote,
    opened,
    print_frame,
    print_rows,
    printable,
    working,
)
from kgbuilder.startup import without_pandas
from ontology.errors import MetaphorKGError

commands = Typer()


@commands.command()
def detect(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Text, read line by line.")
    ] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT")] = None,
    model: Annotated[
        str, Option(metavar="NAME", help="fast, bert, llm, or one that you trained.")
    ] = "fast",
    pretokenized: Annotated[bool, Option("--pretokenized", help="Spaces part the tokens.")] = False,
    all_words: Annotated[
        bool, Option("--all-words", help="Word by word, with function words.")
    ] = False,
    threshold: Annotated[
        float | None, Option(metavar="0–1", help="The least score. [0.66; lower with --all-words]")
    ] = None,
    endpoint: options.Endpoint = None,
    llm_model: options.LlmModel = None,
    with_list: Annotated[
        bool, Option("--with-list/--without-list", help="For llm: show it the graph's entries.")
    ] = True,
    encoding: options.Encoding = None,
    project: Annotated[
        Path | None,
        Option(
            "-p",
            "--project",
            metavar="DIR",
            help="Use its graph and judgements. [this folder, if it is one]",
        ),
    ] = None,
    style: FormatOption = Format.TABLE,
) -> None:
    """Find the metaphors in a text, and explain them. Needs no project.

    Example: metaphorkg detect --text "Our marriage collapsed under the weight of his lies."
    """
    if (file is None) == (text is None):
        raise MetaphorKGError("Give either a file or --text.", 'Try: metaphorkg detect --text "…"')
    from kgbuilder.detecting import api
    from kgbuilder.detecting.detector import Options
    from kgbuilder.reading.files import read_text_lines
    from kgbuilder.settings import FILE

    lines = read_text_lines(file, encoding) if file else text or ""
    llm = {"endpoint": endpoint, "llm_model": llm_model, "with_list": with_list}
    if project or (HERE / FILE).is_file():
        find = opened(project or HERE).finder(model, **llm)
    else:
        without_pandas()
        find = api.finder_without_project(model, **llm)
    rows = api.rows(lines, find, Options(pretokenized, all_words, threshold))
    if style == Format.TABLE:
        return _print_explained(rows)
    return print_rows(["text", "metaphors"], (list(row.values()) for row in rows), style)


def _print_explained(rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        marks = [(m["start"], 1, "[") for m in row["metaphors"]] + [
            (m["end"], 0, "]") for m in row["metaphors"]
        ]
        pieces, reached = [], 0
        for at, _, mark in sorted(marks):
            pieces += [row["text"][reached:at], mark]
            reached = at
        lines = ["".join(pieces) + row["text"][reached:]]
        for found in row["metaphors"]:
            domains = (
                f"{' < '.join(found['source_path']) or 'unknown source'} → {found['target'] or '?'}"
            )
            stages = f"; {', '.join(found['stages']).replace('->', ' → ')}" * bool(found["stages"])
            lines.append(f"  {found['text']} ({found['score']:.2f}): {domains}{stages}")
            senses = [
                f"{name}: {found[name]}."
                for name in ("basic", "meaning", "ground")
                if found.get(name)
            ]
            lines += [
                f"    {said}"
                for said in (" ".join(s[0].upper() + s[1:] for s in senses), " ".join(found["why"]))
                if said
            ]
        sys.stdout.write(printable("\n".join(lines)) + "\n")


@commands.command()
def discover(
    top: Annotated[int, Option(metavar="N", help="0 is all.")] = 30,
    accept: Annotated[
        list[str] | None,
        Option(metavar="WORD", help="Make it a seed; `all` takes every one shown. Repeat it."),
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME", help="fast, bert, or one that you trained.")
    ] = "fast",
    sample: Annotated[
        int, Option(metavar="WORDS", help="About how many are read; 0 is all.")
    ] = 300_000,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Rank the words that are used metaphorically, and are not yet seeds.

    Example: metaphorkg discover -p love --accept 放生
    """
    with working(project, frames=True) as own:
        frame = own.discover(
            top=top,
            accept=accept or (),
            model=model,
            sample=sample,
            workers=workers,
            scheduler=scheduler,
        )
    if style == Format.TABLE:
        frame = frame.assign(example=frame["examples"].map(lambda found: found[0])).drop(
            columns=["examples", "meaning", "listed"]
        )
    print_frame(frame, style)
    if accept:
        footnote(f"New seeds: {len(frame):,}. Run `metaphorkg build` to count them.")
    else:
        footnote("These are a model's suggestions. --accept WORD makes one a seed.")
