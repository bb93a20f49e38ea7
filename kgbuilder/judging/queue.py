"""What to judge next: the uses that a model is least sure of, and the best collocations."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np

from kgbuilder.detecting.detector import Detector, Metaphor
from kgbuilder.judging.records import Item, settled
from kgbuilder.judging.sampling import Population
from kgbuilder.text import english
from kgbuilder.text.script import fold
from kgbuilder.view import View, derived_pairs
from ontology.exchange.labels import as_number
from ontology.store.layers import Facts
from ontology.terms import MKG, boolean, describe, digest

POOL = 1500
"""Unjudged uses that are weighed at a time, spread evenly over the seeds."""


@dataclass(frozen=True)
class Offer:
    """An item as a coder is shown it."""

    item: Item
    collocation: Item | None = None
    example: Item | None = None
    """For a collocation, a sentence that shows it."""
    suggestion: Metaphor | None = None
    """A detector's explanation, with a `verdict`."""


def _spent(view: View) -> set[object]:
    """Judged by a person, or handed out in a sheet or a random sample."""
    taken = [each.item for each in view.judgements if not each.by_model]
    taken += [
        use for use in view.stated_uses if use.drawn or view.facts.value(use.term, MKG.queued)
    ]
    return {key for item in taken for key in (*item.keys, _wording(item))}


def _wording(item: Item) -> object:
    """Posts repeat each other, and one sentence is not worth judging twice."""
    return (item.sentence, item.start) if item.sentence else item.term


def suggested(detector: Detector, uses: Sequence[Item]) -> list[Metaphor | None]:
    quotes = [(use.sentence, use.start or 0, use.end or 0) for use in uses]
    return [
        detector.at(quote, own) | {"verdict": "metaphorical" if own.metaphorical else "literal"}
        if own
        else None
        for quote, own in zip(quotes, detector.assess(quotes), strict=True)
    ]


def uncertain(
    population: Population, detector: Detector, size: int, seed: int, skipped: Collection[str] = ()
) -> list[Offer]:
    """It learns anew from every verdict that people have given."""
    from classifiers.active import Learner
    from kgbuilder.learning import resources, sentences

    view, spent = population.view, _spent(population.view)
    rows = population.evenly(
        population.node, max(POOL, 3 * size) + len(spent) // 2 + len(skipped), seed
    )
    fresh = (
        item for item in population.items(rows) if spent.isdisjoint((*item.keys, _wording(item)))
    )
    pool = list({_wording(item): item for item in fresh if item.term not in skipped}.values())[
        : max(POOL, 3 * size)
    ]
    known = [
        s
        for s in settled(view.judgements)
        if not s.by_model and s.item.end and s.verdict in ("metaphorical", "literal")
    ]
    if not pool:
        return []
    uses = [*pool, *(each.item for each in known)]
    assessed = detector.unadapted([(use.sentence, use.start or 0, use.end or 0) for use in uses])
    prior = np.array([own.unit.odds if own else 0 for own in assessed])
    made = sentences.from_texts(
        [u.sentence for u in uses], [[(u.start or 0, u.end or 0)] for u in uses], [""] * len(uses)
    )
    learner = Learner(made, resources.plain(), prior)
    chances = learner.chances(
        range(len(pool), len(uses)), [each.verdict == "metaphorical" for each in known]
    )
    picked = learner.pick(chances, range(len(pool), len(uses)), np.arange(len(pool)), size)
    offers = []
    for row, own in zip(picked, suggested(detector, [pool[row] for row in picked]), strict=True):
        learned = {
            "score": round(float(chances[row]), 3),
            "verdict": "metaphorical" if chances[row] >= 0.5 else "literal",
        }
        offers.append(Offer(pool[row], suggestion=own and own | learned))
    return with_collocations(view, offers)


def handed_out(item: Item) -> list[str]:
    return describe(item.term, (MKG.queued, boolean(True)))


@lru_cache(maxsize=1)
def _by_rank(derived: Facts) -> list[tuple[str, str]]:
    ranks = sorted(
        (as_number(rank) or 0, -(as_number(derived.value(term, MKG.count)) or 0), term)
        for term, rank in derived.pairs(MKG.rank)
    )
    return [(term, derived.value(term, MKG.seed)) for *_, term in ranks]


def _ranked(view: View, seeds: Collection[str]) -> Iterator[Item]:
    terms = (term for term, seed in _by_rank(view.derived) if seed in seeds)
    return (Item.of(view.facts, term) for term in terms if view.facts.about(term))


def sampled(view: View, coder: str, skipped: Collection[str]) -> tuple[list[Offer], int]:
    """What a coder has still to judge of the random samples, shuffled, and how many those hold."""
    drawn = {term for term, _ in view.layers.stated.pairs(MKG.drawnFrom)}
    left = sorted(drawn - view.judged_by(coder) - set(skipped), key=digest)
    offers = [Offer(Item.of(view.facts, term)) for term in left]
    return with_collocations(view, offers[:1]) + offers[1:], len(drawn)


def with_collocations(view: View, offers: list[Offer]) -> list[Offer]:
    """Gives each use the best of its seed's collocations that its sentence shows."""
    by_seed: dict[str, list[Item]] = {offer.item.seed: [] for offer in offers}
    for collocation in _ranked(view, by_seed):
        by_seed[collocation.seed].append(collocation)

    def shown(use: Item) -> Item | None:
        side = 40 if use.sentence.isascii() else 12
        near = fold(f"{use.sentence[: use.start][-side:]} | {use.sentence[use.end :][:side]}")
        words = set(map(english.lemma, english.words(near))) if use.word.isascii() else near
        return next((own for own in by_seed[use.seed] if fold(own.collocate) in words), None)

    return [replace(offer, collocation=shown(offer.item)) for offer in offers]


def collocations(
    view: View, seeds: Collection[str], size: int, skipped: Collection[str] = ()
) -> list[Offer]:
    """Those that no person has judged: every seed's best, then every seed's second, and so on."""
    judged = {each.item.term for each in view.judgements if not each.by_model}
    judged |= {subject for subject, _ in view.layers.stated.pairs(MKG.queued)}
    examples = {term: use for use, term in derived_pairs(view.derived, MKG.collocation)}
    fresh = (
        item
        for item in _ranked(view, set(seeds))
        if item.term not in judged and item.term not in skipped
    )
    return [
        Offer(
            item, item, Item.of(view.facts, examples[item.term]) if item.term in examples else None
        )
        for item in islice(fresh, size)
    ]
