"""judge, judgements, add-seeds, domains, sample, agreement and report."""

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
    note,
    opened,
    print_frame,
    printable,
    working,
)

commands = Typer()
Text = Annotated[str | None, Option(metavar="TEXT")]
Domain = Annotated[str | None, Option(metavar="DOMAIN")]
Offset = Annotated[
    int | None, Option(metavar="N", help="In the sentence or the document's part, from 0.")
]


@commands.command()
def sample(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="An .xlsx for a coder. [print the items]")
    ] = None,
    method: Annotated[
        str,
        Option(metavar="random|queue|collocations", help="queue: what would teach a model most."),
    ] = "random",
    size: Annotated[int, Option(metavar="N")] = 200,
    by: Annotated[
        str | None, Option(metavar="seed|COLUMN|none", help="As many from each. [seed]")
    ] = None,
    word: Annotated[
        list[str] | None, Option(metavar="SEED", help="Only this seed. Repeat it.")
    ] = None,
    where: options.Where = None,
    seed: Annotated[int, Option(metavar="N", help="Of the random draw.")] = 0,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Choose what to judge, and write it as a sheet for a coder.

    Example: metaphorkg sample first.xlsx --size 200 -p love
    """
    with working(project, frames=True) as own:
        drawn = own.sample(
            file,
            method=method,
            size=size,
            by=by,
            words=word or (),
            where=options.as_filter(where),
            seed=seed,
        )
    if not file:
        return print_frame(drawn, style)
    how = drawn.attrs["method"] if method == "random" else f"{len(drawn):,} items"
    return note(f"Wrote {file}: {how}.\nTake it back with: metaphorkg import FILE --coder NAME")


@commands.command()
def judge(
    coder: Annotated[str, Option(metavar="NAME")],
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]…", help="From `sample` or `judgements`.")
    ] = None,
    verdict: Annotated[
        str | None, Option(metavar="metaphorical|literal|doubtful|off-topic")
    ] = None,
    source: Domain = None,
    target: Domain = None,
    stage: Annotated[
        list[str] | None, Option(metavar="STAGE", help='Or "A -> B". Repeat it.')
    ] = None,
    metaphorical: Annotated[
        bool | None, Option("--collocate-metaphorical/--collocate-literal")
    ] = None,
    remark: Annotated[str | None, Option("--note", metavar="TEXT")] = None,
    field: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="One of your own.")
    ] = None,
    word: Text = None,
    collocate: Text = None,
    sentence: Text = None,
    document: Annotated[str | None, Option(metavar="NAME")] = None,
    part: Annotated[str | None, Option(metavar='body|"comment N"')] = None,
    start: Offset = None,
    end: Offset = None,
    final: Annotated[bool, Option("--final", help="Adjudicate: overrule the coders.")] = False,
    retract: Annotated[bool, Option("--retract", help="Take this coder's judgement back.")] = False,
    project: ProjectOption = HERE,
) -> None:
    """Judge uses, collocations or any span. What is left out stays as it was.

    Example: metaphorkg judge --word 重擔 --collocate 落在 --verdict metaphorical --coder A -p love
    """
    fields = {
        name: "; ".join(values) for name, values in options.as_filter(field, "--field").items()
    }
    subject = {
        "word": word,
        "collocate": collocate,
        "sentence": sentence,
        "document": document,
        "part": part,
        "start": start,
        "end": end,
    }
    said = {
        "verdict": verdict,
        "source": source,
        "target": target,
        "stages": stage or None,
        "note": remark,
        "fields": fields,
    }
    with working(project) as own:
        change = own.judge(
            ids or None,
            coder=coder,
            final=final,
            retract=retract,
            collocate_is_metaphorical=metaphorical,
            **subject,
            **said,
        )
    print(f"Saved as change {change}. `metaphorkg undo` reverses it." if change else "No change.")


@commands.command()
def judgements(
    coder: Annotated[str | None, Option(metavar="NAME", help="Only theirs.")] = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the judgements.

    Example: metaphorkg judgements -p love --format csv
    """
    table = opened(project).judgements(coder)
    main = [
        name for name in ("id", "coder", "verdict", "source", "stages", "sentence") if name in table
    ]
    print_frame(table[main] if style == Format.TABLE else table, style)


@commands.command("add-seeds")
def add_seeds(
    words: Annotated[list[str] | None, Argument(metavar="[WORD]…")] = None,
    from_collocates: Annotated[
        bool, Option("--from-collocates", help="Those that people judged metaphorical.")
    ] = False,
    source: Domain = None,
    target: Domain = None,
    project: ProjectOption = HERE,
) -> None:
    """Make words seeds, without a sheet.

    Example: metaphorkg add-seeds --from-collocates -p love
    """
    with working(project) as own:
        new = own.add_seeds(
            words or (), source=source, target=target, from_collocates=from_collocates
        )
    print(
        printable(f"New seeds: {', '.join(new)}. Run `metaphorkg build` to count them.")
        if new
        else "No new seeds."
    )


@commands.command()
def domains(
    name: Annotated[str | None, Argument(metavar="[DOMAIN]")] = None,
    rename: Annotated[str | None, Option(metavar="NAME")] = None,
    merge_into: Domain = None,
    move_under: Annotated[str | None, Option(metavar="DOMAIN|top")] = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """List the domains, or rename, merge or move one.

    Example: metaphorkg domains train --merge-into journey -p love
    """
    print_frame(
        opened(project).domains(name, rename=rename, merge_into=merge_into, move_under=move_under),
        style,
    )


@commands.command()
def agreement(
    coder: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only these. Repeat it. [every person]")
    ] = None,
    with_models: Annotated[
        bool, Option("--with-models", help="Count models as coders too.")
    ] = False,
    disagreements: Annotated[bool, Option("--disagreements", help="List those to settle.")] = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Write them as an .xlsx for an adjudicator.")
    ] = None,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Measure how far the coders agree, before adjudication.

    Example: metaphorkg agreement -p love --sheet settle.xlsx
    """
    own = opened(project)
    disputes = own.disagreements(coder or (), with_models=with_models, sheet=sheet)
    table = disputes if disagreements else own.agreement(coder or (), with_models=with_models)
    if style == Format.TABLE and not disagreements:
        for name in ("kappa", "alpha"):
            ends = zip(table.pop(f"{name}_low").fillna(-9), table.pop(f"{name}_high"), strict=True)
            table.insert(
                list(table).index(name) + 1,
                f"{name} 95%",
                [f"{a:.2f} to {b:.2f}" if a > -9 else "" for a, b in ends],
            )
        table = table.drop(columns="kappa_n").rename(columns={"kappa_kind": "kind"})
    print_frame(table, style)
    how = (
        f"Wrote {sheet}; import it with --coder."
        if sheet
        else "--disagreements lists them, and --sheet FILE writes them out."
    )
    footnote(f"Disagreements to settle: {len(disputes):,}. " + how * bool(len(disputes)))


@commands.command()
def report(
    folder: Annotated[Path, Argument(metavar="DIR")],
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The metadata to compare. [board, year, language…]"),
    ] = None,
    project: ProjectOption = HERE,
) -> None:
    """Write a page that answers the research questions, with its tables and figures.

    Example: metaphorkg report results -p love --by year
    """
    with working(project, frames=True) as own:
        print(own.report(folder, by=by))
