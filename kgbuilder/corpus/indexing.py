"""Builds each shard's index, with the seeds laid over its text, and each language's vocabulary."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgbuilder.corpus import arrow, workers
from kgbuilder.corpus.duplicates import live_units
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.text.arrays import Ints, Mask, distinct, run_starts
from kgbuilder.text.overlay import Protected, lay
from kgbuilder.text.script import LANGUAGES, has_han
from kgbuilder.text.segment import starts_of
from kgbuilder.text.tokens import Tokens, column
from ontology.terms import digest

_INDEX_VERSION = "1"
"""Raise it when the overlay, the keys or the tables change, so that indexes are built again."""


def update_indexes(
    root: Path,
    manifest: Manifest,
    protected: Protected,
    worker_count: int | None,
    progress: Callable[[str], None],
) -> Counter[str]:
    """Bring the manifest's indexes up to date. Returns the duplicates that were left out."""
    dropped: Counter[str] = Counter()
    live = live_units(root, manifest, dropped)
    manifest.shards = {name: manifest.shards[name] for name in live}
    laid = {language: digest(*_of_language(protected, language)) for language in LANGUAGES}
    tasks = []
    for name, shard in manifest.shards.items():
        counted = blake2b(live[name].tobytes()).hexdigest()
        index = f"index-{digest(_INDEX_VERSION, name, counted, laid[shard['language']])}"
        if not live[name].any():
            shard["index"] = ""
        elif index != shard["index"] or not (root / index).is_dir():
            shard["index"] = index
            tasks.append((root / name, root / index, shard["language"], live[name]))
    done = workers.run(partial(_index_shard, protected), tasks, worker_count)
    for number, _ in enumerate(done, 1):
        progress(f"Indexing: shard {number} of {len(tasks)}")
    _update_vocabularies(root, manifest)
    return dropped


def _of_language(protected: Protected, language: str) -> list[str]:
    words = (*protected.words, "|", *protected.idioms)
    return [word for word in words if word == "|" or has_han(word) == (language == "zh")]


def _index_shard(protected: Protected, task: tuple[Path, Path, str, Mask]) -> None:
    source, target, language, live = task
    units = arrow.read(source, "units")
    sizes = pc.utf8_length(units["text"]).to_numpy() + 1
    is_cut = arrow.read(source, "cuts")["is_cut"].to_numpy()[np.repeat(live, sizes)]
    units = units.filter(live)
    given = np.repeat(units["lengths"].is_valid().to_numpy(), sizes[live])
    texts = units["text"].to_pylist()
    tokens = lay("\n".join(texts) + "\n", np.flatnonzero(is_cut), language, protected, given)
    starts = starts_of(texts)[:-1].astype(np.int32)
    firsts = np.searchsorted(tokens.starts, starts).astype(np.int32)
    table = pa.table({"row": np.flatnonzero(live), "start": starts, "first": firsts})
    owners = np.repeat(column(units, "document"), np.diff(firsts, append=len(tokens.ids)))
    types = _with_spread(tokens, owners)
    arrow.write(target, types=types, words=tokens.words, sentences=tokens.sentences, units=table)


def _with_spread(tokens: Tokens, owners: Ints) -> pa.Table:
    """Adds `head`, the first type with the same key, and there the `documents` that use the key."""
    keys = tokens.types["key"].combine_chunks().dictionary_encode().indices.to_numpy()
    heads = np.flatnonzero(run_starts(keys))[keys]
    used = distinct(heads[tokens.ids] << 32 | owners) >> 32
    spread = np.bincount(used, minlength=len(keys))
    return tokens.types.append_column("head", [heads]).append_column("documents", [spread])


def _update_vocabularies(root: Path, manifest: Manifest) -> None:
    indexes: dict[str, list[str]] = {}
    for shard in manifest.shards.values():
        if shard["index"]:
            indexes.setdefault(shard["language"], []).append(shard["index"])
    before = manifest.vocabularies
    manifest.vocabularies = {key: f"vocabulary-{digest(*names)}" for key, names in indexes.items()}
    for language, name in manifest.vocabularies.items():
        if name != before.get(language) or not (root / name).is_dir():
            types = pa.concat_tables(arrow.read(root / n, "types") for n in indexes[language])
            _write_vocabulary(root / name, types, language)


def _write_vocabulary(folder: Path, types: pa.Table, language: str) -> None:
    """`words`, sorted by key; and `ids`, the word of every type of every shard in turn."""
    sums = [("count", "sum"), ("documents", "sum")]
    forms = types.group_by(["key", "form"]).aggregate(sums)
    forms = forms.rename_columns({"count_sum": "count", "documents_sum": "documents"})
    forms = forms.sort_by([("key", "ascending"), ("count", "descending"), ("form", "ascending")])
    keys = forms["key"].combine_chunks().dictionary_encode()
    firsts = np.flatnonzero(run_starts(keys.indices.to_numpy()))
    words = {
        "key": keys.dictionary,
        # English is shown by its lemma, and Chinese in its commonest spelling.
        "form": keys.dictionary if language == "en" else forms["form"].take(firsts),
        **{name: np.add.reduceat(column(forms, name), firsts) for name, _ in sums},
    }
    ids = pc.index_in(types["key"], keys.dictionary)
    arrow.write(folder, words=pa.table(words), ids=pa.table({"word": ids}))
