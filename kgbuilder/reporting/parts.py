"""What a report is made of."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

PEOPLE = "people's judgements"
STATED = "what the seed sheets state"
MODEL = "a model's suggestions"
COUNTS = "raw counts, literal uses included"


@dataclass(frozen=True)
class Chart:
    """How a table is drawn.

    `bars` has a `value`, perhaps with an interval; `grid` is a heat map.
    """

    kind: Literal["bars", "grid", "histogram"]
    data: pd.DataFrame
    label: str
    centred: bool = False
    """For a grid: whether its values lie about zero."""
    mark: float | None = None
    """For a histogram: where a line is drawn."""


@dataclass(frozen=True)
class Table:
    name: str
    """For its files."""
    title: str
    basis: str
    """What it rests on."""
    frame: pd.DataFrame
    note: str = ""
    chart: Chart | None = None


@dataclass(frozen=True)
class Example:
    before: str
    word: str
    after: str
    about: str


@dataclass
class Section:
    title: str
    findings: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """What it lacks, and how to supply that."""
    examples: list[Example] = field(default_factory=list)


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
