"""dashboard and serve."""

from typing import Annotated

from typer import Option, Typer

from kgbuilder.cli import options
from kgbuilder.cli.output import HERE, ProjectOption, note, opened

commands = Typer()


@commands.command()
def dashboard(
    port: Annotated[int | None, Option(metavar="N", help="[8501, or any free one]")] = None,
    browser: Annotated[bool, Option(help="Open it in the browser.")] = True,
    project: ProjectOption = HERE,
) -> None:
    """Browse, judge and manage the project, or start one.

    Example: metaphorkg dashboard -p love
    """
    if project == HERE and not opened(project).exists:
        project = HERE / "metaphorkg-project"  # so that a new one does not litter this folder
    opened(project, note).dashboard(port, browser=browser)


@commands.command()
def serve(
    port: Annotated[int, Option(metavar="N")] = 3030,
    timeout: options.Timeout = 30,
    memory: options.Memory = 4,
    project: ProjectOption = HERE,
) -> None:
    """Run a read-only SPARQL endpoint at /sparql.

    Example: metaphorkg serve -p love --port 3030
    """
    opened(project, note).serve(port, timeout, memory)
