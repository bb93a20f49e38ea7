"""Draws a capped sample of the sentences of each seed and collocation.

The draw is by a hash of the text, so it is as good as random, and the same on every build.
"""

from collections.abc import Iterator

import numpy as np

from kgbuilder.corpus import workers
from kgbuilder.corpus.collocations import Search, ShardSearch, across_shards
from kgbuilder.corpus.concordance import Quotation, quotations
from kgbuilder.corpus.index import Shard
from kgbuilder.corpus.workers import Workers
from kgbuilder.text.arrays import Ints, distinct, holder, join, places_in_runs

PER_COLLOCATION = 3
PER_SEED = 30
ALONE = 0xFFFFFFFF
"""Stands in a pair for no collocate."""


def lots(shard: Shard, starts: Ints, seed: int = 0) -> Ints:
    """A number for each hit, which rests only on its text, its place in it, and `seed`."""
    units = shard.unit_of(starts)
    offsets = shard.tokens.starts[starts] - shard.units["start"][units]
    mixed = (shard.units["digest"][units] + offsets + (seed << 25)).astype(np.int64).view(np.uint64)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's finaliser
        mixed = (mixed ^ mixed >> 30) * np.uint64(factor)
    return (mixed >> 3).astype(np.int64)


def _best(pairs: Ints, drawn: Ints) -> Ints:
    order = np.lexsort((drawn, pairs))
    limits = np.where(pairs[order] & ALONE == ALONE, PER_SEED, PER_COLLOCATION)
    return order[places_in_runs(pairs[order]) < limits]


def _candidates(task: tuple[ShardSearch, Ints, Ints]) -> tuple[Ints, ...]:
    search, word_ids, wanted = task
    hits, numbers, pairs = search.run()
    pairs = across_shards(pairs, word_ids)
    kept = np.isin(pairs, wanted)
    shown = distinct(np.searchsorted(wanted, pairs[kept]) << 32 | numbers[kept])
    pairs = np.concatenate([wanted[shown >> 32], hits.node << 32 | ALONE])
    numbers = np.concatenate([shown & 0xFFFFFFFF, np.arange(len(hits.node))])
    drawn = lots(search.shard, hits.start)[numbers]
    best = _best(pairs, drawn)
    return pairs[best], drawn[best], hits.start[numbers[best]], hits.end[numbers[best]]


def examples(search: Search, wanted: Ints, where_to: Workers) -> Iterator[tuple[int, Quotation]]:
    """Quotations for each node, and for each of the wanted pairs."""
    subcorpus, wanted = search.subcorpus, np.sort(wanted)
    tasks = [(*task, wanted) for task in zip(search.tasks(), subcorpus.word_ids, strict=True)]
    results = list(workers.run(_candidates, tasks, where_to))
    pairs, drawn, starts, ends = (join([result[n] for result in results]) for n in range(4))
    best = _best(pairs, drawn)
    best = best[np.argsort(starts[best])]
    owners = holder(np.cumsum([0, *(len(result[0]) for result in results)]), best)
    for number, shard in enumerate(subcorpus.shards):
        own = best[owners == number]
        yield from zip(pairs[own].tolist(), quotations(shard, starts[own], ends[own]), strict=True)
