"""What a word and its neighbours mean, as far as vectors, norms and a thesaurus tell."""

import numpy as np

from classifiers.features.batch import CONTENT, NOUNS, NOWHERE, Batch, Columns, summary
from classifiers.knowledge.resources import Resources
from classifiers.vectors import Array, concreteness, unit, vectors


class Abstractness(Columns):
    """How concrete the word and its neighbours are. Metaphors lend the concrete to the abstract."""

    def __init__(self, resources: Resources | None = None) -> None:
        self.resources = resources

    def columns(self, batch: Batch) -> list[Array]:
        norms = self.resources.norms if self.resources else {}
        pairs = zip(batch.keys, concreteness(batch.keys), strict=True)
        by_type = np.array([norms.get(key, predicted) for key, predicted in pairs]) - 0.5
        values = by_type[batch.types]
        own, partner, near = values[batch.at], values[batch.partner], values[batch.context]
        present = batch.context != NOWHERE
        around = summary(near + 0.5, present)
        whole = batch.sentence_means(by_type[:, None])[:, 0]
        nouns = values[batch.nearest(NOUNS)]
        contrasts = [np.maximum(own - partner, 0), own * partner, own * whole]
        return [own, partner, nouns, near[:, 2:4], *around, whole, *contrasts]


class Vectors(Columns):
    """The vectors of the word, its partner and its sentence, and how alike they are."""

    def __init__(self, context_size: int = 32, context_weight: float = 1) -> None:
        self.context_size, self.context_weight = context_size, context_weight

    def columns(self, batch: Batch) -> list[Array]:
        table = vectors(batch.keys)
        own, partner = (table[batch.types[places]] for places in (batch.at, batch.partner))
        whole = unit(batch.sentence_means(table))
        near = np.column_stack([(own * table[ids]).sum(1) for ids in batch.types[batch.context].T])
        alike = [(own * other).sum(1) for other in (partner, whole)]
        alike += summary(near, batch.context != NOWHERE)
        size = self.context_size
        before = table[batch.types[batch.nearest(CONTENT)[:, 0]], : size // 2]
        context = [partner[:, :size], whole[:, :size], before, near[:, 2:4], *alike]
        return [own, *(self.context_weight * columns for columns in context)]


class Sememes(Columns):
    """The word's sememe similarity to its partner and to the content words around it."""

    def __init__(self, resources: Resources) -> None:
        self.resources = resources

    def columns(self, batch: Batch) -> list[Array]:
        thesaurus = self.resources.thesaurus
        listed = np.array([key in thesaurus for key in batch.keys])
        own = batch.types[batch.at][:, None]
        others = batch.types[np.column_stack([batch.partner, batch.context])]
        known = listed[own] & listed[others]
        pairs, which = np.unique((own * len(listed) + others)[known], return_inverse=True)
        words = (divmod(pair, len(listed)) for pair in pairs.tolist())
        scores = np.array([thesaurus.similarity(batch.keys[a], batch.keys[b]) for a, b in words])
        similar = np.zeros(others.shape)
        similar[known] = scores[which]
        return [listed[own], known[:, 0], similar[:, 0], *summary(similar, known), known.mean(1)]
