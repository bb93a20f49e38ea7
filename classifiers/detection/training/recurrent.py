"""The `fast` network, and its export to ONNX."""

import io
import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional as F

from classifiers.detection.fast import RESERVED, SHAPES, UNKNOWN, Vocabulary
from classifiers.detection.glossary import HINT_LITERAL, HINT_SOURCE, HINTS
from classifiers.detection.outputs import METAPHOR, WIDTH
from classifiers.vectors import Array

WORD, PIECE = 48, 64
_SHAPE, _MEANING, _SIZE, _STATE, _KEY = 12, 97, 144, 88, 32


class Recurrent(nn.Module):
    """`centroids`: the mean vector of each top-level source domain's plain vocabulary."""

    def __init__(
        self, vocabulary: Vocabulary, centroids: Array, words: Array, pieces: Array
    ) -> None:
        """`words` and `pieces` are the embeddings to start from."""
        super().__init__()
        torch.manual_seed(0)
        self.words, self.pieces = (
            nn.Embedding.from_pretrained(
                F.pad(torch.tensor(table).float(), (0, 0, RESERVED, 0)), False, 0
            )  # type: ignore[no-untyped-call]
            for table in (words, pieces)
        )
        self.shapes = nn.Embedding(SHAPES, _SHAPE, 0)
        nn.init.normal_(self.shapes.weight[1:], std=0.3)
        self.centroids = nn.Buffer(torch.tensor(centroids).float())
        self.read = nn.Linear(WORD + PIECE + _SHAPE + _MEANING + HINTS + 5, _SIZE)
        self.first = nn.LSTM(_SIZE, _STATE, batch_first=True, bidirectional=True)
        self.second = nn.LSTM(2 * _STATE, _STATE, batch_first=True, bidirectional=True)
        self.attend = nn.Linear(2 * _STATE, 2 * _KEY + 64)
        self.here, self.alone = nn.Linear(2 * _STATE + 64, _SIZE), nn.Linear(_SIZE, _SIZE)
        self.out, self.direct = nn.Linear(2 * _SIZE, WIDTH), nn.Linear(HINTS, WIDTH, bias=False)
        nn.init.constant_(self.out.bias[METAPHOR], -2)
        self.vocabulary = vocabulary

    def _nearness(self, meanings: Tensor, hints: Tensor) -> Tensor:
        """How near the other words lie to a word, and to its source domain: signs of
        literal use."""
        vectors, sources = meanings[..., :-1], hints[..., HINT_SOURCE]
        alike = vectors @ vectors.transpose(1, 2)
        others = (alike < 0.999).float()
        to_source = (sources @ self.centroids) @ vectors.transpose(1, 2) * others
        shared = sources @ hints[..., HINT_LITERAL].transpose(1, 2) * others
        signs = [3 * (alike * others).amax(2), 3 * to_source.amax(2), 8 * to_source.mean(2)]
        concrete = 4 * (meanings[..., -1][:, None] * others).amax(2)
        return torch.stack([*signs, shared.amax(2), concrete], -1)

    def _drop(self, x: Tensor, share: float) -> Tensor:
        """One mask for a whole sentence, which suits an LSTM and is cheaper to draw."""
        return x * F.dropout(torch.ones_like(x[:, :1]), share) if self.training else x

    def forward(self, ids: Tensor, meanings: Tensor, hints: Tensor, lengths: Tensor) -> Tensor:
        if self.training:  # so that it learns to read the context, and words that it does not know
            lot = torch.rand(*ids.shape[:2], 1, device=ids.device)
            lost = (lot < torch.tensor([0.2, 0.06, 0], device=ids.device)) & (ids >= RESERVED)
            ids = torch.where(lost, UNKNOWN, ids)
        embedded = [self.words(ids[..., 0]), self.pieces(ids[..., 1]), self.shapes(ids[..., 2])]
        given = torch.cat(
            [
                self._drop(torch.cat([*embedded, 5 * meanings], -1), 0.15),
                hints,
                self._nearness(meanings, hints),
            ],
            -1,
        )
        x = self.read(given)
        states = self.first(self._drop(x, 0.1))[0]
        states = self._drop(states + self.second(self._drop(states, 0.15))[0], 0.15)
        queries, keys, values = self.attend(states).split([_KEY, _KEY, 64], -1)
        mask = torch.where(
            torch.arange(ids.shape[1], device=ids.device) < lengths[:, None], 0.0, -1e4
        )
        context = (queries @ keys.transpose(1, 2) / _KEY**0.5 + mask[:, None]).softmax(-1) @ values
        here, alone = self.here(torch.cat([states, context], -1)), self.alone(x)
        logits: Tensor = self.out(torch.cat([F.relu(here + alone), here * alone.tanh()], -1))
        return torch.add(logits, self.direct(hints), alpha=3)


def export(network: Recurrent, path: Path, about: dict[str, Any]) -> None:
    """Weights are stored in half precision, and widened again when the file is loaded."""
    example = (torch.ones(1, 5, 3).long(), torch.zeros(1, 5, _MEANING), torch.zeros(1, 5, HINTS))
    names = ["ids", "meanings", "hints", "lengths"]
    axes = {name: {0: "rows", 1: "pieces"} for name in (*names[:3], "logits")}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (*example, torch.tensor([5])),
            file := io.BytesIO(),  # type: ignore[arg-type]
            input_names=names,
            output_names=["logits"],
            dynamic_axes=axes | {"lengths": {0: "rows"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            widen = helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    own = network.vocabulary
    about = about | {"words": own.words, "pieces": own.pieces, "language": own.language}
    helper.set_model_props(model, {"about": json.dumps(about, ensure_ascii=False)})
    path.write_bytes(model.SerializeToString())
