"""The derived layer: what the corpus says about the seeds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kgbuilder.building.study import Seed, Study
from kgbuilder.building.suggestions import Sampled, Suggestions
from kgbuilder.corpus.anchoring import locate, locate_span
from kgbuilder.corpus.collocations import Search, count
from kgbuilder.corpus.concordance import Quotation
from kgbuilder.corpus.examples import examples
from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.workers import Workers
from kgbuilder.detecting.context import Context
from kgbuilder.judging.records import Item
from kgbuilder.settings import Counting
from kgbuilder.sheets.known import collocation_label
from kgbuilder.text.script import has_han
from kgbuilder.text.tokens import column
from ontology.terms import MKG, RDFS, A, describe, digest, number, parts, statement, text

_MEASURES = {
    "count": MKG.count,
    "documents": MKG.documents,
    "log_dice": MKG.logDice,
    "pmi": MKG.pmi,
    "t_score": MKG.tScore,
    "log_likelihood": MKG.logLikelihood,
    "delta_p": MKG.deltaP,
}


class Derivation:
    def __init__(self, study: Study, context: Context, corpus: Corpus, where_to: Workers) -> None:
        self.statements: list[str] = []
        self.hits: dict[Seed, int] = {}
        self.collocations = len(study.collocations)
        self._study, self._corpus, self._workers = study, corpus, where_to
        self._suggestions = Suggestions(context, study.own_domains())
        self._places: dict[tuple[str, str, str, int], str] = {}

    def run(self, counting: Counting) -> None:
        study = self._study
        self._anchor_stated_sentences()
        self.statements += _origins(study)
        keys = [seed.key for seed in study.seeds]
        for language, subcorpus in self._corpus.languages.items():
            seeds = [seed for seed in study.seeds if self._language(seed) == language]
            search = Search(subcorpus, [s.key for s in seeds], counting, {}, keys, study.stopwords)
            self._count(seeds, search)
        self.statements += self._suggestions.of_domains()

    def _language(self, seed: Seed) -> str:
        """A given seed is sought in a corpus of the other language too, as "ntr" in Chinese."""
        own = "zh" if has_han(seed.key) else "en"
        return self._corpus.language_for(seed.key) if seed.given else own

    def _say(self, subject: str, *pairs: tuple[str, str]) -> None:
        self.statements += describe(subject, *pairs)

    def _count(self, seeds: list[Seed], search: Search) -> None:
        nodes = {seed.term: node for node, seed in enumerate(seeds)}
        stated = {(nodes[s], k): t for (s, k), t in self._study.collocations.items() if s in nodes}
        # Among thousands of the lexicon's words, pairs that were seen once would swamp the graph.
        floor = 2 if self._study.studies_lexicon else 1
        counts = count(search, self._workers, list(stated), floor)
        for seed, hits, documents in zip(seeds, counts.hits, counts.documents, strict=True):
            if hits or seed.given:
                self._seed(seed, int(hits), int(documents), search.subcorpus.language)
        terms = {
            row["pair"]: self._collocation(
                seeds[row["node"]], row, stated.pop((row["node"], row["key"]), None)
            )
            for row in counts.pairs.to_pylist()
        }
        for term in stated.values():
            self._say(term, (MKG.count, number(0)), (MKG.documents, number(0)))
        sample = examples(search, column(counts.pairs, "pair"), self._workers)
        for pair, uses in sorted(self._suggestions.read(sample).items()):
            self._suggest(seeds[pair >> 32], terms.get(pair), pair, uses)

    def _suggest(self, seed: Seed, collocation: str | None, pair: int, uses: list[Sampled]) -> None:
        suggestions = self._suggestions
        if collocation:
            stages = [use.stages for use in uses if use.metaphorical]
            self.statements += suggestions.stages(collocation, stages)
        else:
            self.statements += suggestions.of_seed(seed.term, seed.form, self.hits[seed], uses)
        for example in suggestions.examples(pair, uses):
            known = len(self._places)
            use = self._occurrence(seed, example.quotation)
            if len(self._places) > known:
                self.statements += suggestions.stages(use, [example.stages])
            if collocation:
                self._say(use, (MKG.collocation, collocation))

    def _seed(self, seed: Seed, hits: int, documents: int, language: str) -> None:
        self.hits[seed] = hits
        self._say(seed.term, (MKG.count, number(hits)), (MKG.documents, number(documents)))
        self._say(seed.term, (MKG.language, text(language)))
        if not seed.given:
            self._say(seed.term, (A, MKG.SeedMetaphor))
        elif not self._study.stated.value(seed.term, MKG.form):
            self._say(seed.term, (MKG.form, text(seed.form)))

    def _collocation(self, seed: Seed, row: dict[str, Any], stated: str | None) -> str:
        term = stated or self._study.names.dependent("collocation", seed.term, row["collocate"])
        self._say(term, *((predicate, number(row[name])) for name, predicate in _MEASURES.items()))
        if row["rank"]:
            self._say(term, (MKG.rank, number(row["rank"])))
        if not stated:
            self.collocations += 1
            self._say(
                term,
                (A, MKG.Collocation),
                (MKG.seed, seed.term),
                (MKG.collocate, text(row["collocate"])),
                (RDFS.label, collocation_label(seed.form, row["collocate"])),
            )
        return term

    def _occurrence(self, seed: Seed, quotation: Quotation) -> str:
        place = (seed.term, quotation.document, quotation.unit, quotation.offset)
        if place not in self._places:
            key = digest(quotation.sentence, str(quotation.start), quotation.document)
            self._places[place] = term = self._study.names.dependent("occurrence", seed.term, key)
            self._say(
                term,
                (A, MKG.Occurrence),
                (MKG.seed, seed.term),
                (MKG.sentence, text(quotation.sentence)),
                (MKG.start, number(quotation.start)),
                (MKG.end, number(quotation.end)),
            )
            self._place(term, *place[1:])
        return self._places[place]

    def _place(self, term: str, document: str, unit: str, offset: int) -> None:
        self._say(term, (MKG.document, text(document)), (MKG.unit, text(unit)))
        self._say(term, (MKG.offset, number(offset)))

    def _anchor_stated_sentences(self) -> None:
        """A sentence that the corpus does not have stays in the graph, without a place."""
        stated, keys = self._study.stated, {seed.term: seed.key for seed in self._study.seeds}
        by_seed: dict[str, list[Item]] = defaultdict(list)
        for term, _ in stated.pairs(MKG.sentence):
            if (item := Item.of(stated, term)).start is not None and item.end is not None:
                by_seed[item.seed].append(item)
        for seed, own in by_seed.items():
            quotes = [(item.pieces[0], item.pieces[2], item.document) for item in own]
            found = locate(self._corpus, keys[seed], quotes) if seed in keys else [None] * len(own)
            for item, use in zip(own, found, strict=True):
                if use := use or (
                    locate_span(self._corpus, item.document, *item.pieces)
                    if item.document
                    else None
                ):
                    self._places.setdefault((seed, use.document, use.unit, use.start), item.term)
                    self._place(item.term, use.document, use.unit, use.start)


def _origins(study: Study) -> Iterator[str]:
    """The rows behind each individual, so that queries and Protégé show them too."""
    for line, file, row in study.origins:
        subject, predicate, _ = parts(line)
        if predicate in (A, MKG.sourceDomain, MKG.targetDomain, MKG.stage) and (
            subject.startswith(study.names.base, 1) and "/column/" not in subject
        ):
            yield statement(subject, MKG.origin, text(f"{file}, row {row}"))
