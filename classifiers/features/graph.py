"""Features from the knowledge graph."""

from typing import Self

import numpy as np

from classifiers.features.batch import NOWHERE, Batch, Columns, summary
from classifiers.knowledge.graph import RELATIONS, Knowledge
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.thesaurus import LAMBDA
from classifiers.vectors import Array, unit


def in_phrases(batch: Batch, graph: Knowledge) -> Array:
    """For each use: 1 if it is part of an entry of several words, 2 if of an idiom, or else 0."""
    marks = np.array([2 * (key in graph.expressions) for key in batch.keys])[batch.types]
    for sentence, first in zip(batch.sentences, batch.edges, strict=False):
        for places, key in graph.phrases(sentence.keys):
            span = slice(first + places.start, first + places.stop)
            marks[span] = np.maximum(marks[span], 1 + (key in graph.expressions))
    found: Array = marks[batch.at]
    return found


class GraphFeatures(Columns):
    """How the word and its context stand to the domains. No column depends on a node's identity."""

    def __init__(self, resources: Resources) -> None:
        self.resources = resources

    def columns(self, batch: Batch) -> list[Array]:
        graph = self.resources.graph
        source, target, literal = profiles = [graph.profile(batch.keys, r) for r in RELATIONS]
        own, partner = batch.types[batch.at], batch.types[batch.partner]
        places = np.column_stack([batch.partner, batch.context])
        others, present = batch.types[places], places != NOWHERE

        def agreement(ours: Array, theirs: Array) -> list[Array]:
            rows = ours[own]
            scores = np.column_stack([np.einsum("ij,ij->i", rows, theirs[ids]) for ids in others.T])
            return [scores[:, 0], *summary(scores, present)]

        similar = LAMBDA / (graph.distances + LAMBDA)
        is_target = target.shares[target.listed].any(0)
        speaks_of_target = literal.shares @ is_target
        ranks = unit(np.sqrt((source.shares + literal.shares) @ graph.page_ranks))
        degrees = np.log1p(
            [graph.network.degree(k) if k in graph.network else 0 for k in batch.keys]
        )
        phrases = in_phrases(batch, graph)
        return [
            *(
                values[ids]
                for p in (source, literal)
                for values in (p.listed, p.closeness)
                for ids in (own, partner)
            ),
            *(p.shares.max(1, initial=0)[own] for p in profiles),
            # A context from the word's own source domain is a sign of literal use,
            *agreement(source.shares @ similar, literal.shares),
            *agreement(source.shares, source.shares),
            *agreement(literal.shares @ similar, literal.shares),
            # and one from its target domain, or from any, a sign of metaphor.
            *agreement(target.shares @ similar, literal.shares),
            speaks_of_target[own],
            speaks_of_target[partner],
            *summary(speaks_of_target[others], present),
            *summary(source.listed[others], present),
            *agreement(source.shares @ graph.distances / 6, literal.shares),
            *agreement(ranks, ranks),
            *agreement(source.shares @ graph.communities, literal.shares),
            ranks[own, len(graph.domains) :].max(1, initial=0),
            _strengths(batch, graph, others),
            degrees[own],
            phrases > 0,
            phrases > 1,
        ]


def _strengths(batch: Batch, graph: Knowledge, others: Array) -> Array:
    """The word's strongest collocation among the words around it."""
    seeds, keys = {seed for seed, _ in graph.strengths}, batch.keys
    strengths = np.zeros(len(batch.at))
    for row, use in enumerate(batch.uses):
        if use.key in seeds:
            strengths[row] = max(graph.strengths.get((use.key, keys[n]), 0) for n in others[row])
    return strengths


class Domains(Columns):
    """The word's domains or its neighbours', with those above them; or those of a whole text.

    Columns are the domains known when it was fitted, so that the graph may change afterwards.
    """

    def __init__(self, resources: Resources) -> None:
        self.resources = resources

    def fit(self, X: object, y: object = None) -> Self:
        self.domains_ = list(self.resources.graph.domains)
        return self

    def columns(self, batch: Batch) -> list[Array]:
        graph = self.resources.graph
        beneath = np.array(
            [np.isin(self.domains_, way) for way in graph.paths.values()], np.float32
        )
        shares = sum(graph.profile(batch.keys, r).shares for r in ("source", "literal")) / 2
        both = shares @ beneath.reshape(len(graph.domains), len(self.domains_))
        return [both[batch.types[batch.at]] if batch.at.any() else batch.sentence_means(both)]
