"""Which units count: those of each file's current version, without duplicates.

Shards never change, so this is decided anew on each build. The copy that stays is the first by
file path and place, which makes a corpus that grew in steps equal to one read at once.
"""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgbuilder.corpus import arrow
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.text.arrays import Ints, Mask, join, run_starts
from kgbuilder.text.tokens import column


def document_order(documents: pa.Table, ranks: dict[str, int]) -> Ints:
    """A number that sorts documents across shards; negative for those of an outdated file."""
    versions = documents["version"].combine_chunks().dictionary_encode()
    places = np.array([ranks.get(version, -1) for version in versions.dictionary.to_pylist()])
    order: Ints = (places[versions.indices.to_numpy()] << 36) + column(documents, "number")
    return order


def live_units(root: Path, manifest: Manifest, dropped: Counter[str]) -> dict[str, Mask]:
    """For each shard that still holds a current document, the units that count."""
    if not manifest.shards:
        return {}
    documents = [arrow.read(root / name, "documents") for name in manifest.shards]
    units = [arrow.read(root / name, "units") for name in manifest.shards]
    ranks = manifest.ranks
    orders = [document_order(table, ranks) for table in documents]
    order = join(orders)
    firsts = np.cumsum([0, *map(len, documents)])
    owner = join([column(t, "document") + first for t, first in zip(units, firsts, strict=False)])
    kept = _fullest_crawls(pa.concat_tables(documents), order)
    live = _first_of_each(join([column(t, "digest") for t in units]), kept[owner], order[owner])
    counted = np.zeros(len(order), bool)
    counted[owner[live]] = True
    dropped["duplicate documents"] += int(((order >= 0) & ~counted).sum())
    dropped["duplicate comments or reposted bodies"] += int((counted[owner] & ~live).sum())
    masks = np.split(live, np.cumsum([len(table) for table in units])[:-1])
    shards = zip(manifest.shards, masks, orders, strict=True)
    return {name: mask for name, mask, own in shards if (own >= 0).any()}


def _fullest_crawls(documents: pa.Table, order: Ints) -> Mask:
    """Of several crawls of one post, the longest, which has the most comments."""
    ids, current = column(documents, "source_id"), order >= 0
    shorter = pc.negate(documents["size"]).to_numpy()
    kept = _first_of_each(ids, current, order, shorter)
    kept[current & (ids == 0)] = True
    return kept


def _first_of_each(groups: Ints, among: Mask, *keys: Ints) -> Mask:
    """One member of each group: the least by the last key, then by the one before it."""
    members = np.flatnonzero(among)
    members = members[np.lexsort([key[members] for key in (*keys, groups)])]
    first = np.zeros(len(groups), bool)
    first[members[run_starts(groups[members])]] = True
    return first
