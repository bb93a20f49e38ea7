"""Concordances and collocates of any word, as plain rows, which need no pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kgbuilder.corpus.collocations import Search, count
from kgbuilder.corpus.concordance import concordance
from kgbuilder.corpus.index import Corpus, Where
from kgbuilder.settings import Counting, require_count, require_language
from kgbuilder.sheets.rows import require_word
from kgbuilder.text.script import has_han
from kgbuilder.text.search import word_key
from ontology.errors import MetaphorKGError

Filter = Mapping[str, object]
_COLLOCATES = "collocate count documents log_dice pmi t_score log_likelihood delta_p".split()


@dataclass(frozen=True)
class Found:
    columns: list[str]
    rows: list[list[Any]]
    about: dict[str, Any]
    """`hits`, and for collocates the `convention`."""


@dataclass(frozen=True)
class Lookup:
    corpus: Corpus
    counting: Counting
    seeds: Sequence[str]
    stopwords: Sequence[str]

    def where(self, given: Filter | None) -> Where:
        where = {
            name: [str(v) for v in value] if isinstance(value, list | tuple | set) else [str(value)]
            for name, value in (given or {}).items()
        }
        self.corpus.check(where)
        return where

    def kwic(self, word: str, limit: int, width: int | None, where: Filter | None) -> Found:
        width = (20 if has_han(word) else 50) if width is None else width
        require_count("limit", limit)
        require_count("width", width, 1)
        total, uses = concordance(
            self.corpus, word_key(require_word(word)), self.where(where), limit
        )
        rows = []
        for use in uses:
            left, right = use.sides(width)
            rows.append([left, use.text[use.start : use.end], right, use.document, use.unit])
        return Found(["left", "match", "right", "document", "part"], rows, {"hits": total})

    def collocates(
        self, word: str, where: Filter | None, language: str | None, **counting: Any
    ) -> Found:
        require_language(language)
        key, given = (
            word_key(require_word(word)),
            {name: v for name, v in counting.items() if v is not None},
        )
        if (language := language or self.corpus.language_for(key)) not in self.corpus.languages:
            raise MetaphorKGError(f"The corpus has no documents in {language!r}.")
        part, options = self.corpus.languages[language], replace(self.counting, **given)
        counts = count(
            search := Search(part, [key], options, self.where(where), self.seeds, self.stopwords)
        )
        rows = [list(row.values()) for row in counts.pairs.select(_COLLOCATES).to_pylist()]
        about = {"hits": int(counts.hits[0]), "convention": search.convention(int(counts.least[0]))}
        return Found(_COLLOCATES, rows, about)
