"""Writes an encoder with its adapter as an int8 ONNX graph, without PyTorch.

It computes what `training.encoder.Encoder` does, and a test compares the two. Each piece's
activations get a scale of their own, so a sentence's answer does not depend on its batch.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from classifiers.detection.encoders import LAYERS
from classifiers.detection.glossary import HINTS
from classifiers.detection.outputs import WIDTH
from classifiers.detection.pieces import HINT_SCALE
from classifiers.vectors import Array

_CONTRIBUTED = ("MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization", "BiasGelu")
_LEVELS = 63
"""Seven bits: with eight, the sums of products overflow on processors without VNNI."""


def read_weights(folder: Path) -> dict[str, Array]:
    def plain(name: str) -> str:
        name = name.removeprefix("roberta.").removeprefix("bert.")
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")

    with safe_open(folder / "model.safetensors", "numpy") as file:
        return {plain(name): file.get_tensor(name) for name in list(file.keys())}


class _Graph:
    def __init__(
        self, weights: Mapping[str, Array], adapter: Mapping[str, Array], epsilon: float
    ) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.weights = {**weights, **{k: v.astype(np.float32) for k, v in adapter.items()}}
        self.epsilon = epsilon

    def __call__(self, op: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        made = [f"{op}{len(self.nodes)}.{number}" for number in range(outputs)]
        domain = "com.microsoft" if op in _CONTRIBUTED else ""
        self.nodes.append(helper.make_node(op, names, made, domain=domain, **attributes))
        return made if outputs > 1 else made[0]

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def product(self, x: str, *names: str) -> str:
        """`x` times the named maps side by side, each with its adapter merged in, and no bias."""
        w = self.weights
        matrix = np.concatenate([w[f"{n}.weight"] + w[f"{n}.up"] @ w[f"{n}.down"] for n in names]).T
        if (peaks := w.get(f"{names[0]}.peaks")) is not None:
            # A few inputs are always far larger than the rest. The weights take on half of that.
            spread = np.sqrt(np.maximum(peaks, 1e-3) / np.abs(matrix).max(1))
            x, matrix = self("Mul", x, 1 / spread), matrix * spread[:, None]
        steps = np.abs(matrix).max(0) / _LEVELS
        step = self("Div", self("ReduceMax", self("Abs", x), [-1]), np.float32(127))
        small = self("QuantizeLinear", self("Div", x, step), np.float32(1), np.uint8(128))
        rounded = np.rint(matrix / steps).astype(np.int8)
        return str(
            self(
                "Mul",
                self("MatMulIntegerToFloat", small, rounded, np.float32(1), steps, np.uint8(128)),
                step,
            )
        )

    def linear(self, x: str, name: str) -> str:
        matrix, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return str(self("Add", self("MatMul", x, matrix.T), bias))

    def residual(self, x: str, inner: str, name: str) -> str:
        own = [
            self.weights[f"{name}.{part}"]
            for part in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias")
        ]
        return str(
            self(
                "SkipLayerNormalization",
                self.product(inner, f"{name}.dense"),
                x,
                *own,
                epsilon=self.epsilon,
            )
        )

    def layer(self, x: str, name: str, lengths: str, heads: int) -> str:
        maps = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        parts = self("Split", self.product(x, *maps), axis=-1, num_outputs=3, outputs=3)
        bias = np.concatenate([self.weights[f"{each}.bias"] for each in maps])
        attended = self("MultiHeadAttention", *parts, bias, lengths, num_heads=heads)
        x = self.residual(x, attended, f"{name}.attention.output")
        wide = f"{name}.intermediate.dense"
        return self.residual(
            x,
            self("BiasGelu", self.product(x, wide), self.weights[f"{wide}.bias"]),
            f"{name}.output",
        )

    def head(self, states: str, basic: str) -> str:
        ones = np.ones(self.weights["alone.weight"].shape[1], np.float32)
        hinted = self("MatMul", "hints", HINT_SCALE * self.weights["hinted.weight"].T)
        here = self.linear(states, "in_context")
        alone = self("Add", self.linear(self("LayerNormalization", basic, ones), "alone"), hinted)
        both = self("Gelu", self("Add", here, alone)), self("Mul", here, self("Tanh", alone))
        return self.linear(self("Concat", *both, axis=-1), "out")


def as_onnx(
    folder: Path,
    weights: Mapping[str, Array],
    adapter: Mapping[str, Array],
    done: Callable[[], object],
) -> bytes:
    """`done` is called after each layer."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    node = _Graph(weights, adapter, config["layer_norm_eps"])
    words, places, kinds = (
        weights[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type")
    )
    places = places[2 if config["model_type"] == "roberta" else 0 :] + kinds[0]
    basic = node("Cast", node("Gather", words.astype(np.float16), "ids"), to=TensorProto.FLOAT)
    placed = node("Add", basic, node("Slice", places, [0], node("Shape", "ids", start=1)))
    scale, shift = (weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias"))
    x = node("LayerNormalization", placed, scale, shift, epsilon=node.epsilon)
    lengths = node("Cast", "lengths", to=TensorProto.INT32)
    for number in range(LAYERS):
        x = node.layer(x, f"encoder.layer.{number}", lengths, config["num_attention_heads"])
        done()
    describe, output = helper.make_tensor_value_info, node.head(x, basic)
    inputs = [
        describe("ids", TensorProto.INT64, ["rows", "pieces"]),
        describe("hints", TensorProto.FLOAT, ["rows", "pieces", HINTS]),
        describe("lengths", TensorProto.INT64, ["rows"]),
    ]
    outputs = [describe(output, TensorProto.FLOAT, ["rows", "pieces", WIDTH])]
    graph = helper.make_graph(node.nodes, "detector", inputs, outputs, node.constants)
    sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(graph, opset_imports=sets, ir_version=9).SerializeToString())
