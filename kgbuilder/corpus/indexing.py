"""Builds each shard's index, with the seeds laid over its text, and each language's vocabulary."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from classifiers.vectors import Array
from kgbuilder.corpus import arrow, workers
from kgbuilder.corpus.duplicates import live_units
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.corpus.shards import folded_points
from kgbuilder.corpus.workers import Workers
from kgbuilder.text.arrays import Ints, distinct, run_starts
from kgbuilder.text.overlay import Protected, lay, recut
from kgbuilder.text.script import LANGUAGES, code_points, from_points, has_han
from kgbuilder.text.tokens import Tokens, column
from ontology.terms import digest

_INDEX_VERSION = "1"
"""Raise it when the overlay, the keys or the tables change, so that indexes are built again."""


def update_indexes(
    root: Path,
    manifest: Manifest,
    protected: Protected,
    where_to: Workers,
    progress: Callable[[str], None],
) -> Counter[str]:
    """Bring the manifest's indexes up to date. Returns the duplicates that were left out."""
    dropped: Counter[str] = Counter()
    live = live_units(root, manifest, dropped)
    manifest.shards = {name: manifest.shards[name] for name in live}
    laid = {language: digest(*_of_language(protected, language)) for language in LANGUAGES}
    tasks = []
    for name, shard in manifest.shards.items():
        counted = digest(_INDEX_VERSION, name, blake2b(live[name].tobytes()).hexdigest())
        if not live[name].any():
            shard["index"] = shard["laid"] = ""
        elif (wanted := digest(counted, laid[shard["language"]])) != shard.get("laid") or not (
            root / shard["index"]
        ).is_dir():
            tasks.append(
                (root / name, shard["language"], np.packbits(live[name]), counted, shard["index"])
            )
            shard["laid"] = wanted
    done = workers.run(partial(_index_shard, protected), tasks, where_to)
    for number, (task, index) in enumerate(zip(tasks, done, strict=True), 1):
        manifest.shards[task[0].name]["index"] = index
        progress(f"Indexing: shard {number} of {len(tasks)}")
    _update_vocabularies(root, manifest)
    return dropped


def _of_language(protected: Protected, language: str) -> list[str]:
    words = (*protected.words, "|", *protected.idioms)
    return [word for word in words if word == "|" or has_han(word) == (language == "zh")]


def _index_shard(protected: Protected, task: tuple[Path, str, Array, str, str]) -> str:
    """Returns the index's folder, which is named by its tokens.

    Most new seeds leave those as they were.
    """
    source, language, packed, counted, present = task
    units = arrow.read(source, "units")
    live, sizes = (
        np.unpackbits(packed, count=len(units)).view(bool),
        pc.utf8_length(units["text"]).to_numpy() + 1,
    )
    kept, whole = np.repeat(live, sizes), "\n".join(units["text"].to_pylist()) + "\n"
    cuts: Ints = np.flatnonzero(arrow.read(source, "cuts")["is_cut"].to_numpy()[kept])
    units, text = units.filter(live), whole if live.all() else from_points(code_points(whole)[kept])
    if language == "zh":
        given = np.repeat(units["lengths"].is_valid().to_numpy(), sizes[live])
        cuts, keys = recut(
            text, cuts, protected, given, from_points(folded_points(source, whole)[kept])
        )
        laid = blake2b(cuts.tobytes()).hexdigest() + repr(sorted(keys.items()))
    else:
        laid = digest(*_of_language(protected, language))
    target = source.with_name(f"index-{digest(counted, laid)}")
    if target.name == present and target.is_dir():
        return present
    tokens = (
        Tokens.from_cuts(text, cuts, language, keys)
        if language == "zh"
        else lay(text, cuts, language, protected)
    )
    starts = (np.cumsum(sizes[live]) - sizes[live]).astype(np.int32)
    firsts = np.searchsorted(tokens.starts, starts).astype(np.int32)
    table = pa.table({"row": np.flatnonzero(live), "start": starts, "first": firsts})
    owners = np.repeat(column(units, "document"), np.diff(firsts, append=len(tokens.ids)))
    types = _with_spread(tokens, owners)
    arrow.write(target, types=types, words=tokens.words, sentences=tokens.sentences, units=table)
    return target.name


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
