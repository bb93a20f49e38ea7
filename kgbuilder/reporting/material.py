"""The project's seeds and uses as the report's sections and the dashboard's charts need them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
import pandas as pd

from kgbuilder.corpus.index import Corpus
from kgbuilder.judging import sampling
from kgbuilder.judging.domains import ancestors
from kgbuilder.judging.records import Item, Settled, settled
from kgbuilder.judging.vocabulary import domain_name, domains_of
from kgbuilder.reporting.parts import MODEL, PEOPLE, STATED
from kgbuilder.view import View
from ontology.exchange.labels import as_number, name_of
from ontology.store.layers import Facts
from ontology.terms import MKG, ONTOLEX, value_of

NO_DOMAIN = "(none)"
LANGUAGES = {"zh": "Chinese", "en": "English"}


@dataclass(frozen=True)
class Seed:
    term: str
    word: str
    language: str
    count: int
    sources: list[str]
    """Top-level ones."""
    targets: list[str]
    stages: list[str]
    """A transition stands for the stage that it leads to."""
    stage_basis: str
    share: float | None
    """A model's estimate of how many of its uses are metaphorical."""


@dataclass(frozen=True)
class Use:
    """A metaphorical one."""

    item: Item
    sources: list[str]
    targets: list[str]
    stages: list[str]
    basis: str
    coders: list[str]


class Material:
    def __init__(self, view: View, corpus: Corpus) -> None:
        self.view, self.corpus = view, corpus
        self.stages = [stage.name for stage in view.scheme.stages]
        self._names: dict[tuple[str, bool], str] = {}

    def _domains(self, terms: list[str], *, top: bool) -> list[str]:
        if not terms:
            return []
        for term in terms:
            if (term, top) not in self._names:
                self._names[term, top] = domain_name(
                    self.view, ancestors(self.view, term)[-1] if top else term
                )
        return sorted({self._names[term, top] for term in terms})

    def _stages(self, links: list[str]) -> list[str]:
        if not links:
            return []
        ends = {self.view.scheme.names.get(link, "").rpartition("->")[2] for link in links}
        return [stage for stage in self.stages if stage in ends]

    @cached_property
    def settled(self) -> list[Settled]:
        return settled(self.view.judgements)

    @cached_property
    def by_people(self) -> list[Settled]:
        return [
            each
            for each in self.settled
            if not each.by_model and any(j.verdict or j.collocation for j in each.judgements)
        ]

    @cached_property
    def seeds(self) -> dict[str, Seed]:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for each in self.by_people:
            votes[each.item.seed].update(self._stages(each.stages))
        return {term: self._seed(term, votes[term]) for term in self.view.seeds}

    def _seed(self, term: str, votes: Counter[str]) -> Seed:
        view, facts = self.view, self.view.facts
        senses = (term, *facts.values(term, ONTOLEX.sense))
        choices = (
            (
                [stage for stage in self.stages if votes and votes[stage] == max(votes.values())],
                PEOPLE,
            ),
            (self._stages(facts.values(term, MKG.stage)), STATED),
            (
                self._stages(
                    [s for sense in senses for s in facts.values(sense, MKG.suggestedStage)]
                ),
                MODEL,
            ),
        )
        return Seed(
            term,
            name_of(facts, term),
            value_of(facts.value(term, MKG.language)),
            int(as_number(facts.value(term, MKG.count)) or 0),
            self._domains(domains_of(view, term, MKG.sourceDomain), top=True) or [NO_DOMAIN],
            self._domains(domains_of(view, term, MKG.targetDomain), top=False) or [NO_DOMAIN],
            *next((pair for pair in choices if pair[0]), ([], "")),
            as_number(facts.value(term, MKG.metaphoricalShare)),
        )

    @cached_property
    def attested(self) -> list[Seed]:
        return sorted(
            (seed for seed in self.seeds.values() if seed.count), key=lambda s: (-s.count, s.word)
        )

    def _use(
        self,
        item: Item,
        sources: list[str],
        targets: list[str],
        stages: list[str],
        basis: str,
        coders: list[str],
    ) -> Use:
        seed = self.seeds.get(item.seed)
        own = self._domains(sources, top=True), self._domains(targets, top=False)
        usual = (seed.sources, seed.targets) if seed else ([NO_DOMAIN],) * 2
        return Use(
            item, own[0] or usual[0], own[1] or usual[1], self._stages(stages), basis, coders
        )

    @cached_property
    def uses(self) -> list[Use]:
        """Those that were judged metaphorical, and the unjudged examples that `build` kept."""
        facts, judged = self.view.facts, {each.item.term for each in self.settled}
        found = [
            self._use(
                s.item,
                s.sources,
                s.targets,
                s.stages,
                MODEL if s.by_model else PEOPLE,
                sorted({j.coder for j in s.judgements}),
            )
            for s in self.settled
            if s.verdict == "metaphorical" and s.item.sentence
        ]
        metaphors = (s for s in self.settled if s.verdict == "metaphorical" and s.item.sentence)
        tied = (not s.sources and any(j.sources for j in s.judgements) for s in metaphors)
        found = [
            replace(u, sources=[NO_DOMAIN]) if tie else u
            for u, tie in zip(found, tied, strict=True)
        ]
        for item, stages in _examples(self.view.derived):
            if item.term not in judged and item.seed in self.seeds and facts.about(item.term):
                word = self.seeds[item.seed].word
                found.append(
                    self._use(
                        item if item.word == word else replace(item, word=word),
                        [],
                        [],
                        stages,
                        MODEL,
                        [],
                    )
                )
        return found

    @cached_property
    def drawn(self) -> list[tuple[Settled, float]]:
        """The random samples' uses that people have settled, each with its weight."""
        own = [each for each in self.by_people if each.verdict and each.item.drawn]
        weights = sampling.weights(self.view, [each.item for each in own])
        return [(each, weights[each.item.term]) for each in own if each.item.term in weights]

    @cached_property
    def words(self) -> dict[str, int]:
        return {
            language: int(part.frequencies({}).sum())
            for language, part in self.corpus.languages.items()
        }

    @cached_property
    def population(self) -> sampling.Population:
        return sampling.Population.of(
            self.view, self.corpus, [seed.term for seed in self.attested], {}
        )

    def by_metadata(self, column: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        """A column's values, the words that each has, and each attested seed's uses in each."""
        names, codes = self.corpus.groups(column)
        shards = zip(self.corpus.shards, codes, strict=True)
        words = np.sum([np.bincount(own, shard.sizes, len(names)) for shard, own in shards], 0)
        counts = np.zeros((len(self.attested), len(names)), int)
        np.add.at(counts, (self.population.node, self.population.metadata(column)[1]), 1)
        return names, words.astype(int), counts


def crossed(uses: list[Use], columns: Callable[[Use], list[str]]) -> pd.DataFrame:
    """Sources by whatever else. A use with several values is shared equally among its cells."""
    cells: dict[tuple[str, str], float] = defaultdict(float)
    for use in uses:
        own = [pair for pair in product(use.sources, columns(use)) if NO_DOMAIN not in pair]
        for pair in own:
            cells[pair] += 1 / len(own)
    table = pd.Series(cells, dtype=float).unstack(fill_value=0) if cells else pd.DataFrame()
    return table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index]


@lru_cache(maxsize=1)
def _examples(derived: Facts) -> list[tuple[Item, list[str]]]:
    """With their suggested stages. They change only with a build."""
    terms = (term for term, _ in derived.pairs(MKG.sentence))
    return [(Item.of(derived, term), derived.values(term, MKG.suggestedStage)) for term in terms]
