"""Takes back a sheet that `sample` or `agreement` wrote, in whatever order and however full.

Only cells that differ from the coder's last import are applied, so later corrections stand. A row
that is blank or gone takes nothing back: it may only have been filtered out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kgbuilder.judging import items
from kgbuilder.judging.opinions import Layers, Opinion, Writer
from kgbuilder.judging.records import Item
from kgbuilder.judging.worksheets import AGREE, FINAL, ID, SAID, SUGGESTED
from kgbuilder.reading.files import require_file
from kgbuilder.reading.tables import name_key, read_tables
from kgbuilder.sheets.columns import header_score, role_of
from kgbuilder.sheets.merging import refuse
from kgbuilder.sheets.rows import as_boolean, typed
from kgbuilder.text.search import word_key
from kgbuilder.view import View
from ontology.errors import MetaphorKGError, Problem
from ontology.store.database import Store
from ontology.store.layers import Facts
from ontology.store.merge import Merge, Outcome
from ontology.terms import MKG, RDFS, describe, parts, value_of

_ANSWERS = ("verdict", "collocate_verdict", "source", "target", "stage", "note")


@dataclass(frozen=True)
class Returned:
    file: str
    number: int
    cells: dict[str, str]
    """By role, or else by heading."""
    own: dict[str, str]
    final: bool


def _role(name: str) -> str | None:
    plain = " ".join(name.lower().split())
    if name_key(plain) in (name_key(ID), "no"):
        return name_key(plain)
    if plain.startswith((SUGGESTED, SAID)):
        return plain
    return "verdict" if name_key(plain) == name_key(FINAL) else role_of(name)


def read_returned(path: Path) -> list[Returned] | None:
    """None for any other kind of sheet."""
    rows: list[Returned] | None = None
    for table in read_tables(
        require_file(path),
        lambda cells: header_score(cells) + 2 * (ID in map(str.lower, cells)),
        hidden=True,
    ):
        header = table.header or []
        roles, file = (
            list(map(_role, header)),
            f"{path}, sheet {table.sheet}" if table.sheet else str(path),
        )
        if name_key(ID) not in roles:
            if "no" in roles and "verdict" in roles and table.sheet == "Judgements":
                raise MetaphorKGError(
                    f"Its column `{ID}` is gone.",
                    "Copy it back from the blank sheet, in the order of `no.`.",
                    file,
                )
            continue
        if "verdict" not in roles or any(roles.count(role) > 1 for role in _ANSWERS):
            raise MetaphorKGError(
                "It needs one `verdict` column, and no answer's column twice.",
                "Give each coder a file.",
                file,
            )
        rows, final = rows or [], name_key(FINAL) in map(name_key, header)
        for number, cells in table.rows:
            if any(cells[len(header) :]) and table.delimiter:
                raise MetaphorKGError(
                    "It has more cells than the header.",
                    "Put a cell that holds a comma in quotation marks.",
                    file,
                    number,
                )
            named = list(zip(header, roles, map(typed, cells + [""] * len(header)), strict=False))
            own = {
                name or f"column {at}": cell
                for at, (name, role, cell) in enumerate(named, 1)
                if not role
            }
            rows.append(
                Returned(file, number, {role: cell for _, role, cell in named if role}, own, final)
            )
    return rows


def _opinion(row: Returned) -> Opinion | None:
    cells = row.cells
    if not any(cells.get(role) for role in _ANSWERS) and not any(row.own.values()):
        return None
    if name_key(cells["verdict"]) in (AGREE, "ok", "同意"):
        if not cells.get(f"{SUGGESTED}verdict"):
            raise MetaphorKGError("It agrees, and there is no suggestion.", "Choose a verdict.")
        taken = {
            role: cells.get(f"{SUGGESTED}{role}", "")
            for role in ("source", "target", "stage")
            if cells.get(role) == ""
        }
        cells = cells | taken | {"verdict": cells[f"{SUGGESTED}verdict"]}
    beside = as_boolean(cells.get("collocate_verdict", ""))
    source, target, stages, note = map(cells.get, _ANSWERS[2:])
    return Opinion(cells["verdict"], beside, source, target, stages, note, row.own)


def _item(view: View, row: Returned) -> Item:
    if not (given := row.cells[name_key(ID)]):
        raise MetaphorKGError(
            f"It has no `{ID}`.", "Put rows of your own in a sheet without that column."
        )
    item, sentence = items.by_id(view, given), row.cells.get("sentence", "")
    # A sort of only some columns would hand every answer to another sentence.
    if word_key(row.cells.get("word") or item.word) != word_key(item.word) or name_key(
        sentence or item.sentence
    ) != name_key(item.sentence):
        raise MetaphorKGError(
            f"Its word or sentence is not that of its `{ID}`.",
            "Undo the edit, or the sort that left some columns out.",
        )
    return item


def _changes(said: Layers, term: str, base: Facts) -> Layers:
    return {p: values for p, values in said.items() if sorted(values) != base.values(term, p)}


def _answers(
    view: View, writer: Writer, rows: list[Returned]
) -> Iterator[tuple[Returned, Item, Layers, Item | None]]:
    problems, first = [], dict[str, tuple[int, Layers]]()
    for row in rows:
        try:
            if opinion := _opinion(row):
                item, said = _item(view, row), writer.layers(opinion)
                if (earlier := first.setdefault(item.term, (row.number, said)))[1] != said:
                    raise MetaphorKGError(
                        f"It contradicts row {earlier[0]}, which has the same `{ID}`."
                    )
                beside = None
                if MKG.collocateIsMetaphorical in said and item.sentence:
                    if not row.cells.get("collocate"):
                        raise MetaphorKGError(
                            "It judges a collocate, and has none.",
                            "Type the collocate, or clear the answer.",
                        )
                    beside = items.collocation(view, item.word, row.cells["collocate"])
                yield row, item, said, beside
        except MetaphorKGError as error:
            problems.append(
                Problem(error.problems[0].cause, error.problems[0].remedy, row.file, row.number)
            )
    refuse(problems)


def take_back(
    store: Store, view: View, path: Path, rows: list[Returned], coder: str | None
) -> Outcome:
    named = {row.cells["coder"] for row in rows if row.cells.get("coder")} | (
        {coder} if coder else set()
    )
    if len({name.casefold() for name in named}) != 1:
        cause = (
            f"It names several coders: {', '.join(sorted(named))}."
            if named
            else "It does not say who filled it in."
        )
        raise MetaphorKGError(cause, "Import one coder's file at a time, with --coder NAME.", path)
    final = any(row.final for row in rows)
    writer = Writer(view, min(named), final=final)
    key = f"answers:{'final:' * final}{writer.name.casefold()}"
    base = Facts(store.base(key) or ())
    kept, origins, filled = set(base), dict[str, tuple[str, int]](), 0
    for row, item, said, beside in _answers(view, writer, rows):
        filled += 1
        if changed := _changes(said, item.term, base):
            writer.say(item, changed, beside)
            kept -= {line for line in base.about(item.term) if parts(line)[1] in changed}
            kept.update(
                describe(item.term, *((p, v) for p, values in changed.items() for v in values))
            )
        origins |= dict.fromkeys(writer.terms(item), (path.name, row.number))
    lines = {
        line: origins[line[: line.index(" ")]]
        for line in writer.edit.add
        if line[: line.index(" ")] in origins
    }
    added = {line for line in writer.edit.add if line not in view.layers.stated}
    change = store.commit(writer.edit, f"Read {path.name}, as {writer.name}", lines)
    if change or kept != set(base):
        store.set_base(key, kept, change)
    notes = [f"{path.name}: {filled:,} of {len(rows):,} rows are filled in."]
    if new := [
        value_of(name) for term, name in Facts(added).pairs(RDFS.label) if "/domain/" in term
    ]:
        notes.append(f"{path.name}: new domains: {', '.join(new)}.")
    outcome = Outcome.of(Merge(added, writer.edit.remove), change, view.names, path.name)
    return replace(outcome, notes=tuple(notes))
