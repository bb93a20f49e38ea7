"""Tells from a column of labels which task it sets."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from classifiers.examples import Dataset, Task, Use
from kgbuilder.reading.tables import name_key
from kgbuilder.sheets.rows import VERDICTS
from ontology.errors import MetaphorKGError

_BETWEEN = r";；|、\n"
RATINGS = ("rating", "score", "metaphoricity", "familiarity", "meaningfulness")
MISSING = ("", "-", "–", "—", "NA", "N/A", "#N/A", "NAN", "NULL")
_SET_ASIDE = ("doubtful", "off-topic")


def _verdict(cell: str) -> str | None:
    key = name_key(cell.removesuffix(".0")) if cell[0] not in "-." else ""
    return "doubtful" if cell in ("?", "？") else VERDICTS.get(key)


def _number(cell: str) -> float:
    try:
        return float(re.sub(r"^(-?\d+),(\d{1,2})$", r"\1.\2", unicodedata.normalize("NFKC", cell)))
    except ValueError:
        return math.nan


def labelled(uses: Sequence[Use], cells: Sequence[str], source: str, *, column: str) -> Dataset:
    """A blank cell, like a doubtful or off-topic one, is no example.

    A slash or a comma separates labels only in a column with a plural name, such as `labels`.
    """
    rated = column in RATINGS
    filled = [
        (use, cell) for use, cell in zip(uses, cells, strict=True) if cell.upper() not in MISSING
    ]
    verdicts = {cell: _verdict(cell) for _, cell in filled}
    strays = [cell for _, cell in filled if not verdicts[cell]]
    if (
        {"metaphorical", "literal"} <= {*verdicts.values()}
        and 0 < 5 * len(strays) < len(filled)
        and not rated
    ):
        cause = (
            f"Most labels are verdicts, but not: {', '.join(map(repr, sorted(set(strays))[:8]))}."
        )
        raise MetaphorKGError(cause, "Mend or empty them, or give every class a name.", source)
    if not strays and not rated:
        kept = [(use, verdicts[cell]) for use, cell in filled if verdicts[cell] not in _SET_ASIDE]
        y = np.array([verdict == "metaphorical" for _, verdict in kept], int)
        return Dataset(Task.RECOGNITION, [use for use, _ in kept], y, source=source)
    uses, numbers = [use for use, _ in filled], np.array([_number(cell) for _, cell in filled])
    if rated or (
        np.isfinite(numbers).all()
        and any("." in cell for _, cell in filled)
        and (numbers % 1).any()
    ):
        return Dataset(Task.RATINGS, uses, numbers, source=source)
    between = f"[{_BETWEEN}/,，]" if column.endswith("s") else f"[{_BETWEEN}]"
    return with_sets(uses, [re.split(between, cell) for _, cell in filled], source)


def with_sets(uses: Sequence[Use], sets: Sequence[Sequence[str]], source: str) -> Dataset:
    """Labels that differ only in case or spacing are one class, under its first spelling."""
    spelled: dict[str, str] = {}
    rows = [
        {spelled.setdefault(" ".join(x.casefold().split()), x.strip()) for x in labels if x.strip()}
        for labels in sets
    ]
    classes = tuple(sorted(spelled.values()))
    y = np.array([[name in row for name in classes] for row in rows if row], int)
    kept = [use for use, row in zip(uses, rows, strict=True) if row]
    return Dataset(Task.LABELS, kept, y.reshape(len(kept), len(classes)), classes, source)
