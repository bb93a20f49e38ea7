"""Merges a sheet into the graph against its last import, so that only its changes are applied."""

from dataclasses import replace
from pathlib import Path

from kgbuilder.reading.tables import WORKBOOKS
from kgbuilder.sheets.known import Known
from kgbuilder.sheets.rows import Sheet, read_sheet
from kgbuilder.sheets.statements import SheetStatements
from ontology.errors import MetaphorKGError, Problem
from ontology.stages import Scheme
from ontology.store.database import Store
from ontology.store.layers import Edit
from ontology.store.merge import Outcome, keep_what_is_used, merge
from ontology.terms import parts


def refuse(problems: list[Problem]) -> None:
    if problems:
        count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
        raise MetaphorKGError.from_problems(f"Nothing was changed, because of {count}.", problems)


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)


def import_sheet(store: Store, key: str, path: Path, coder: str | None) -> Outcome:
    sheet = read_sheet(path, Scheme.from_json(store.setting("scheme")))
    refuse(sheet.problems)
    outcome = merge_sheet(store, key, sheet, coder)
    recount = ["Run `metaphorkg build` to count what is new."] * bool(outcome.change)
    return replace(outcome, notes=(*sheet.notes, *recount))


def merge_sheet(store: Store, key: str, sheet: Sheet, coder: str | None = None) -> Outcome:
    """`key` names the sheet's base: its path as the project keeps it."""
    stated = store.layers().stated
    base = store.base(f"sheet:{key}") or set()
    coders = store.setting("coders") or {}
    coder = coder or coders.get(key)
    store.set_setting("coders", coders | {key: coder})
    said = SheetStatements(sheet, Known(store.names(), stated), base, coder)
    refuse(said.problems)
    result = merge(base, set(said.origins), set(stated))
    # File names alone: an export shows them, and may be published.
    folder = len(str(sheet.path)) - len(sheet.path.name)
    origins = {line: (file[folder:], row) for line, (file, row) in said.origins.items()}
    first_said = {line: file for line, file, _ in store.origins()}
    for other in set(store.base_names("sheet:")) - {f"sheet:{key}"}:
        held, name = store.base(other) or set(), Path(other.removeprefix("sheet:")).name
        # What another sheet says too stays, and keeps the row where it was first said.
        for line in held & origins.keys():
            if first_said.get(line, "").startswith(name):
                del origins[line]
        origins |= dict.fromkeys(result.removed & held, (name, None))
        result.removed -= held
        result.deleted -= {parts(line)[0] for line in held}
    keep_what_is_used(result, stated, base)
    change = store.commit(Edit(result.added, result.removed), f"Read {Path(key).name}", origins)
    if change or base != said.origins.keys():
        store.set_base(f"sheet:{key}", said.origins, change)
    return Outcome.of(result, change, store.names(), sheet.path.name)
