"""Association measures."""

import numpy as np

from kgbuilder.text.arrays import Floats, Ints

CONVENTION = (
    "E = R1·f2/N, where R1 counts the words in the union of the node's windows, which end at "
    "sentence edges and leave out the node itself. Stopwords are dropped after windowing. "
    "PMI is in bits, and G² is negative where O < E."
)


def association(o: Ints, f1: Ints, f2: Ints, n: int, r1: Ints) -> dict[str, Floats]:
    """`o` co-occurrences, the words' frequencies, `n` tokens, and `r1` tokens in the windows."""
    inside = r1.astype(np.float64)
    expected = inside * f2 / n
    cells = (
        (o, expected),
        (inside - o, inside * (n - f2) / n),
        (f2 - o, (n - inside) * f2 / n),
        (n - inside - f2 + o, (n - inside) * (n - f2) / n),
    )
    with np.errstate(divide="ignore", invalid="ignore"):  # an empty cell adds nothing
        g2 = 2 * sum(np.where(seen > 0, seen * np.log(seen / due), 0) for seen, due in cells)
    return {
        "log_dice": 14 + np.log2(2 * o / (f1 + f2)),
        "pmi": np.log2(o / expected),
        "t_score": (o - expected) / np.sqrt(o),
        "log_likelihood": np.where(o < expected, -g2, g2),
        "delta_p": o / inside - (f2 - o) / np.maximum(n - inside, 1),
    }
