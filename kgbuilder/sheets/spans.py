"""Where a seed stands in a sentence that someone pasted into a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kgbuilder.text.arrays import holder
from kgbuilder.text.overlay import Protected
from kgbuilder.text.script import fold, has_han
from kgbuilder.text.search import find, word_key
from kgbuilder.text.segment import starts_of, tokenise

Span = tuple[int, int]


class SpanFinder:
    def __init__(self, uses: Iterable[tuple[str, str]]) -> None:
        """`uses` are pairs of word and sentence. The English ones are tokenised together."""
        english = {(word_key(word), text) for word, text in uses if not has_han(word)}
        self._english: dict[tuple[str, str], list[Span]] = defaultdict(list)
        if not english:
            return
        sentences = sorted({text for _, text in english})
        tokens, offsets = tokenise(sentences, "en", Protected((), ()))[0], starts_of(sentences)
        for key in {key for key, _ in english}:
            first, after = find(tokens, key)
            numbers = holder(offsets, tokens.starts[first])
            starts, ends = tokens.starts[first], tokens.ends(after - 1)
            for number, start, end in zip(numbers, starts, ends, strict=True):
                span = int(start - offsets[number]), int(end - offsets[number])
                self._english[key, sentences[number]].append(span)

    def span(
        self, word: str, sentence: str, collocates: list[str], start: int | None = None
    ) -> Span | None:
        """Of several uses, the nearest to `start` or the collocate. None if split, as 出了軌."""
        key, folded = word_key(word), fold(sentence)
        if has_han(word):
            spans = [m.span() for m in re.finditer("[，, ]?".join(map(re.escape, key)), folded)]
        else:
            spans = self._english[key, sentence]
        near = max(folded.find(fold(collocates[0])), 0) if collocates else 0
        near = near if start is None else start
        return min(spans, key=lambda span: abs(span[0] - near), default=None)
