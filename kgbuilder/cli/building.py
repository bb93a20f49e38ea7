"""demo, build, history and undo."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from kgbuilder.cli import options
from kgbuilder.cli.output import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    note,
    opened,
    print_frame,
    printable,
    working,
)

if TYPE_CHECKING:
    from kgbuilder.building.report import BuildReport

commands = Typer()


def _tell(report: "BuildReport") -> None:
    print(printable(report.summary), flush=True)
    for warning in report.warnings:
        note(warning)


@commands.command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("metaphorkg-demo"),
    dashboard: Annotated[bool, Option(help="Open the dashboard afterwards.")] = True,
    port: Annotated[int | None, Option(metavar="N", help="[8501, or any free one]")] = None,
) -> None:
    """Build the bundled example and open the dashboard.

    Example: metaphorkg demo my-demo --no-dashboard
    """
    with working(folder) as project:
        report = project.demo()
    _tell(report)
    note("The example's posts are model-written, and its judgements model-labelled.")
    if dashboard:
        opened(folder, note).dashboard(port)


@commands.command()
def build(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="The project's folder.")] = None,
    corpus: Annotated[list[Path] | None, Option(metavar="PATH", help="A file or folder.")] = None,
    seeds: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A seed or annotation sheet.")
    ] = None,
    stages: Annotated[str | None, Option(metavar="levinger|knapp|none|FILE")] = None,
    top: options.Top = None,
    span: options.Span = None,
    method: options.Method = None,
    min_count: options.MinCount = None,
    idf: options.Idf = None,
    keep_stopwords: options.KeepStopwords = None,
    stopwords: Annotated[str | None, Option(metavar="FILE|none", help="More of them.")] = None,
    dictionary: Annotated[
        str | None, Option(metavar="FILE|none", help="Words to keep whole, in jieba's format.")
    ] = None,
    language: options.Language = None,
    encoding: options.Encoding = None,
    text_column: Annotated[str | None, Option(metavar="NAME", help="In tables and JSON.")] = None,
    split: Annotated[
        str | None, Option(metavar="file|paragraph|line", help="What a document is in plain text.")
    ] = None,
    remove: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Take a corpus or a sheet out.")
    ] = None,
    force: options.Force = False,
    base_iri: Annotated[str | None, Option(metavar="IRI", help="For a new project.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    project: ProjectOption = HERE,
) -> None:
    """Make or update a project from a corpus and seeds.

    Run again, it adds and updates, with the options it had. A project that was never given seeds
    studies the bundled lexicon.

    Example: metaphorkg build love --corpus posts --seeds seeds.xlsx
    """
    with working(folder or project) as opened_project:
        report = opened_project.build(
            corpus or (),
            seeds or (),
            remove=remove or (),
            force=force,
            stages=stages,
            top=top,
            span=span,
            method=method,
            min_count=min_count,
            idf=idf,
            keep_stopwords=keep_stopwords,
            stopwords=stopwords,
            dictionary=dictionary,
            language=language,
            encoding=encoding,
            text_column=text_column,
            split=split,
            base_iri=base_iri,
            workers=workers,
            scheduler=scheduler,
        )
    _tell(report)


@commands.command()
def history(
    change: Annotated[int | None, Argument(metavar="[CHANGE]")] = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the change sets, or the statements of one.

    Example: metaphorkg history 2 -p love
    """
    print_frame(opened(project).history(change), style)


@commands.command()
def undo(
    change: Annotated[int | None, Argument(metavar="[CHANGE]")] = None,
    project: ProjectOption = HERE,
) -> None:
    """Reverse a change set, by default the latest.

    Example: metaphorkg undo 2 -p love
    """
    with working(project) as opened_project:
        undone = opened_project.undo(change)
    print(f"Reversed change {undone}.")
