"""Counts and ranks the collocates of any number of words at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from kgbuilder.corpus import stopwords, windows, workers
from kgbuilder.corpus.index import Hits, Shard, Subcorpus, Where
from kgbuilder.corpus.measures import CONVENTION, association
from kgbuilder.corpus.workers import Workers
from kgbuilder.settings import Counting
from kgbuilder.text.arrays import Ints, Mask, distinct, join, places_in_runs, tally
from kgbuilder.text.tokens import column


@dataclass(frozen=True)
class Search:
    """Words to find in one language, and how their neighbours are counted."""

    subcorpus: Subcorpus
    keys: Sequence[str]
    counting: Counting
    where: Where = field(default_factory=dict)
    seeds: Sequence[str] = ()
    own_stopwords: Sequence[str] = ()

    @property
    def threshold(self) -> float:
        given = self.counting.idf
        return stopwords.default_threshold(self.subcorpus) if given is None else given

    def stopwords(self) -> Mask:
        if self.counting.keep_stopwords:
            return np.zeros(len(self.subcorpus.words), bool)
        return stopwords.stopwords(self.subcorpus, self.threshold, self.own_stopwords, self.seeds)

    def tasks(self) -> list["ShardSearch"]:
        stopped = self.stopwords() if self.counting.method == "nearest" else None
        return [
            ShardSearch(
                shard,
                self.keys,
                self.where,
                self.counting.span,
                None if stopped is None else stopped[ids],
            )
            for shard, ids in zip(self.subcorpus.shards, self.subcorpus.word_ids, strict=True)
        ]

    def convention(self, least: int) -> str:
        counting = self.counting
        window = f"Window: {counting.span} words each side."
        if counting.method == "nearest":
            window = "Window: the nearest word on each side that is no stopword; N leaves them out."
        dropped = f"function words, and IDF (natural log) under {self.threshold:.2f}"
        stopped = "none" if counting.keep_stopwords else dropped
        return f"{window} Minimum count: {least}. Stopwords: {stopped}. {CONVENTION}"


@dataclass(frozen=True)
class ShardSearch:
    """What a worker needs of a search."""

    shard: Shard
    keys: Sequence[str]
    where: Where
    span: int
    skipped: Mask | None
    """For the nearest-word method, the types that are stopwords."""

    def run(self) -> tuple[Hits, Ints, Ints]:
        """The hits; then, for each neighbour, its hit's number and its pair of node and type."""
        tokens, hits = self.shard.tokens, self.shard.hits(self.keys, self.where)
        if self.skipped is None:
            numbers, positions = windows.within_span(tokens, hits, self.span)
        else:
            numbers, positions = windows.nearest(tokens, hits, self.skipped)
        heads = column(tokens.types, "head")[tokens.ids[positions]]
        return hits, numbers, hits.node[numbers] << 32 | heads


def across_shards(pairs: Ints, word_ids: Ints) -> Ints:
    """Pairs of node and type as pairs of node and word, which mean the same in every shard."""
    mapped: Ints = pairs >> 32 << 32 | word_ids[pairs & 0xFFFFFFFF]
    return mapped


def _count_shard(task: ShardSearch) -> tuple[Ints, ...]:
    hits, numbers, pairs = task.run()
    documents = task.shard.units["document"][task.shard.unit_of(hits.start)]
    kinds, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    spread = np.bincount(distinct(which << 32 | documents[numbers]) >> 32, minlength=len(kinds))
    nodes = (hits.node, distinct(hits.node << 32 | documents) >> 32, hits.node[numbers])
    totals = np.stack([np.bincount(each, minlength=len(task.keys)) for each in nodes])
    return kinds, counts, spread, totals


@dataclass(frozen=True)
class Counts:
    hits: Ints
    """Of each node."""
    documents: Ints
    least: Ints
    """The minimum count that applied to each node."""
    pairs: pa.Table
    """`pair`, `node`, `key`, `collocate`, `count`, `documents`, the measures and `rank`.

    By node and then best first. A pair that was only asked for has rank 0.
    """


def default_min_count(hits: Ints) -> Ints:
    """A word seen once beside a rare node is worth a look; beside a common one, it is noise."""
    return np.select([hits < 10, hits < 100, hits < 1000], [1, 2, 3], 5)


def count(
    search: Search,
    where_to: Workers = 1,
    wanted: Sequence[tuple[int, str]] = (),
    floor: int = 1,
) -> Counts:
    """The top collocates of each node, and the `wanted` pairs of node and key at any rank.

    `floor` is the least that the default minimum count may be.
    """
    subcorpus = search.subcorpus
    results = list(workers.run(_count_shard, search.tasks(), where_to))
    hits, documents, slots = sum(result[3] for result in results) + np.zeros((3, 1), np.int64)
    found = (across_shards(r[0], ids) for r, ids in zip(results, subcorpus.word_ids, strict=True))
    pairs, (counts, spread) = tally(
        join(list(found)), *(join([r[n] for r in results]) for n in (1, 2))
    )
    node, word = pairs >> 32, pairs & 0xFFFFFFFF
    stopped, frequencies = search.stopwords(), subcorpus.frequencies(search.where)
    given = search.counting.min_count
    least = (
        np.maximum(default_min_count(hits), floor) if given is None else np.full(len(hits), given)
    )
    ranked = ~stopped[word] & (counts >= least[node])
    asked = np.isin(pairs, _as_pairs(subcorpus, wanted))
    total = int(frequencies[~stopped if search.counting.method == "nearest" else ...].sum())
    at = np.flatnonzero(ranked | asked)
    measures = association(
        counts[at], hits[node[at]], frequencies[word[at]], total, slots[node[at]]
    )
    order = np.lexsort((-counts[at], -measures["log_dice"], ~ranked[at], node[at]))
    ranks = (places_in_runs(node[at[order]]) + 1) * ranked[at[order]]
    kept = asked[at[order]] | (ranks <= (search.counting.top or len(ranks)))
    order, ranks = order[kept], ranks[kept]
    at = at[order]
    columns = {
        "pair": pairs[at],
        "node": node[at],
        "key": subcorpus.words["key"].take(word[at]),
        "collocate": subcorpus.words["form"].take(word[at]),
        "count": counts[at],
        "documents": spread[at],
        **{name: values[order] for name, values in measures.items()},
        "rank": ranks,
    }
    return Counts(hits, documents, least, pa.table(columns))


def _as_pairs(subcorpus: Subcorpus, wanted: Sequence[tuple[int, str]]) -> list[int]:
    words = np.flatnonzero(subcorpus.among(key for _, key in wanted))
    ids = dict(zip(subcorpus.words["key"].take(words).to_pylist(), words.tolist(), strict=True))
    return [node << 32 | ids[key] for node, key in wanted if key in ids]
