"""Takes back a sheet that `sample` or `agreement` wrote, in whatever order and however full.

Only cells that differ from the coder's last import are applied, so later corrections stand. A blank
takes nothing back, since it may only have been filtered out or left for later: a dash does.
"""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from kgbuilder.judging import items
from kgbuilder.judging.opinions import Opinion, Writer
from kgbuilder.judging.records import Item
from kgbuilder.judging.worksheets import AGREE, FINAL, ID, SAID, SUGGESTED
from kgbuilder.reading.files import require_file
from kgbuilder.reading.tables import name_key, read_tables
from kgbuilder.sheets.columns import header_score, role_of
from kgbuilder.sheets.merging import refuse
from kgbuilder.sheets.rows import as_boolean, typed
from kgbuilder.text.search import word_key
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.store.database import Origin, Store
from ontology.store.layers import Facts
from ontology.store.merge import Merge, Outcome
from ontology.terms import MKG, RDFS, digest, parts, value_of

_ANSWERS = ("verdict", "collocate_verdict", "source", "target", "stage", "note")
_HEADINGS = {name: name for name in ("word", "sentence", "collocate", "coder", *_ANSWERS)}
_HEADINGS |= {
    ID: ID,
    "no.": "no",
    FINAL: "verdict",
    "collocate is metaphorical": "collocate_verdict",
}
_CLEAR = ("-", "–", "—", "－")
_OWN = "own "
Cells = dict[str, str]


@dataclass(frozen=True)
class Returned:
    file: str
    number: int
    cells: dict[str, str]
    """By role, or else by heading."""
    own: dict[str, str]
    final: bool


def _roles(header: list[str]) -> list[str | None]:
    """Our own headings come first.

    Any other column is the coder's, unless it plainly renames an answer's.
    """
    plain = [" ".join(name.lower().split()) for name in header]
    ours = _HEADINGS | ({} if "sentence" in plain else {"example": "example"})
    roles = [name if name.startswith((SUGGESTED, SAID)) else ours.get(name) for name in plain]
    for at, role in enumerate(map(role_of, header)):
        if not roles[at] and role in _ANSWERS and role not in roles:
            roles[at] = role
    return roles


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
            _roles(header),
            f"{path}, sheet {table.sheet}" if table.sheet else str(path),
        )
        if ID not in roles:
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


def _answered(row: Returned) -> Cells:
    """The cells that say something, with a suggestion in the place of `agree`."""
    cells = {role: row.cells[role] for role in _ANSWERS if row.cells.get(role)}
    if name_key(cells.get("verdict", "")) in (AGREE, "ok", "同意"):
        if not row.cells.get(f"{SUGGESTED}verdict"):
            raise MetaphorKGError("It agrees, and there is no suggestion.", "Choose a verdict.")
        del cells["verdict"]
        cells = {role: own for role in _ANSWERS if (own := row.cells.get(SUGGESTED + role))} | cells
    return cells | {_OWN + name.lower(): cell for name, cell in row.own.items() if cell}


def _opinion(cells: Cells) -> Opinion:
    cells = {role: "" if cell in _CLEAR else cell for role, cell in cells.items()}
    verdict, beside, source, target, stages, note = map(cells.get, _ANSWERS)
    fields = {
        role.removeprefix(_OWN): cell for role, cell in cells.items() if role.startswith(_OWN)
    }
    return Opinion(verdict, as_boolean(beside or ""), source, target, stages, note, fields)


def _item(view: View, row: Returned) -> Item:
    if not (given := row.cells[ID]):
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


def _apply(view: View, writer: Writer, row: Returned, item: Item, cells: Cells) -> None:
    said, beside = writer.layers(_opinion(cells)), None
    if MKG.collocateIsMetaphorical in said and item.sentence:
        if not row.cells.get("collocate"):
            raise MetaphorKGError(
                "It judges a collocate, and has none.", "Type the collocate, or clear the answer."
            )
        beside = items.collocation(view, item.word, row.cells["collocate"])
    writer.say(item, said, beside)


def _new_answers(
    view: View, writer: Writer, rows: list[Returned], earlier: dict[tuple[str, str], str]
) -> tuple[list[str], dict[str, Origin]]:
    """Gives them to the writer. Returns them as the lines of a base, and each judgement's row."""
    problems, lines, origins, first = [], [], dict[str, Origin](), dict[str, tuple[int, Cells]]()
    for row in rows:
        try:
            if cells := _answered(row):
                item = _item(view, row)
                if (other := first.setdefault(item.term, (row.number, cells)))[1] != cells:
                    raise MetaphorKGError(
                        f"It contradicts row {other[0]}, which has the same `{ID}`."
                    )
                new = {
                    role: cell
                    for role, cell in cells.items()
                    if earlier.get((item.term, role)) != cell
                }
                _apply(view, writer, row, item, new)
                lines += [json.dumps([item.term, *pair]) for pair in new.items()]
                origins |= dict.fromkeys(writer.terms(item), (Path(row.file).name, row.number))
        except MetaphorKGError as error:
            problems.append(replace(error.problems[0], file=row.file, row=row.number))
    refuse(problems)
    return lines, origins


def _coder(path: Path, rows: list[Returned], given: str | None) -> str:
    named = set(filter(None, [given, *(row.cells.get("coder") for row in rows)]))
    if len({name.casefold() for name in named}) != 1:
        cause = (
            f"It names several coders: {', '.join(sorted(named))}."
            if named
            else "It does not say who filled it in."
        )
        raise MetaphorKGError(cause, "Import one coder's file at a time, with --coder NAME.", path)
    return min(named)


def take_back(
    store: Store, view: View, path: Path, rows: list[Returned], coder: str | None
) -> Outcome:
    """Each import keeps what was new in it as a base of its own, which an undo takes away."""
    final = any(row.final for row in rows)
    writer = Writer(view, _coder(path, rows, coder), final=final)
    prefix = f"answers:{digest(writer.name.casefold(), str(final))}:"
    imports = store.base_names(prefix)
    cells = (json.loads(line) for name in imports for line in store.base(name) or ())
    lines, origins = _new_answers(
        view, writer, rows, {(term, role): cell for term, role, cell in cells}
    )
    edit = writer.edit
    added = {line for line in edit.add if line not in view.layers.stated}
    placed = {line: origins[term] for line in added if (term := parts(line)[0]) in origins}
    change = store.commit(edit, f"Read {path.name}, as {writer.name}", placed)
    if lines:
        store.set_base(f"{prefix}{len(imports):06}", lines, change)
    filled = sum(any(map(row.cells.get, _ANSWERS[:-1])) for row in rows)
    notes = [f"{path.name}: {filled:,} of {len(rows):,} rows are judged."]
    if new := [
        value_of(name) for term, name in Facts(added).pairs(RDFS.label) if "/domain/" in term
    ]:
        notes.append(f"{path.name}: new domains: {', '.join(new)}.")
    return replace(
        Outcome.of(Merge(added, edit.remove), change, view.names, path.name), notes=tuple(notes)
    )
