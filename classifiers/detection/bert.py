"""A pretrained encoder with a small adapter, run in int8."""

import hashlib
import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock

from classifiers.detection import encoders, runtime
from classifiers.detection.fast import MODELS
from classifiers.detection.pieces import Pieces, batches
from classifiers.examples import Sentence
from classifiers.vectors import Array
from ontology.errors import MetaphorKGError

Adapter = Mapping[str, Array]
_BATCH = 512
_KEPT = 6
"""Prepared encoders in the cache. Each takes over 100 MB, and every fine-tuning makes another."""


def fingerprint(embeddings: Array) -> Array:
    """A few of an encoder's own numbers, kept in an adapter, which is of no use on any other."""
    return embeddings[100:132, 0].astype(np.float16)


def _prepared(language: str, adapter: Adapter) -> Path:
    stamp = hashlib.sha256(Path(__file__).with_name("quantising.py").read_bytes())
    for name in sorted(adapter):
        stamp.update(adapter[name].tobytes())
    root = encoders.user_cache() / "encoders"
    folder = root / f"{language}-{stamp.hexdigest()[:16]}"
    with FileLock(root / "prepare.lock"):
        if not (folder / "model.onnx").is_file():
            _prepare(language, adapter, folder)
        folder.touch()
        for old in sorted(root.glob("*-*"), key=lambda path: -path.stat().st_mtime)[_KEPT:]:
            shutil.rmtree(old, ignore_errors=True)
    return folder


def _prepare(language: str, adapter: Adapter, folder: Path) -> None:
    from tqdm import tqdm

    from classifiers.detection.quantising import as_onnx, read_weights

    source, name = encoders.folder_of(language), encoders.NAMES[language]
    weights = read_weights(source)
    embeddings = weights.get("embeddings.word_embeddings.weight", np.zeros((0, 1)))
    if not np.array_equal(fingerprint(embeddings), adapter["encoder"]):
        raise MetaphorKGError(f"These are not the weights of {name}.", "Download it again.", source)
    with tqdm(
        desc=f"Preparing {name}, once",
        total=encoders.LAYERS,
        leave=False,
        file=sys.stderr,
        disable=None,
    ) as bar:
        model = as_onnx(source, weights, adapter, bar.update)
    folder.mkdir(exist_ok=True)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    (folder / "model.new").write_bytes(model)
    (folder / "model.new").replace(folder / "model.onnx")


class Bert:
    def __init__(
        self, language: str, adapter: Adapter, about: dict[str, Any], *, hinted: bool = True
    ) -> None:
        self._hinted = hinted
        encoders.require("bert")
        folder, self.about = _prepared(language, adapter), about
        self._session = runtime.session(str(folder / "model.onnx"))
        self._encode = Pieces(folder, language)

    def __call__(
        self, sentences: Sequence[Sentence], hints: Sequence[Array]
    ) -> list[tuple[Array, Array]]:
        """Each sentence's logits by piece, and the pieces' words."""
        inputs = list(map(self._encode, sentences, (own * self._hinted for own in hints)))
        results = runtime.run(
            self._session, inputs, batches([len(own[0]) for own in inputs], _BATCH)
        )
        return [(logits, own[-1][1:-1]) for logits, own in zip(results, inputs, strict=True)]


def read_adapter(path: Path | IO[bytes]) -> tuple[dict[str, Array], dict[str, Any]]:
    with np.load(path) as file:
        adapter = dict(file)
    return adapter, json.loads(adapter.pop("about").item())


def write_adapter(path: Path | IO[bytes], adapter: Adapter, about: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {"about": json.dumps(about), **adapter}
    np.savez_compressed(path, **arrays)


@cache
def shipped(language: str) -> Bert:
    return Bert(language, *read_adapter(MODELS / f"bert-{language}.npz"))
