"""What a sheet's rows say, as statements that each remember their file and row."""

from kgbuilder.sheets.known import Known, collocation_label, label
from kgbuilder.sheets.rows import Row, Sheet
from kgbuilder.sheets.spans import SpanFinder
from ontology.errors import Problem
from ontology.store.database import Origin, now
from ontology.store.layers import Facts
from ontology.terms import (
    MKG,
    OWL,
    PROV,
    RDFS,
    XSD,
    A,
    boolean,
    describe,
    digest,
    number,
    statement,
    text,
    value_of,
)

Pair = tuple[str, str]


class SheetStatements:
    def __init__(self, sheet: Sheet, known: Known, base: set[str], coder: str) -> None:
        self.origins: dict[str, Origin] = {}
        self.problems: list[Problem] = []
        self._known, self._names, self._base = known, known.names, base
        self._coder = coder
        self._spellings: dict[str, str] = {}
        self._verdicts: dict[tuple[str, str], tuple[str, int]] = {}
        self._judged: dict[str, Row] = {}
        uses = ((word, row.sentence) for row in sheet.rows if row.sentence for word in row.words)
        self._spans = SpanFinder(uses)
        for row in sheet.rows:
            self._row = row
            for word in row.words:
                (self._annotation if row.annotates else self._entry)(row, word)
        self._date_judgements()

    def _say(self, subject: str, *pairs: Pair) -> None:
        for line in describe(subject, *pairs):
            self.origins.setdefault(line, (self._row.file, self._row.number))

    def _spelled(self, term: str, predicate: str, typed: str) -> str:
        """One spelling for an individual: another sheet's, or else the first in this one."""
        stated = self._known.stated.value(term, predicate)
        elsewhere = stated and statement(term, predicate, stated) not in self._base
        return self._spellings.setdefault(term, value_of(stated) if elsewhere else typed)

    def _seed(self, word: str) -> tuple[str, str]:
        seed = self._known.word(word)
        form = self._spelled(seed, MKG.form, word)
        self._say(seed, (A, MKG.SeedMetaphor), (MKG.form, text(form)), (RDFS.label, label(form)))
        return seed, form

    def _entry(self, row: Row, word: str) -> None:
        seed, form = self._seed(word)
        self._say(seed, *self._links(row), *self._remarks(row))
        for collocate in row.collocates:
            self._collocation(seed, form, collocate)

    def _links(self, row: Row) -> list[Pair]:
        return [
            *((MKG.sourceDomain, self._domain(name, MKG.SourceDomain)) for name in row.sources),
            *((MKG.targetDomain, self._domain(name, MKG.TargetDomain)) for name in row.targets),
            *((MKG.stage, stage) for stage in row.stages),
        ]

    def _domain(self, name: str, kind: str) -> str:
        domain = self._known.domain(name)
        self._say(domain, (A, kind))
        if domain.startswith(f"<{self._names.base}domain/"):
            self._say(domain, (RDFS.label, label(self._spelled(domain, RDFS.label, name))))
        return domain

    def _remarks(self, row: Row) -> list[Pair]:
        pairs = [(MKG.note, text(row.note))] if row.note else []
        for name, value in row.own:
            column = self._names.column(name.lower())
            self._say(column, (A, OWL.AnnotationProperty), (RDFS.label, text(name.lower())))
            pairs.append((column, text(value)))
        return pairs

    def _collocation(self, seed: str, form: str, typed: str) -> str:
        term = self._known.collocation(seed, typed)
        collocate = self._spelled(term, MKG.collocate, typed)
        self._say(term, (A, MKG.Collocation), (MKG.seed, seed), (MKG.collocate, text(collocate)))
        self._say(term, (RDFS.label, collocation_label(form, collocate)))
        return term

    def _occurrence(self, row: Row, seed: str, word: str) -> str:
        span = self._spans.span(word, row.sentence, row.collocates, row.start)
        if row.start is not None and (not span or span[0] != row.start):
            cause = f"Its sentence does not have {word!r} at {row.start}."
            self.problems.append(Problem(cause, "Count from 0.", row.file, row.number))
        term = self._names.dependent(
            "occurrence", seed, digest(row.sentence, str(span), row.document)
        )
        self._say(term, (A, MKG.Occurrence), (MKG.seed, seed), (MKG.sentence, text(row.sentence)))
        if span:
            self._say(term, (MKG.start, number(span[0])), (MKG.end, number(span[1])))
        if row.document:
            self._say(term, (MKG.citedDocument, text(row.document)))
        return term

    def _annotation(self, row: Row, word: str) -> None:
        seed, form = self._seed(word)
        use = self._occurrence(row, seed, word) if row.sentence else None
        collocations = [self._collocation(seed, form, typed) for typed in row.collocates]
        for collocation in collocations or [""]:
            if use and collocation:
                self._say(use, (MKG.collocation, collocation))
            subject = use or collocation or seed
            if row.has_opinion and subject != seed:
                subject = self._judgement(row, seed, subject, collocation if use else "")
            self._say(subject, *self._links(row), *self._remarks(row))

    def _judgement(self, row: Row, seed: str, about: str, collocation: str) -> str:
        name = row.coder or self._coder
        coder = self._names("coder", name.casefold())
        self._say(coder, (RDFS.label, text(self._spelled(coder, RDFS.label, name))))
        self._once(coder, A, MKG.Model if row.by_model else MKG.Person)
        term = self._names.dependent("judgement", seed, name.casefold(), digest(about, collocation))
        first = self._judged.setdefault(term, row)
        if first.file != row.file and first.stages != row.stages:
            self._problem(f"It judges the same use as {first.file}, row {first.number}.")
        self._say(term, (A, MKG.Judgement), (MKG.about, about), (MKG.coder, coder))
        if collocation:
            self._say(term, (MKG.collocation, collocation))
        if row.verdict:
            self._once(term, MKG.verdict, text(row.verdict))
        if row.collocate_verdict is not None:
            self._once(term, MKG.collocateIsMetaphorical, boolean(row.collocate_verdict))
        return term

    def _once(self, subject: str, predicate: str, value: str) -> None:
        first, row = self._verdicts.setdefault((subject, predicate), (value, self._row.number))
        if first != value:
            what = "the same coder" if predicate == A else "the same use, by the same coder"
            self._problem(f"It contradicts row {row} about {what}.")
        self._say(subject, (predicate, value))

    def _problem(self, cause: str) -> None:
        remedy = "Mend it; if the coders differ, name them in a `coder` column."
        self.problems.append(Problem(cause, remedy, self._row.file, self._row.number))

    def _date_judgements(self) -> None:
        """A judgement keeps its time for as long as its row says the same."""
        before, after = Facts(self._base), Facts(self.origins)
        for term in after.instances(MKG.Judgement):
            line = statement(term, PROV.generatedAtTime, before.value(term, PROV.generatedAtTime))
            if set(before.about(term)) != {line, *after.about(term)}:
                line = statement(term, PROV.generatedAtTime, f'"{now()}"^^{XSD.dateTime}')
            self.origins[line] = self.origins[statement(term, A, MKG.Judgement)]
