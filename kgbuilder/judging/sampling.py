"""Seeded random samples of the seeds' uses. Rates are estimated from these alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kgbuilder.corpus.concordance import quotations
from kgbuilder.corpus.examples import lots
from kgbuilder.corpus.index import Corpus, Where
from kgbuilder.judging import items
from kgbuilder.judging.records import Item
from kgbuilder.text.arrays import Ints, join, places_in_runs
from kgbuilder.text.search import word_key
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.exchange.labels import as_number, name_of
from ontology.terms import MKG, RDFS, A, describe, digest, number, text


@dataclass(frozen=True)
class Population:
    """Every use of some seeds, with a row for each in every array."""

    view: View
    corpus: Corpus
    seeds: list[str]
    shard: Ints
    node: Ints
    start: Ints
    end: Ints

    @classmethod
    def of(cls, view: View, corpus: Corpus, seeds: Sequence[str], where: Where) -> "Population":
        keys = [word_key(name_of(view.facts, seed)) for seed in seeds]
        found = [shard.hits(keys, where) for shard in corpus.shards]
        shard = np.repeat(np.arange(len(found)), [len(hits.node) for hits in found])
        columns = (
            join([getattr(hits, name) for hits in found]) for name in ("node", "start", "end")
        )
        return cls(view, corpus, list(seeds), shard, *columns)

    def lots(self, seed: int) -> Ints:
        shards = enumerate(self.corpus.shards)
        return join([lots(shard, self.start[self.shard == n], seed) for n, shard in shards])

    def metadata(self, name: str) -> tuple[list[str], Ints]:
        """A column's values, and the one that each use has."""
        names, codes = self.corpus.groups(name)
        shards = zip(self.corpus.shards, codes, strict=True)
        return names, join(
            [own[s.unit_of(self.start[self.shard == n])] for n, (s, own) in enumerate(shards)]
        )

    def items(self, rows: Ints) -> list[Item]:
        made, quoter = {}, items.Quoter(self.view)
        for number_, shard in enumerate(self.corpus.shards):
            own = rows[self.shard[rows] == number_]
            own = own[np.argsort(self.start[own])]
            for row, quotation in zip(
                own.tolist(), quotations(shard, self.start[own], self.end[own]), strict=True
            ):
                made[row] = quoter(self.seeds[self.node[row]], quotation)
        return [made[row] for row in rows.tolist()]

    def evenly(self, strata: Ints, size: int, seed: int) -> Ints:
        """As many from each stratum as it can give, in a random order."""
        drawn = self.lots(seed)
        order = np.lexsort((drawn, strata))
        turn = places_in_runs(strata[order])
        # The first turn's order must not rest on the lots, whose least falls to the largest
        # stratum.
        ranks = np.random.default_rng(seed).permutation(int(strata.max(initial=0)) + 1)
        chosen = order[np.lexsort((ranks[strata[order]], turn))[:size]]
        return chosen[np.argsort(drawn[chosen] % 1_000_003)]


@dataclass(frozen=True)
class Sample:
    items: list[Item]
    strata: list[tuple[str, int]]
    """Each item's stratum, with how many uses that has in the corpus."""
    method: str
    seeds: dict[str, str]
    """By name, those whose every use a stratum is."""
    partial: bool
    """Whether it is of only some uses of some seeds, and so says nothing of a seed's rate."""

    def statements(self, view: View) -> Iterator[str]:
        name = digest(self.method, *sorted(item.term for item in self.items))[:8]
        for item, (stratum, size) in zip(self.items, self.strata, strict=True):
            term = view.names("stratum", name, stratum)
            yield from items.statements(view, item)
            yield from describe(item.term, (MKG.drawnFrom, term))
            yield from describe(
                term, *((MKG.seed, s) for s in filter(None, [self.seeds.get(stratum)]))
            )
            yield from describe(term, *[(MKG.note, text("of a part of the corpus"))] * self.partial)
            yield from describe(
                term, (A, MKG.Stratum), (RDFS.label, text(stratum)), (MKG.count, number(size))
            )
            yield from describe(term, (MKG.sample, text(f"{name}: {self.method}")))


def draw(
    population: Population, size: int, by: str, seed: int, words: Sequence[str], where: Where
) -> Sample:
    """Whether a use has been judged plays no part, or the sample would not be random."""
    if not len(population.node):
        raise MetaphorKGError(
            "The corpus has no use of these seeds.", "Add seeds or text, and build."
        )
    if by == "seed":
        names, strata = (
            [name_of(population.view.facts, term) for term in population.seeds],
            population.node,
        )
    elif by == "none":
        names, strata = ["all"], np.zeros(len(population.node), int)
    else:
        names, strata = population.metadata(by)
    rows, sizes = population.evenly(strata, size, seed), np.bincount(strata)
    # One sentence may stand twice in a post, and is then one item.
    drawn = {
        item.term: (item, strata[row])
        for item, row in zip(population.items(rows), rows, strict=True)
    }
    limits = ", ".join(
        [*sorted(words), *(f"{name}={'|'.join(own)}" for name, own in where.items())]
    )
    limits = f" (only {limits})" * bool(limits)
    whole = dict(zip(names, population.seeds, strict=True)) if by == "seed" and not where else {}
    how = "simple random" if by == "none" else f"stratified by {by}"
    method = f"{len(drawn):,} of {len(strata):,} uses{limits}, {how}, random seed {seed}"
    return Sample(
        [item for item, _ in drawn.values()],
        [(names[n] or "(blank)", int(sizes[n])) for _, n in drawn.values()],
        method,
        whole,
        bool(limits) and not whole,
    )


def weights(view: View, judged: Sequence[Item]) -> dict[str, float]:
    """For judged items that were drawn at random, how many uses each stands for.

    Samples by seed are pooled, seed by seed. Samples of other designs cannot be, so of all these
    only the one with the most judged items counts.
    """
    facts, designs = view.facts, defaultdict[str, dict[str, str]](dict)
    for item in judged:
        for stratum in (own for own in item.drawn if not facts.value(own, MKG.note)):
            seed = facts.value(stratum, MKG.seed)
            designs["" if seed else facts.value(stratum, MKG.sample)][item.term] = seed or stratum
    strata = max((designs[name] for name in sorted(designs)), key=len, default={})
    sizes = Counter(strata.values())
    counts = {own: as_number(facts.value(own, MKG.count)) or 0 for own in sizes}
    return {term: counts[own] / sizes[own] for term, own in strata.items() if counts[own]}
