"""Hits with the text around them: concordance lines, and quotations for the graph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgbuilder.corpus.index import Corpus, Shard, Where
from kgbuilder.text.arrays import Ints, holder, join
from kgbuilder.text.script import width
from kgbuilder.text.tokens import column

_CLAUSE = 40
"""Columns under which a line of a post is quoted with its neighbours, as it is only a clause."""
_SIDE = 150
"""Characters quoted on each side of a word, at most."""
_CUT_WORD = re.compile(r"\A[!-~’]{1,25}(?=\s)")


@dataclass(frozen=True)
class Use:
    text: str
    """The whole body or comment, in which `text[start:end]` is the word."""
    start: int
    end: int
    document: str
    part: int

    @property
    def unit(self) -> str:
        return f"comment {self.part}" if self.part else "body"

    def sides(self, characters: int) -> tuple[str, str]:
        """The text on each side, on one line and without half an English word at its far end."""
        left = self.text[max(0, self.start - characters - 1) : self.start]
        right = self.text[self.end : self.end + characters + 1]
        return _trimmed(left, characters), _trimmed(right[::-1], characters)[::-1]


def _trimmed(side: str, characters: int) -> str:
    if len(side) > characters:
        side = _CUT_WORD.sub("", side, 1) if _CUT_WORD.match(side) else side[1:]
    return side.replace("\n", " ").lstrip()


def uses(shard: Shard, first: Ints, after: Ints) -> Iterator[Use]:
    """Quickest when the hits of one unit come together."""
    units = shard.unit_of(first)
    offsets = shard.units["start"][units]
    starts, ends = shard.tokens.starts[first] - offsets, shard.tokens.ends(after - 1) - offsets
    names = shard.documents["name"].take(shard.units["document"][units]).to_pylist()
    columns = (starts.tolist(), ends.tolist(), names, shard.units["part"][units].tolist())
    current, text = -1, ""
    for unit, *row in zip(units.tolist(), *columns, strict=True):
        if unit != current:
            current, text = unit, shard.text(unit)
        yield Use(text, *row)


def concordance(corpus: Corpus, key: str, where: Where, limit: int) -> tuple[int, Iterator[Use]]:
    """How many uses a word has, and the first `limit` of them (0: all) in the corpus's order."""
    hits = [shard.hits([key], where) for shard in corpus.shards]
    documents = [
        corpus.order(shard)[shard.units["document"][shard.unit_of(own.start)]]
        for shard, own in zip(corpus.shards, hits, strict=True)
    ]
    order = np.argsort(join(documents), kind="stable")
    firsts = np.cumsum([0, *map(len, documents)])
    chosen = order[: limit or None]
    owners = holder(firsts, chosen)
    streams = {}
    for number in np.unique(owners).tolist():
        own = chosen[owners == number] - firsts[number]
        streams[number] = uses(
            corpus.shards[number], hits[number].start[own], hits[number].end[own]
        )
    return len(order), (next(streams[number]) for number in owners.tolist())


@dataclass(frozen=True)
class Quotation:
    sentence: str
    start: int
    end: int
    document: str
    unit: str
    offset: int


def quotations(shard: Shard, first: Ints, after: Ints) -> Iterator[Quotation]:
    starts, ends = (column(shard.tokens.sentences, name) for name in ("start", "end"))
    numbers = holder(column(shard.tokens.sentences, "first"), first)
    offsets = shard.units["start"][shard.unit_of(first)]
    nearby = (numbers[:, None] + np.arange(3) * np.array([[[-1]], [[1]]])).clip(0, len(starts) - 1)
    lefts, rights = (starts[nearby[0]] - offsets[:, None]), (ends[nearby[1]] - offsets[:, None])
    for use, *edges in zip(uses(shard, first, after), lefts.tolist(), rights.tolist(), strict=True):
        yield _quotation(use, *edges)


def quote_span(text: str, start: int, end: int, document: str, unit: str) -> Quotation:
    """Any span of a body or a comment, with its line."""
    begin, finish = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
    return _quotation(Use(text, start, end, document, part_number(unit) or 0), [begin], [finish])


def part_number(unit: str) -> int | None:
    number = unit.removeprefix("comment").strip()
    return 0 if unit == "body" else int(number) if number.isdecimal() else None


def _quotation(use: Use, lefts: list[int], rights: list[int]) -> Quotation:
    """`lefts` and `rights` are the edges of the word's sentence, and then of its neighbours."""
    text, begin, finish = use.text, lefts[0], rights[0]
    for left, right in zip(lefts[1:], rights[1:], strict=True):
        if finish - begin >= _CLAUSE or width(text[begin:finish]) >= _CLAUSE:
            break
        if left >= 0 and text[begin - 1] == "\n":
            begin = left
        if right <= len(text) and text[finish : finish + 1] == "\n":
            finish = right
    inner = Use(text[begin:finish], use.start - begin, use.end - begin, "", 0)
    before, after = inner.sides(_SIDE)
    before = "…" * (inner.start > _SIDE) + before
    after += "…" * (finish - use.end > _SIDE)
    word = text[use.start : use.end]
    span = len(before), len(before) + len(word)
    return Quotation(before + word + after, *span, use.document, use.unit, use.start)
