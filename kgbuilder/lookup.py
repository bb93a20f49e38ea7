"""Concordances and collocates of any word, as data frames."""

from collections.abc import Mapping, Sequence

import pandas as pd

from kgbuilder.corpus.collocations import Search, count
from kgbuilder.corpus.concordance import concordance
from kgbuilder.corpus.index import Corpus, Where
from kgbuilder.settings import Counting, require_count, require_language
from kgbuilder.sheets.rows import MAX_WORD
from kgbuilder.text.script import has_han
from kgbuilder.text.search import word_key
from ontology.errors import MetaphorKGError

Filter = Mapping[str, object]
_COLLOCATES = "collocate count documents log_dice pmi t_score log_likelihood delta_p".split()


def _key(word: str) -> str:
    if not any(map(str.isalnum, word)) or len(word) > MAX_WORD:
        raise MetaphorKGError(f"Give a word or phrase of at most {MAX_WORD} characters.")
    return word_key(word)


def _where(corpus: Corpus, given: Filter | None) -> Where:
    where = {
        name: [str(v) for v in value] if isinstance(value, list | tuple | set) else [str(value)]
        for name, value in (given or {}).items()
    }
    corpus.check(where)
    return where


def kwic(
    corpus: Corpus, word: str, limit: int, width: int | None, where: Filter | None
) -> pd.DataFrame:
    width = (20 if has_han(word) else 50) if width is None else width
    require_count("limit", limit)
    require_count("width", width, 1)
    total, uses = concordance(corpus, _key(word), _where(corpus, where), limit)
    rows = []
    for use in uses:
        left, right = use.sides(width)
        rows.append((left, use.text[use.start : use.end], right, use.document, use.unit))
    frame = pd.DataFrame(rows, columns=["left", "match", "right", "document", "part"], dtype="str")
    frame.attrs["hits"] = total
    return frame


def collocates(
    corpus: Corpus,
    word: str,
    counting: Counting,
    where: Filter | None,
    language: str | None,
    lists: tuple[Sequence[str], Sequence[str]],
) -> pd.DataFrame:
    """`lists` are the keys of the project's seeds, and its own stopwords."""
    require_language(language)
    key = _key(word)
    if (language := language or corpus.language_for(key)) not in corpus.languages:
        raise MetaphorKGError(f"The corpus has no documents in {language!r}.")
    search = Search(corpus.languages[language], [key], counting, _where(corpus, where), *lists)
    counts = count(search)
    frame: pd.DataFrame = counts.pairs.select(_COLLOCATES).to_pandas()
    frame.attrs = {
        "hits": int(counts.hits[0]),
        "convention": search.convention(int(counts.least[0])),
    }
    return frame
