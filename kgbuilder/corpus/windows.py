"""The words around hits, within one shard. No word is in two windows of the same node."""

import numpy as np

from kgbuilder.corpus.index import Hits
from kgbuilder.text.arrays import Ints, Mask, holder, ranges
from kgbuilder.text.tokens import Tokens, column

Neighbours = tuple[Ints, Ints]
"""For each neighbouring word, the number of its hit and its own position."""


def _sentence_edges(tokens: Tokens, hits: Hits) -> tuple[Ints, Ints]:
    firsts = column(tokens.sentences, "first")
    following = holder(firsts, hits.end - 1) + 1
    ends = np.where(following < len(firsts), firsts.take(following, mode="clip"), len(tokens.ids))
    return firsts[holder(firsts, hits.start)], ends


def _room(tokens: Tokens, hits: Hits) -> tuple[Ints, Ints]:
    """How far each hit's windows may reach: to its sentence's edge, or its node's next hit."""
    left, right = _sentence_edges(tokens, hits)
    same = hits.node[1:] == hits.node[:-1]
    left[1:] = np.maximum(left[1:], np.where(same, hits.end[:-1], 0))
    right[:-1] = np.minimum(right[:-1], np.where(same, hits.start[1:], len(tokens.ids)))
    return left, right


def _spread(hits: Hits, left: Ints, right: Ints) -> Neighbours:
    numbers = np.tile(np.arange(len(left)), 2)
    starts, ends = np.concatenate([left, hits.end]), np.concatenate([hits.start, right])
    return np.repeat(numbers, ends - starts), ranges(starts, ends)


def within_span(tokens: Tokens, hits: Hits, span: int) -> Neighbours:
    left, right = _room(tokens, hits)
    left, right = np.maximum(left, hits.start - span), np.minimum(right, hits.end + span)
    left[1:] = np.maximum(left[1:], np.where(hits.node[1:] == hits.node[:-1], right[:-1], 0))
    return _spread(hits, left, right)


def nearest(tokens: Tokens, hits: Hits, skipped: Mask) -> Neighbours:
    """The nearest word on each side whose type is not skipped."""
    left, right = _room(tokens, hits)
    words = np.concatenate([[-1], np.flatnonzero(~skipped[tokens.ids]), [len(tokens.ids)]])
    before = words[np.searchsorted(words, hits.start) - 1]
    after = words[np.searchsorted(words, hits.end)]
    has_before, has_after = before >= left, after < right
    shared = has_after[:-1] & (hits.node[1:] == hits.node[:-1]) & (before[1:] == after[:-1])
    has_before[1:] &= ~shared
    numbers = np.concatenate([np.flatnonzero(has_before), np.flatnonzero(has_after)])
    return numbers, np.concatenate([before[has_before], after[has_after]])
