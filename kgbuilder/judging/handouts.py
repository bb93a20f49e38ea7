"""`sample`: chooses what a coder gets, records that, and makes their sheet."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgbuilder.detecting.context import Context
from kgbuilder.judging import items, queue, sampling
from kgbuilder.judging.agreement import Rated
from kgbuilder.judging.queue import Offer
from kgbuilder.judging.records import Item
from kgbuilder.judging.worksheets import ID, SUGGESTED, Worksheet
from kgbuilder.lookup import Lookup
from kgbuilder.settings import AnyPath, require_count
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.store.database import Store
from ontology.store.layers import Edit

METHODS = ("random", "queue", "collocations")
MAX_SIZE = 20_000


@dataclass(frozen=True)
class Request:
    method: str
    size: int
    by: str | None = None
    words: tuple[str, ...] = ()
    where: Mapping[str, object] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_count("size", self.size, 1)
        require_count("seed", self.seed)
        if self.method not in METHODS or self.size > MAX_SIZE:
            raise MetaphorKGError(
                f"--method is one of {', '.join(METHODS)}, and --size at most {MAX_SIZE:,}."
            )
        if (self.by and self.method != "random") or (self.where and self.method == "collocations"):
            raise MetaphorKGError("--by is for a random sample, and --where for uses.")


def new_workbook(file: AnyPath) -> Path:
    path = Path(file).expanduser()
    if path.suffix.lower() != ".xlsx":
        raise MetaphorKGError("A coder's sheet is a workbook.", "End its name with .xlsx.", path)
    if path.exists():
        raise MetaphorKGError(
            "This file exists, and may hold someone's work.", "Choose a new name.", path
        )
    if not path.parent.is_dir():
        raise MetaphorKGError("There is no such folder.", "Check the path.", path.parent)
    return path


def offers(
    request: Request,
    view: View,
    lookup: Lookup,
    context: Callable[[], Context],
    skipped: Collection[str] = (),
) -> tuple[list[Offer], sampling.Sample | None]:
    seeds = sorted({items.require_seed(view, word) for word in request.words}) or view.seeds
    if request.method == "collocations":
        return queue.collocations(view, seeds, request.size, skipped), None
    where = lookup.where(request.where)
    population = sampling.Population.of(view, lookup.corpus, seeds, where)
    if request.method == "queue":
        return queue.uncertain(
            population, context().detector(), request.size, request.seed, skipped
        ), None
    sample = sampling.draw(
        population, request.size, request.by or "seed", request.seed, request.words, where
    )
    return queue.with_collocations(view, [Offer(item) for item in sample.items]), sample


def record(
    store: Store, view: View, chosen: list[Offer], sample: sampling.Sample | None, path: Path | None
) -> Worksheet:
    """The items are stated, so that their ids hold through any rebuild until the sheet is back."""
    if not chosen:
        raise MetaphorKGError("Everything has been judged or handed out already.")
    if sample:
        lines, reason = set(sample.statements(view)), f"Sample {sample.method}"
    else:
        lines = {
            x for o in chosen for x in (*items.statements(view, o.item), *queue.handed_out(o.item))
        }
        reason = f"Hand out {len(chosen):,} items"
    store.commit(Edit(add=lines), reason)
    sheet = Worksheet(view, chosen)
    if path:
        path.write_bytes(sheet.as_xlsx())
    return sheet


def as_rows(sheet: Worksheet) -> tuple[list[list[Any]], list[str]]:
    rows = sheet.rows()
    shown = [name for name in rows[0] if name.startswith(SUGGESTED)]
    columns = [
        "id",
        "word",
        "sentence",
        "start",
        "end",
        "collocate",
        "document",
        *(name.replace(" ", "_") for name in shown),
    ]
    uses: list[Item] = [offer.example or offer.item for offer in sheet.offers]
    return [
        [
            row[ID],
            use.word,
            use.sentence,
            use.start,
            use.end,
            row.get("collocate", ""),
            use.document,
            *(row[name] for name in shown),
        ]
        for row, use in zip(rows, uses, strict=True)
    ], columns


def for_adjudicator(view: View, disputes: Sequence[tuple[str, Rated]]) -> Worksheet:
    """A row for each item, with what each coder said where they differ."""
    said: dict[str, dict[str, list[str]]] = {}
    chosen: dict[str, Offer] = {}
    for layer, dispute in disputes:
        term = dispute.item.term
        if dispute.collocation or term not in chosen:
            pair = Item.of(view.facts, dispute.collocation) if dispute.collocation else None
            chosen[term] = Offer(
                dispute.item, pair or (dispute.item if dispute.item.collocate else None)
            )
        for coder, values in dispute.said.items():
            said.setdefault(coder, {}).setdefault(term, []).append(
                f"{layer}: " * (layer != "verdict") + ", ".join(sorted(values))
            )
    opinions = {
        coder: ["; ".join(said[coder].get(term, ())) for term in chosen] for coder in sorted(said)
    }
    return Worksheet(view, list(chosen.values()), final=True, opinions=opinions)
