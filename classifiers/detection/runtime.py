"""ONNX Runtime, with its telemetry off, and the batching that both networks share."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from classifiers.detection.pieces import padded
from classifiers.vectors import Array

# Its official builds report to their maker unless this is set before the library loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def session(model: bytes | str) -> Any:
    """OMP_NUM_THREADS limits its threads, as it does numpy's, and as worker processes set it."""
    threads = int(limit) if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() else 0
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, threads
    options.enable_mem_pattern = False  # every batch has another shape
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def run(
    network: Any, inputs: Sequence[tuple[Array, ...]], groups: Iterable[list[int]]
) -> list[Array]:
    """Each sentence's logits for its pieces, without the first and the last, which are no
    word's."""
    names = [each.name for each in network.get_inputs()]
    results: list[Array] = [np.empty(0)] * len(inputs)
    for rows in groups:
        *columns, owners = zip(*(inputs[row] for row in rows), strict=True)
        lengths = np.array(list(map(len, owners)), np.int64)
        given = dict(zip(names, (*map(padded, columns), lengths), strict=True))
        for row, logits, length in zip(
            rows, network.run(None, given)[0], lengths.tolist(), strict=True
        ):
            results[row] = logits[1 : length - 1]
    return results
