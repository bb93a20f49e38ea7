"""One colour for each stage and each top-level domain. A name always stands beside its colour."""

import zlib

from classifiers.detection.outputs import SOURCES

# Okabe and Ito's palette, and then Tol's muted one: both are safe for colour-blind readers.
_STAGES = ("#CC79A7", "#009E73", "#0072B2", "#E69F00", "#D55E00", "#56B4E9", "#B8A800", "#999999")
_DOMAINS = (
    "#6A5ACD",
    "#CC6677",
    "#44AA99",
    "#C9B23F",
    "#AA4499",
    "#E8843C",
    "#5AB0DB",
    "#2E9950",
    "#999933",
)
NEUTRAL = "#8A8F98"


def of_domain(name: str) -> str:
    return _DOMAINS[
        (SOURCES.index(name) if name in SOURCES else zlib.crc32(name.encode())) % len(_DOMAINS)
    ]


def of_stage(name: str, stages: list[str]) -> str:
    """A transition has the colour of the stage that it leads to."""
    end = name.rpartition("->")[2]
    return _STAGES[stages.index(end) % len(_STAGES)] if end in stages else NEUTRAL
