"""export, import and check."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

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
)

commands = Typer()
_SHOWN = 30


@commands.command()
def export(
    file: Annotated[Path, Argument(metavar="FILE")],
    compact: Annotated[
        bool, Option("--compact", help="Leave out sentences, and words that are not seeds.")
    ] = False,
    force: options.Force = False,
    project: ProjectOption = HERE,
) -> None:
    """Write the graph as .owl, .ttl, .nt, .graphml or .xlsx.

    Example: metaphorkg export love.owl -p love
    """
    opened(project).export(file, compact=compact, force=force)
    note(f"Wrote {file}.")


@commands.command("import")
def import_file(
    file: Annotated[Path, Argument(metavar="FILE")],
    dry_run: Annotated[bool, Option("--dry-run", help="Show it all, and change nothing.")] = False,
    coder: Annotated[
        str | None, Option(metavar="NAME", help="Who judged a sheet. [the file's name]")
    ] = None,
    force: options.Force = False,
    project: ProjectOption = HERE,
) -> None:
    """Merge an ontology saved by Protégé, or a sheet.

    Example: metaphorkg import love.owl -p love
    """
    outcome = opened(project).import_file(file, coder=coder, force=force, dry_run=dry_run)
    for sign, lines in (("+", outcome.added), ("-", outcome.removed)):
        for line in lines if dry_run else lines[:_SHOWN]:
            print(sign, printable(line if len(line) < 200 or dry_run else f"{line[:200]}…"))
        if len(lines) > _SHOWN and not dry_run:
            print(sign, f"… and {len(lines) - _SHOWN:,} more: see `history {outcome.change}`.")
    for conflict in outcome.conflicts:
        print("Conflict, not applied:", printable(conflict))
    counts = f"{len(outcome.added):,} added, {len(outcome.removed):,} removed"
    if dry_run:
        print(f"Dry run: {counts}.")
    elif outcome.change:
        print(f"Change {outcome.change}: {counts}. `metaphorkg undo` reverses it.")
    else:
        print("No change.")
    for remark in outcome.notes:
        note(remark)


@commands.command()
def check(
    reason: Annotated[
        bool, Option("--reason", help="Also run a reasoner on your own axioms. Needs Java.")
    ] = False,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Look for mistakes in the graph. Exits with 1 on an error.

    Example: metaphorkg check -p love --reason
    """
    findings = opened(project).check(reason=reason)
    if len(findings) or style != Format.TABLE:
        print_frame(findings, style)
    errors, warnings = ((findings["level"] == level).sum() for level in ("error", "warning"))
    note(f"Errors: {errors:,}. Warnings: {warnings:,}.")
    raise Exit(1 if errors else 0)
