"""Picks a few example sentences for each seed and collocation.

The pick is by a hash of the text, so it is as good as random, and the same on every build.
"""

from collections.abc import Iterator

import numpy as np

from kgbuilder.corpus import workers
from kgbuilder.corpus.collocations import Search, ShardSearch, across_shards
from kgbuilder.corpus.concordance import Quotation, quotations
from kgbuilder.corpus.index import Hits, Shard
from kgbuilder.text.arrays import Ints, distinct, holder, join, places_in_runs

PER_COLLOCATION = 2
PER_SEED = 3
ALONE = 0xFFFFFFFF
"""Stands in a pair for no collocate."""
_READABLE = (12, 200)  # characters in a sentence that makes a good example


def _lots(shard: Shard, hits: Hits) -> Ints:
    units = shard.unit_of(hits.start)
    offsets = shard.tokens.starts[hits.start] - shard.units["start"][units]
    lots = (shard.units["digest"][units] + offsets) * 0x5851F42D4C957F2D >> 2 & (1 << 61) - 1
    starts, ends = shard.tokens.sentence_spans(hits.start)
    awkward = (ends - starts < _READABLE[0]) | (ends - starts > _READABLE[1])
    drawn: Ints = lots | awkward.astype(np.int64) << 61
    return drawn


def _best(pairs: Ints, lots: Ints) -> Ints:
    order = np.lexsort((lots, pairs))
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
    lots = _lots(search.shard, hits)[numbers]
    best = _best(pairs, lots)
    return pairs[best], lots[best], hits.start[numbers[best]], hits.end[numbers[best]]


def examples(
    search: Search, wanted: Ints, worker_count: int | None
) -> Iterator[tuple[int, Quotation]]:
    """Quotations for each node, and for each of the wanted pairs."""
    subcorpus, wanted = search.subcorpus, np.sort(wanted)
    tasks = [(*task, wanted) for task in zip(search.tasks(), subcorpus.word_ids, strict=True)]
    results = list(workers.run(_candidates, tasks, worker_count))
    pairs, lots, starts, ends = (join([result[n] for result in results]) for n in range(4))
    best = _best(pairs, lots)
    best = best[np.argsort(starts[best])]
    owners = holder(np.cumsum([0, *(len(result[0]) for result in results)]), best)
    for number, shard in enumerate(subcorpus.shards):
        own = best[owners == number]
        yield from zip(pairs[own].tolist(), quotations(shard, starts[own], ends[own]), strict=True)
