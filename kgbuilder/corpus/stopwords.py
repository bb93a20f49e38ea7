"""Words that are never offered as collocates."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pyarrow.compute as pc

from kgbuilder.corpus.index import Subcorpus
from kgbuilder.text.arrays import Floats, Mask
from kgbuilder.text.script import spelling_keys
from kgbuilder.text.search import collocate_key
from kgbuilder.text.tokens import column
from kgbuilder.text.wordlists import wordlist

TSAI_THRESHOLD = 3.0
# In Chinese, what is not Chinese. In English, what has a digit or is a single letter.
_WORD = {"zh": r"\p{Han}", "en": r"^\p{Latin}[^\p{N}]+$"}


def idf(subcorpus: Subcorpus) -> Floats:
    return np.log(subcorpus.document_count / column(subcorpus.words, "documents"))


@lru_cache(maxsize=4)
def default_threshold(subcorpus: Subcorpus) -> float:
    """Tsai's 3.0, or less where that would drop more than √documents words or 1% of them.

    Her threshold dropped 468 words in 350,000 posts, about as many. In 300 posts it would drop
    every word that 15 of them share.
    """
    values = idf(subcorpus)
    place = min(math.isqrt(subcorpus.document_count), len(values) // 100)
    return min(TSAI_THRESHOLD, float(np.partition(values, place)[place])) if len(values) else 0.0


@lru_cache(maxsize=4)
def _always(subcorpus: Subcorpus) -> Mask:
    is_word = pc.match_substring_regex(subcorpus.words["key"], _WORD[subcorpus.language])
    always: Mask = subcorpus.among(spelling_keys(wordlist("function-words"))) | ~is_word.to_numpy()
    return always


def stopwords(
    subcorpus: Subcorpus, threshold: float, own: Iterable[str], seeds: Iterable[str]
) -> Mask:
    """Function words, the user's own list, and words with an IDF under the threshold."""
    listed = subcorpus.among(map(collocate_key, own))
    return (_always(subcorpus) | listed | (idf(subcorpus) < threshold)) & ~subcorpus.among(seeds)
