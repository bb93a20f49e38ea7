"""Folds in which nothing that belongs together lies on both sides."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold

from classifiers.examples import Fold, Sentence, Uses
from classifiers.vectors import Array
from ontology.errors import MetaphorKGError

GROUPINGS = ("document", "word")
_STOCK_PHRASE = 8
"""Tokens under which two documents may hold the same sentence by chance."""


def _numbered(values: Iterable[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def groups(X: Uses, by: str = "document") -> Array:
    """A number for each use. Documents that share a sentence are one group."""
    if by == "word":
        return _numbered(use.key for use in X)
    sentences = list(dict.fromkeys(use.sentence for use in X))
    documents = _numbered(sentence.document or sentence for sentence in sentences)
    alone = np.bincount(documents)[documents] == 1
    texts = _numbered(
        text_of(sentence) if single or len(sentence.keys) >= _STOCK_PHRASE else sentence
        for sentence, single in zip(sentences, alone, strict=True)
    )
    size = len(sentences)
    links = coo_array((np.ones(size), (documents, texts + size)), (2 * size, 2 * size))
    joined = dict(zip(sentences, connected_components(links)[1][documents], strict=True))
    return _numbered(joined[use.sentence] for use in X)


def text_of(sentence: Sentence) -> str:
    """The same for two copies of a sentence, however each was cut into words."""
    return "".join(sentence.words).lower()


class Folds:
    """A scikit-learn splitter that finds the groups in the uses themselves."""

    def __init__(self, n_splits: int = 5, by: str = "document", seed: int = 0) -> None:
        self.n_splits, self.by, self.seed = n_splits, by, seed

    def get_n_splits(self, *_: Any, **__: Any) -> int:
        return self.n_splits

    def split(self, X: Uses, *_: Any, **__: Any) -> Iterator[Fold]:
        numbers = groups(X, self.by)
        if numbers.max() + 1 < self.n_splits:
            raise MetaphorKGError(
                f"{self.n_splits} folds need as many {self.by}s; there are {numbers.max() + 1}.",
                "Judge more, or choose other --folds or --group-by.",
            )
        splitter = GroupKFold(self.n_splits, shuffle=True, random_state=self.seed)
        return (Fold(*fold) for fold in splitter.split(numbers, groups=numbers))
