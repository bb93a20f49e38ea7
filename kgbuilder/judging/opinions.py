"""Turns what a coder says of some items into one change set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from kgbuilder.judging import items
from kgbuilder.judging.records import Item
from kgbuilder.sheets.known import Known
from kgbuilder.sheets.rows import as_verdict, split_names, typed
from kgbuilder.sheets.stages import StageReader
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.store.database import now
from ontology.store.layers import Edit
from ontology.terms import MKG, OWL, PROV, RDFS, XSD, A, boolean, describe, digest, parts, text

Several = str | Iterable[str]
Layers = dict[str, list[str]]
"""A judgement's values, by property."""


@dataclass(frozen=True)
class Opinion:
    """What is None stays as it was, and what is empty is cleared."""

    verdict: str | None = None
    collocate_is_metaphorical: bool | None = None
    source: Several | None = None
    target: Several | None = None
    stages: Several | None = None
    note: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)


def _cell(given: Several) -> str:
    return typed(given if isinstance(given, str) else "\n".join(given))


class Writer:
    """Collects one coder's judgements. `final` ones are adjudications, kept beside their own."""

    def __init__(
        self, view: View, coder: str, *, final: bool = False, by_model: bool = False
    ) -> None:
        if not any(map(str.isalnum, coder := " ".join(typed(coder).split()))):
            raise MetaphorKGError("A judgement needs its coder.", "Give a name with --coder.")
        self.edit, self._view, self._final, self.name = Edit(), view, final, coder
        self._stated, self._coder = view.layers.stated, view.names("coder", coder.casefold())
        self._kind = MKG.Model if by_model else MKG.Person
        if self._stated.value(self._coder, A) not in ("", self._kind):
            kind = "person" if by_model else "model"
            raise MetaphorKGError(f"The coder {coder!r} is a {kind}.", "Choose another name.")
        self._declared: dict[str, list[str]] = {}
        self.verb = "Adjudicate" if final else "Judge"

    @cached_property
    def _known(self) -> Known:
        return Known(self._view.names, self._stated)

    @cached_property
    def _own(self) -> dict[str, list[str]]:
        """This coder's judgements, by what they are about."""
        own: dict[str, list[str]] = {}
        for term in self._stated.subjects(MKG.coder, self._coder):
            if bool(self._stated.value(term, MKG.final)) == self._final:
                own.setdefault(self._stated.value(term, MKG.about), []).append(term)
        return own

    def terms(self, item: Item) -> list[str]:
        """A sheet may have judged one use once for each of its collocations."""
        ending = (self.name.casefold(), digest(item.term, ""), *["final"] * self._final)
        seed = item.seed or self._view.names("word", item.word)
        return self._own.get(item.term) or [self._view.names.dependent("judgement", seed, *ending)]

    def layers(self, opinion: Opinion) -> Layers:
        """Checks it, and finds the terms for its names."""
        said: Layers = {}
        if opinion.verdict is not None:
            said[MKG.verdict] = [text(own) for own in [as_verdict(typed(opinion.verdict))] if own]
        if opinion.collocate_is_metaphorical is not None:
            said[MKG.collocateIsMetaphorical] = [boolean(bool(opinion.collocate_is_metaphorical))]
        for given, predicate, kind in (
            (opinion.source, MKG.sourceDomain, MKG.SourceDomain),
            (opinion.target, MKG.targetDomain, MKG.TargetDomain),
        ):
            if given is not None:
                said[predicate] = [self._domain(name, kind) for name in self._domain_names(given)]
        if opinion.stages is not None:
            if (cell := _cell(opinion.stages)) and not self._view.scheme.stages:
                raise MetaphorKGError("This project was built with --stages none.")
            said[MKG.stage] = StageReader(self._view.scheme).links(cell)
        if opinion.note is not None:
            said[MKG.note] = [text(note) for note in [typed(opinion.note)] if note]
        for name, value in opinion.fields.items():
            if not (name := " ".join(typed(name).lower().split())):
                raise MetaphorKGError("A field needs a name.", "Write it as register=slang.")
            said[column := self._view.names.column(name)] = [
                text(own) for own in [typed(str(value))] if own
            ]
            self._declared[column] = describe(
                column, (A, OWL.AnnotationProperty), (RDFS.label, text(name))
            )
        return said

    def _domain_names(self, given: Several) -> list[str]:
        """A name with a comma or a slash in it is one domain, if there is such a domain."""
        cells = map(typed, [given] if isinstance(given, str) else given)
        return [
            name
            for cell in cells
            for name in ([cell] if self._known.has_domain(cell) else split_names(cell))
        ]

    def _domain(self, name: str, kind: str) -> str:
        term = self._known.domain(name)
        if kind not in self._view.facts.values(term, A):
            self._declared.setdefault(f"{term} {kind}", self._known.declared(name, kind))
        return term

    def say(self, item: Item, said: Layers, collocation: Item | None = None) -> None:
        """A use may be judged together with one of its seed's collocations."""
        for term in self.terms(item):
            own = self._about_collocate(item, term, dict(said), collocation)
            if own.get(MKG.stage) and not own.get(
                MKG.verdict, self._stated.values(term, MKG.verdict)
            ):
                own[MKG.verdict] = [text("metaphorical")]
            before = {line for line in self._stated.about(term) if parts(line)[1] in own}
            after = set(describe(term, *((p, v) for p, values in own.items() for v in values)))
            if before != after:
                self._change(item, term, before - after, after)

    def _about_collocate(
        self, item: Item, term: str, said: Layers, collocation: Item | None
    ) -> Layers:
        if not said.get(MKG.collocateIsMetaphorical) or item.collocate:
            return said
        if linked := self._stated.value(term, MKG.collocation):
            if collocation and collocation.term != linked and len(self.terms(item)) > 1:
                del said[MKG.collocateIsMetaphorical]
            elif collocation:
                said[MKG.collocation] = [collocation.term]
        elif not collocation:
            raise MetaphorKGError(
                "It says that a collocate is metaphorical or not, and names none."
            )
        else:
            said[MKG.collocation] = [collocation.term]
        self.edit.add.update(items.statements(self._view, collocation) if collocation else ())
        return said

    def _change(self, item: Item, term: str, gone: set[str], lines: set[str]) -> None:
        dated = {
            line for line in self._stated.about(term) if parts(line)[1] == PROV.generatedAtTime
        }
        lines |= {
            *describe(term, (A, MKG.Judgement), (MKG.about, item.term), (MKG.coder, self._coder))
        }
        lines |= {*describe(term, (PROV.generatedAtTime, f'"{now()}"^^{XSD.dateTime}'))}
        lines |= {*describe(term, *[(MKG.final, boolean(True))] * self._final)}
        if not self._stated.value(self._coder, A):
            lines |= {*describe(self._coder, (A, self._kind), (RDFS.label, text(self.name)))}
        self.edit.remove |= (gone | dated) - lines
        self.edit.add |= {*lines, *items.statements(self._view, item)}
        self.edit.add.update(line for declared in self._declared.values() for line in declared)

    def retract(self, item: Item) -> None:
        self.edit.remove.update(
            line for term in self.terms(item) for line in self._stated.about(term)
        )
