"""`judge`: finds what each request means, and saves them all or none."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from kgbuilder.corpus.index import Corpus
from kgbuilder.judging import items
from kgbuilder.judging.opinions import Opinion, Writer
from kgbuilder.judging.records import Item
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.store.database import Store
from ontology.terms import MKG

_WAYS = (
    "Give an id; a word with its --sentence or --collocate; or a --document with --start and --end."
)


@dataclass(frozen=True)
class Subject:
    """What is judged, in any of the ways that it can be named."""

    id: str | Item | None = None
    word: str | None = None
    collocate: str | None = None
    sentence: str | None = None
    document: str | None = None
    part: str | None = None
    start: int | None = None
    end: int | None = None

    def find(self, view: View, corpus: Corpus | None) -> Item:
        if self.id:
            return self.id if isinstance(self.id, Item) else items.by_id(view, self.id)
        if self.sentence:
            return items.in_sentence(
                view, self.sentence, self.word, self.start, self.end, self.document or ""
            )
        if corpus and self.document and self.start is not None and self.end is not None:
            return items.in_corpus(
                view, corpus, self.document, self.part or "body", self.start, self.end
            )
        if self.word and self.collocate:
            return items.collocation(view, self.word, self.collocate)
        raise MetaphorKGError("It is not clear what is to be judged.", _WAYS)


def _split(request: Mapping[str, Any]) -> tuple[Subject, Opinion]:
    """A data frame's blank cell is NaN, and its whole numbers may be floats."""
    given = {
        k: v for k, v in request.items() if v is not None and not (isinstance(v, float) and v != v)
    }
    given |= {name: int(given[name]) for name in ("start", "end") if name in given}
    own = [
        {f.name: given.pop(f.name) for f in fields(kind) if f.name in given}
        for kind in (Subject, Opinion)
    ]
    if given:
        raise MetaphorKGError(
            f"A judgement has no {next(iter(given))!r}.", "Put your own under `fields`."
        )
    return Subject(**own[0]), Opinion(**own[1])


def judge(
    store: Store,
    writer: Writer,
    view: View,
    corpus: Corpus | None,
    requests: Iterable[Mapping[str, Any]],
    *,
    retract: bool,
) -> int | None:
    seen: dict[str, tuple[Item, Opinion]] = {}
    for subject, opinion in map(_split, requests):
        item = subject.find(view, corpus)
        if seen.setdefault(item.term, (item, opinion))[1] != opinion:
            raise MetaphorKGError(
                f"{items.item_id(view, item)} is judged twice, in two ways.", "Nothing was changed."
            )
        if retract:
            writer.retract(item)
        elif not (said := writer.layers(opinion)):
            raise MetaphorKGError("The judgement says nothing.", "Give it at least a --verdict.")
        else:
            beside = (
                items.collocation(view, item.word, subject.collocate)
                if subject.collocate and item.sentence and MKG.collocateIsMetaphorical in said
                else None
            )
            writer.say(item, said, beside)
    what = next(iter(seen.values()))[0].word if len(seen) == 1 else f"{len(seen):,} items"
    return store.commit(
        writer.edit, f"{'Retract' if retract else writer.verb} {what}, as {writer.name}"
    )
