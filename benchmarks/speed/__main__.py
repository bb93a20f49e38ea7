"""Times every feature beside its peer: `make benchmark`, or `ARGS="build graph"` for some parts."""

import sys
import tempfile
from pathlib import Path

from speed import building, detectors, graphs, pages, small

PARTS = {
    "small": small.run,
    "detect": detectors.run,
    "build": building.run,
    "graph": graphs.run,
    "dashboard": pages.run,
    "thesis": building.thesis,
}

with tempfile.TemporaryDirectory() as scratch:
    for name in sys.argv[1:] or PARTS:
        print(f"\n### {name}\n\n| Work | Time | Beside it |\n|---|---|---|")
        PARTS[name](Path(scratch))
