"""Tenors and vehicles from a network's roles, and the marker and ground that go with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from classifiers.detection.outputs import ROLES
from classifiers.detection.reading import softmax
from classifiers.vectors import Array

_OPENS = np.array([not role.endswith("+") for role in ROLES])
_NAMES = [role.removesuffix("+") for role in ROLES]
_ALLOWED = np.array(
    [
        [0 if _OPENS[b] or _NAMES[a] == _NAMES[b] else -1e4 for b in range(len(ROLES))]
        for a in range(len(ROLES))
    ]
)
_EAGERNESS = 1.2
"""Taken off the log probability of `outside`. Chosen on the sentences held out of CMRE."""

_ZH_BEFORE = re.compile(
    "(就好像|好像|就像|像是|如同|宛如|宛若|犹如|有如|仿佛|恰似|好似|好比|比作|比喻[成为]|[当看变化][成作做]|成为|成了|像|如|似|若|是|跟|和)"
    "[^,，。;；像如是]{0,10}$"
)
_ZH_AFTER = re.compile("(一样|一般|似的|般)[的地]?")
_ZH_GROUND = re.compile(r"[,，]?(?:那么|那样|这么|总是|很)?(\w{2,10}?)(?=$|\W|的|地|却|但)")
_ZH_RESULT = re.compile(r"(\w{1,2})得$")
_ARTICLE = (
    r"(?: (?:an?|the|my|your|his|her|our|their|some|such an?|just an?))?(?: [\w'’-]+){0,2}? $"
)
_EN_LIKE = re.compile(rf"\b(like|as if|as though|as){_ARTICLE}", re.IGNORECASE)
_EN_IS = re.compile(
    rf"(?:\b(is|are|was|were|am|be|been|becomes?|became|into)|(['’](?:s|re|m))){_ARTICLE}",
    re.IGNORECASE,
)
_EN_OWNED = re.compile(r"(?:my|your|his|her|our|their|the) \w+")
_EN_DEGREE = re.compile(r"\b(\w+) $")
_EN_GROUND = re.compile(r"(?:[:;—–]|,| - | because| in that) ?([^.!?]{3,80})")


class Span(NamedTuple):
    start: int
    end: int
    role: str
    score: float


@dataclass(frozen=True)
class Comparison:
    """Spans are offsets. A vehicle that is a verb has a tenor, and no marker."""

    vehicle: Span
    tenor: Span | None
    marker: tuple[tuple[int, int], ...] = ()
    ground: tuple[int, int] | None = None

    def moved(self, by: int) -> "Comparison":
        vehicle, tenor = (
            s and s._replace(start=s.start + by, end=s.end + by) for s in (self.vehicle, self.tenor)
        )
        marker = tuple((start + by, end + by) for start, end in self.marker)
        return Comparison(
            vehicle or self.vehicle,
            tenor,
            marker,
            self.ground and (self.ground[0] + by, self.ground[1] + by),
        )


def spans(logits: Array) -> list[Span]:
    """The likeliest labelling in which only a span that has begun continues (Viterbi)."""
    if (logits[:, 0] - _EAGERNESS >= logits[:, 1:].max(1)).all():
        return []
    shares = softmax(logits)
    gains = np.log(shares + 1e-9)
    gains[:, 0] -= _EAGERNESS
    best, steps = gains[0] + _ALLOWED[0], []
    for row in gains[1:]:
        ways = best[:, None] + _ALLOWED
        steps.append(ways.argmax(0))
        best = ways.max(0) + row
    path = [int(best.argmax())]
    for step in reversed(steps):
        path.append(int(step[path[-1]]))
    path.reverse()
    edges = [*(at for at, role in enumerate(path) if _OPENS[role]), len(path)]
    return [
        Span(start, end, _NAMES[path[start]], float(1 - shares[start:end, 0].mean()))
        for start, end in pairwise(edges)
        if path[start]
    ]


def comparisons(text: str, found: list[Span], language: str) -> Iterator[Comparison]:
    """`text` is in Simplified characters. In English, a comparison needs its marker."""
    tenors = [span for span in found if span.role == "tenor"]
    for vehicle in (span for span in found if span.role != "tenor"):
        # A tenor mostly comes first, so one that follows counts as twice as far.
        tenor = min(
            tenors,
            key=lambda t: max(vehicle.start - t.end, 2 * (t.start - vehicle.end)),
            default=None,
        )
        if vehicle.role == "action":
            yield from [Comparison(vehicle, tenor)] * bool(tenor)
        elif (own := (_chinese if language == "zh" else _english)(text, vehicle, tenor)).marker or (
            tenor and language == "zh"
        ):
            yield own


def _chinese(text: str, vehicle: Span, tenor: Span | None) -> Comparison:
    before = _ZH_BEFORE.search(text, max(0, vehicle.start - 14), vehicle.start)
    after = _ZH_AFTER.match(text, vehicle.end)
    if before and before[1] in "跟和" and not after:
        before = None
    result = _ZH_RESULT.search(text, max(0, before.start() - 3), before.start()) if before else None
    following = (
        _ZH_GROUND.match(text, after.end()) if after and not after[0].endswith("的") else None
    )
    if not after and before and text[vehicle.end : vehicle.end + 1] in (",", "，"):
        following = _ZH_GROUND.match(text, vehicle.end)
    ground = result.span(1) if result else following.span(1) if following else None
    if ground and tenor and tenor.start < ground[1] and ground[0] < tenor.end:
        ground = (tenor.end, ground[1]) if tenor.end < ground[1] and result else None
    return Comparison(vehicle, tenor, tuple(m.span(1) for m in (before, after) if m), ground)


def _english(text: str, vehicle: Span, tenor: Span | None) -> Comparison:
    if tenor and (owned := _EN_OWNED.match(text, tenor.start, vehicle.start)):
        tenor = tenor._replace(end=max(tenor.end, owned.end()))
    near = max(0, vehicle.start - 60), vehicle.start
    if not (marker := _EN_LIKE.search(text, *near) or (tenor and _EN_IS.search(text, *near))):
        return Comparison(vehicle, tenor)
    degree = _EN_DEGREE.search(text, near[0], marker.start()) if marker[1] == "as" else None
    ground = degree or _EN_GROUND.match(text, vehicle.end)
    return Comparison(
        vehicle, tenor, (marker.span(marker.lastindex or 1),), ground.span(1) if ground else None
    )
