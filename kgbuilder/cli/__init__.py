"""The `metaphorkg` command. Each command is a thin wrapper over `Project`."""

import io
import os
import sys
import warnings

import typer

from kgbuilder.cli import building, detecting, exchange, judging, learning, lookup, serving
from kgbuilder.cli.output import note, printable
from ontology.errors import MetaphorKGError

app = typer.Typer(
    help="From a corpus and seed metaphors to an OWL knowledge graph, in Chinese and English.\n\n"
    "Start with: metaphorkg demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _module in (building, detecting, lookup, judging, exchange, learning, serving):
    app.add_typer(_module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("metaphorkg"))
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    project: str = typer.Option(None, "-p", "--project", hidden=True),
    _: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """-p may also come before the command."""
    if project and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"project": project}}


def main() -> None:
    # A Windows pipe would otherwise take the system's code page, which lacks most characters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    try:
        app(prog_name="metaphorkg", windows_expand_args=False)
    except MetaphorKGError as error:
        sys.exit(printable(f"Error: {error}"))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}.")
