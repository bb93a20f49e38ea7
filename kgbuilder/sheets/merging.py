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
from ontology.store.layers import Edit, Facts
from ontology.store.merge import Outcome, keep_what_is_used, merge
from ontology.terms import MKG, RDFS, parts, value_of


def refuse(problems: list[Problem]) -> None:
    if problems:
        count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
        raise MetaphorKGError.from_problems(f"Nothing was changed, because of {count}.", problems)


def is_sheet(path: Path) -> bool:
    """A text file is a list of words, unless it has the angle brackets of every RDF syntax."""
    if path.suffix.lower() == ".txt" and path.is_file():
        with path.open("rb") as file:
            return b"<" not in file.read(4096)
    return path.suffix.lower() in (".csv", ".tsv", *WORKBOOKS)


def import_sheet(store: Store, key: str, path: Path, coder: str | None, *, force: bool) -> Outcome:
    """Each coder's copy has a base of its own, since returned sheets often share a name."""
    sheet = read_sheet(path, Scheme.from_json(store.setting("scheme")))
    refuse(sheet.problems)
    own = f"{key}|{coder.casefold()}" if coder else key
    outcome = merge_sheet(store, own, sheet, coder, force=force)
    recount = ["Run `metaphorkg build` to count what is new."] * bool(outcome.change)
    return replace(outcome, notes=(*sheet.notes, *outcome.notes, *recount))


def resembles(store: Store, key: str, sheet: Sheet) -> bool:
    """Whether a sheet has most of the words and sentences that another one last had."""
    base = Facts(store.base(f"sheet:{key}") or ())
    held = {value_of(value) for p in (MKG.form, MKG.sentence) for _, value in base.pairs(p)}
    return 2 * len(held & {x for row in sheet.rows for x in (*row.words, row.sentence)}) > len(held)


def move_sheet(store: Store, old: str, new: str) -> None:
    store.rename_base(f"sheet:{old}", f"sheet:{new}")
    coders = store.setting("coders") or {}
    store.set_setting("coders", {new if key == old else key: name for key, name in coders.items()})


def _default_coder(store: Store, key: str, sheet: Sheet) -> str:
    """The file's name, with its folder's if another sheet has that name."""
    if store.base_names(f"sheet:{key}|") and sheet.needs_coder:
        cause = "This file was imported under a coder's name."
        raise MetaphorKGError(cause, "Say whose it is now, with `import --coder`.", sheet.path)
    coders = store.setting("coders") or {}
    if key not in coders and sheet.needs_coder:
        path, taken = sheet.path.resolve(), {name.casefold() for name in coders.values()}
        names = path.stem, f"{path.parent.name} {path.stem}", f"{path.stem} {len(taken) + 1}"
        coders[key] = next((name for name in names if name.casefold() not in taken), names[-1])
        store.set_setting("coders", coders)
    return str(coders.get(key, ""))


def merge_sheet(
    store: Store, key: str, sheet: Sheet, coder: str | None = None, *, force: bool = False
) -> Outcome:
    """`key` names the sheet's base: its path as the project keeps it."""
    stated = store.layers().stated
    base = store.base(f"sheet:{key}") or set()
    coder = coder or _default_coder(store, key, sheet)
    said = SheetStatements(sheet, Known(store.names(), stated), base, coder)
    refuse(said.problems)
    result = merge(base, set(said.origins), set(stated))
    # File names alone: an export shows them, and may be published.
    folder = len(str(sheet.path)) - len(sheet.path.name)
    origins = {line: (file[folder:], row) for line, (file, row) in said.origins.items()}
    first_said = {line: file for line, file, _ in store.origins()}
    for other in set(store.base_names("sheet:")) - {f"sheet:{key}"}:
        held, name = (
            store.base(other) or set(),
            Path(other.removeprefix("sheet:").partition("|")[0]).name,
        )
        # What another sheet says too stays, and keeps the row where it was first said.
        for line in held & origins.keys():
            if first_said.get(line, "").startswith(name):
                del origins[line]
        origins |= dict.fromkeys(result.removed & held, (name, None))
        result.removed -= held
        result.deleted -= {parts(line)[0] for line in held}
    keep_what_is_used(result, stated, base)
    lost, had = (len(Facts(lines).instances(MKG.Judgement)) for lines in (result.removed, base))
    if lost > 1 and 4 * lost > had and not force:
        raise MetaphorKGError(
            f"It no longer has {lost:,} of its {had:,} judgements. Nothing was changed.",
            "Check its headings and rows, or add --force if you meant to remove them.",
            sheet.path,
        )
    change = store.commit(Edit(result.added, result.removed), f"Read {sheet.path.name}", origins)
    if change or base != said.origins.keys():
        store.set_base(f"sheet:{key}", said.origins, change)
    notes = [f"Judgements removed: {lost:,}. `metaphorkg undo` brings them back."] * bool(lost)
    own = f"<{store.names().base}domain/"
    labels = Facts(result.added).pairs(RDFS.label)
    if domains := [value_of(label) for term, label in labels if term.startswith(own)]:
        notes.append(f"New domains: {', '.join(domains)}.")
    outcome = Outcome.of(result, change, store.names(), sheet.path.name)
    return replace(outcome, notes=tuple(f"{sheet.path.name}: {note}" for note in notes))
