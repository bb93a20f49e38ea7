"""The few array operations that the vectorised code shares."""

from typing import Any

import numpy as np
import numpy.typing as npt

Ints = npt.NDArray[np.integer[Any]]
Floats = npt.NDArray[np.float64]
Mask = npt.NDArray[np.bool_]


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each pair, one after another."""
    lengths = (ends - starts).astype(np.int64)
    before = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return joined


def run_starts(values: Ints) -> Mask:
    """True wherever a value differs from the one before it."""
    first = np.ones(len(values), bool)
    first[1:] = values[1:] != values[:-1]
    return first


def distinct(values: Ints) -> Ints:
    """`np.unique`, which is several times slower on integers since it took to hashing."""
    values = np.sort(values)
    return values[run_starts(values)]


def join(pieces: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *pieces])


def holder(starts: Ints, positions: Ints) -> Ints:
    """For each position, the number of the stretch that holds it, given where stretches start."""
    # With unlike types, numpy would copy the whole of `starts` to compare them.
    return np.searchsorted(starts, positions.astype(starts.dtype), "right") - 1


def places_in_runs(values: Ints) -> Ints:
    """For each value, how many equal ones stand just before it."""
    numbers = np.arange(len(values))
    places: Ints = numbers - np.maximum.accumulate(np.where(run_starts(values), numbers, 0))
    return places


def tally(keys: Ints, *amounts: Ints) -> tuple[Ints, list[Ints]]:
    """The distinct keys, with each kind of amount summed for each."""
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(run_starts(keys[order]))
    return keys[order][firsts], [np.add.reduceat(amount[order], firsts) for amount in amounts]
