"""The list of what a corpus holds. Files under `corpus/` count only once it names them."""

import re
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Manifest:
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each file's path, its `stamp` when read and the `version` that its documents carry."""
    shards: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each shard's folder, its `language`, its `index`'s folder, and what was `laid` on
    that."""
    vocabularies: dict[str, str] = field(default_factory=dict)
    """The folder of each language's vocabulary."""

    @classmethod
    def from_json(cls, data: dict[str, Any] | None) -> "Manifest":
        return cls(**(data or {}))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def ranks(self) -> dict[str, int]:
        """The place of each current file version in the corpus, whatever order it arrived in."""
        return {self.files[path]["version"]: rank for rank, path in enumerate(sorted(self.files))}

    def sweep(self, root: Path) -> None:
        """Delete what is not listed. Windows keeps a mapped file, until a later sweep."""
        indexes = (shard["index"] for shard in self.shards.values())
        listed = {*self.shards, *indexes, *self.vocabularies.values()}
        for folder in root.glob("*"):
            # The user's own corpus may lie in a folder of the same name.
            ours = re.fullmatch(r"(text|index|vocabulary)-[0-9a-f]{12}", folder.name)
            if ours and folder.name not in listed:
                shutil.rmtree(folder, ignore_errors=True)
