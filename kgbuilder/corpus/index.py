"""An indexed corpus, open for searching. Every table is mapped from disk when first needed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgbuilder.corpus import arrow
from kgbuilder.corpus.duplicates import document_order
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.reading.tables import name_key
from kgbuilder.text.arrays import Ints, Mask, holder, join
from kgbuilder.text.script import has_han, spelling_keys
from kgbuilder.text.search import find
from kgbuilder.text.tokens import Tokens, column
from ontology.errors import MetaphorKGError

Where = Mapping[str, Sequence[str]]
"""Metadata columns, each with the values that it may have. `part` is `body` or `comment`."""


@dataclass(frozen=True)
class Hits:
    """Uses of several words in one shard, by word and then by position."""

    node: Ints
    start: Ints
    end: Ints


class Shard:
    def __init__(self, text: Path, index: Path) -> None:
        self._folders = text, index

    def __reduce__(self) -> tuple[type["Shard"], tuple[Path, Path]]:
        return Shard, self._folders  # a worker maps the files itself

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(*(arrow.read(self._folders[1], n) for n in ("types", "words", "sentences")))

    @cached_property
    def documents(self) -> pa.Table:
        return arrow.read(self._folders[0], "documents")

    @cached_property
    def _stored(self) -> pa.Table:
        return arrow.read(self._folders[0], "units")

    @cached_property
    def units(self) -> dict[str, Ints]:
        """Of the units that count: `row`, `start`, `first` word, `document`, `part`, `digest`."""
        table = arrow.read(self._folders[1], "units")
        own = {name: column(table, name) for name in table.column_names}
        stored = ("document", "part", "digest")
        return own | {name: column(self._stored, name)[own["row"]] for name in stored}

    @cached_property
    def sizes(self) -> Ints:
        """The words in each unit."""
        return np.diff(self.units["first"], append=len(self.tokens.ids))

    def unit_of(self, positions: Ints) -> Ints:
        return holder(self.units["first"], positions)

    def text(self, unit: int) -> str:
        return str(self._stored["text"][self.units["row"][unit]].as_py())

    def hits(self, keys: Sequence[str], where: Where) -> Hits:
        spans = [find(self.tokens, key) for key in keys]
        node = np.repeat(np.arange(len(keys)), [len(starts) for starts, _ in spans])
        start, end = (join([span[side] for span in spans]) for side in (0, 1))
        kept = self.selected(where)[self.unit_of(start)] if where else slice(None)
        return Hits(node[kept], start[kept], end[kept])

    @cached_property
    def columns(self) -> list[str]:
        return list(pc.unique(self.documents["metadata"].combine_chunks().keys).to_pylist())

    def cells(self, name: str) -> tuple[list[str], Ints] | None:
        """A metadata column's values, and the one that each unit has."""
        if own := [each for each in self.columns if name_key(each) == name_key(name)]:
            cells = pc.map_lookup(self.documents["metadata"].combine_chunks(), own[0], "first")
            encoded = cells.fill_null("").dictionary_encode()
            return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()[
                self.units["document"]
            ]
        if name_key(name) == "part":
            return ["body", "comment"], np.minimum(self.units["part"], 1)
        return None

    def selected(self, where: Where) -> Mask:
        """The units that pass a filter."""
        passed = np.ones(len(self.sizes), bool)
        for name, values in where.items():
            own, codes = self.cells(name) or ([""], np.zeros(len(passed), int))
            passed &= np.isin(spelling_keys(own), spelling_keys(values))[codes]
        return passed


class Subcorpus:
    """The documents of one language, over which statistics are computed."""

    def __init__(self, language: str, shards: list[Shard], vocabulary: Path) -> None:
        self.language, self.shards, self._vocabulary = language, shards, vocabulary

    @cached_property
    def words(self) -> pa.Table:
        """Each word's `key`, shown `form`, `count` and `documents`, sorted by key."""
        return arrow.read(self._vocabulary, "words")

    @cached_property
    def word_ids(self) -> list[Ints]:
        """For each shard, the word of each of its types."""
        ends = np.cumsum([len(shard.tokens.types) for shard in self.shards])
        return np.split(column(arrow.read(self._vocabulary, "ids"), "word"), ends[:-1])

    @cached_property
    def document_count(self) -> int:
        return sum(len(np.unique(shard.units["document"])) for shard in self.shards)

    def among(self, keys: Iterable[str]) -> Mask:
        found: Mask = pc.is_in(self.words["key"], pa.array(list(keys), pa.string())).to_numpy()
        return found

    def frequencies(self, where: Where) -> Ints:
        if not where:
            return column(self.words, "count")
        total = np.zeros(len(self.words), np.int64)
        for shard, ids in zip(self.shards, self.word_ids, strict=True):
            types = shard.tokens.ids[np.repeat(shard.selected(where), shard.sizes)]
            np.add.at(total, ids, np.bincount(types, minlength=len(ids)))
        return total


class Corpus:
    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.manifest = manifest
        self._orders: dict[Shard, Ints] = {}
        self.languages = {
            language: Subcorpus(
                language,
                [
                    Shard(root / name, root / shard["index"])
                    for name, shard in manifest.shards.items()
                    if shard["language"] == language and shard["index"]
                ],
                root / vocabulary,
            )
            for language, vocabulary in sorted(manifest.vocabularies.items())
        }
        self.shards = [shard for part in self.languages.values() for shard in part.shards]

    def order(self, shard: Shard) -> Ints:
        """Numbers that sort a shard's documents among those of the whole corpus."""
        if shard not in self._orders:
            self._orders[shard] = document_order(shard.documents, self.manifest.ranks)
        return self._orders[shard]

    def language_for(self, key: str) -> str:
        """That of a word's script, unless only the other's documents use it."""
        own = "zh" if has_han(key) else "en"
        known = sorted(self.languages, key=lambda language: language != own) or [own]
        used = (
            n for n in known if any(len(find(s.tokens, key)[0]) for s in self.languages[n].shards)
        )
        return next(used, known[0]) if len(known) > 1 else known[0]

    @property
    def columns(self) -> list[str]:
        return sorted({"part", *(name for shard in self.shards for name in shard.columns)})

    def groups(self, name: str) -> tuple[list[str], list[Ints]]:
        """The values of a column, or of `language`, and for each shard the one that each
        unit has."""
        found = [
            shard.cells(name)
            or ([language if name == "language" else ""], np.zeros(len(shard.sizes), int))
            for language, part in self.languages.items()
            for shard in part.shards
        ]
        if name != "language" and name_key(name) not in map(name_key, self.columns):
            remedy = f"The corpus has the columns: language, {', '.join(self.columns)}."
            raise MetaphorKGError(f"There is no column {name!r}.", remedy)
        names = sorted({own[code] for own, codes in found for code in np.unique(codes).tolist()})
        return names, [np.searchsorted(names, own)[codes] for own, codes in found]

    def check(self, where: Where) -> None:
        """Refuse a filter that nothing passes: no hits would then look like a finding."""
        if not where or any(shard.selected(where).any() for shard in self.shards):
            return
        columns = self.columns
        unknown = [name for name in where if name_key(name) not in map(name_key, columns)]
        shown = ", ".join(f"{name}={'|'.join(values)}" for name, values in where.items())
        cause = f"There is no column {unknown[0]!r}." if unknown else f"No text has {shown}."
        raise MetaphorKGError(cause, f"The corpus has the columns: {', '.join(columns)}.")
