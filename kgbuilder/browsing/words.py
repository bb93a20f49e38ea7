"""One word: its English gloss, its company beside another's, and a pair's geometry."""

from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from classifiers.knowledge.space import Space
from kgbuilder.corpus.index import Corpus
from kgbuilder.detecting import glossaries
from kgbuilder.text.script import fold, has_han
from ontology.tables import read_table


@cache
def _glosses() -> dict[str, str]:
    """Model-written, for the commonest words that the lexicon lacks."""
    rows = read_table(Path(__file__).with_name("glosses.tsv"))
    return dict(
        zip(
            glossaries.keys_of(row["word"] for row in rows),
            (row["gloss"] for row in rows),
            strict=True,
        )
    )


@lru_cache(maxsize=20_000)
def gloss(word: str) -> str:
    """A Chinese word's basic meaning in English, if it is listed."""
    if not has_han(word):
        return ""
    key = glossaries.keys_of([word])[0]
    senses = glossaries.bundled().senses.get(key)
    return (
        senses[0].basic
        if senses
        else _glosses().get(key) or _glosses().get(key.rstrip("了着得过"), "")
    )


def side_by_side(first: pd.DataFrame, second: pd.DataFrame, top: int) -> pd.DataFrame:
    """Two words' collocates, from the first's own, through the shared ones, to the second's own."""
    both = first.merge(second, "outer", on="collocate", suffixes=("_a", "_b")).fillna(0)
    both = both.astype(dict.fromkeys(both.columns.drop("collocate"), float))
    best = {*first["collocate"][:top], *second["collocate"][:top]}
    shared = both[(both["count_a"] > 0) & (both["count_b"] > 0)]
    best |= set(
        shared.assign(sum=shared["log_dice_a"] + shared["log_dice_b"]).nlargest(top, "sum")[
            "collocate"
        ]
    )
    both = both[both["collocate"].isin(best)]
    return both.iloc[(both["log_dice_b"] - both["log_dice_a"]).argsort(kind="stable")]


@lru_cache(maxsize=1)
def _space(corpus: Corpus) -> Space:
    from kgbuilder.learning.resources import space_of

    return space_of(corpus)


def geometry(corpus: Corpus, word: str, partner: str) -> dict[str, float]:
    """The pair's 48 features, in the subspace of each word's own strongest contexts."""
    from classifiers.features.geometry import NAMES, Geometry
    from classifiers.knowledge.resources import Resources
    from kgbuilder.learning import resources, sentences

    own = Resources(lambda: resources.plain().graph, lambda: _space(corpus))
    (row,) = Geometry(own).fit_transform(sentences.from_pairs([(word, partner)]))
    return dict(zip(NAMES, map(float, row), strict=True))


def lines_with(lines: pd.DataFrame, collocate: str) -> pd.DataFrame:
    """The concordance lines that show a collocate, or in English most of its letters."""
    stem = fold(collocate if has_han(collocate) or len(collocate) < 5 else collocate[:-1])
    return lines[
        [
            stem in fold(f"{left} {right}")
            for left, right in zip(lines["left"], lines["right"], strict=True)
        ]
    ]
