"""What `fast` makes of a sample of each seed's uses: a share, stages, and good examples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from classifiers.detection.outputs import STAGES
from classifiers.vectors import Array
from kgbuilder.corpus.concordance import Quotation
from kgbuilder.corpus.examples import ALONE
from kgbuilder.corpus.workers import in_threads
from kgbuilder.detecting.context import Context
from kgbuilder.detecting.glossaries import keys_of
from ontology.terms import DOMAIN, MKG, describe, number

PER_COLLOCATION = 2
PER_SEED = 3
_WORTH_NAMING = 0.3
"""The share of the stages' weight, after the first, at which a stage is suggested too."""
READABLE = (12, 200)  # characters in a sentence that makes a good example
_BATCH = 2000


@dataclass(frozen=True)
class Sampled:
    quotation: Quotation
    score: float
    metaphorical: bool
    stages: Array

    @property
    def merit(self) -> tuple[bool, float, str]:
        """Sorts the best example first."""
        sentence = self.quotation.sentence
        return not READABLE[0] <= len(sentence) <= READABLE[1], -round(self.score, 1), sentence


class Suggestions:
    def __init__(self, context: Context, domains: dict[str, str]) -> None:
        """`domains`: the terms of the project's own, by their names."""
        self._context, self._detector, self._terms = context, context.detector(), domains
        self._by_domain: dict[str, list[Array]] = defaultdict(list)

    def read(self, quoted: Iterable[tuple[int, Quotation]]) -> dict[int, list[Sampled]]:
        pairs: dict[Quotation, list[int]] = defaultdict(list)
        for pair, quotation in quoted:
            pairs[quotation].append(pair)
        found, distinct = (
            defaultdict[int, list[Sampled]](list),
            sorted(pairs, key=lambda own: own.sentence),
        )
        batches = [distinct[at : at + _BATCH] for at in range(0, len(distinct), _BATCH)]
        for quotation, own in zip(
            distinct, chain.from_iterable(in_threads(self._assess, batches)), strict=True
        ):
            for pair in pairs[quotation]:
                found[pair] += [own] if own else []
        return {pair: uses for pair, uses in found.items() if uses}

    def _assess(self, batch: list[Quotation]) -> list[Sampled | None]:
        assessed = self._detector.assess([(own.sentence, own.start, own.end) for own in batch])
        return [
            own and Sampled(quotation, own.score, own.metaphorical, own.stages)
            for quotation, own in zip(batch, assessed, strict=True)
        ]

    @staticmethod
    def examples(pair: int, uses: Sequence[Sampled]) -> list[Sampled]:
        best = sorted((use for use in uses if use.metaphorical), key=lambda use: use.merit)
        return best[: PER_SEED if pair & ALONE == ALONE else PER_COLLOCATION]

    def stages(self, term: str, shares: Sequence[Array]) -> list[str]:
        """Those of its metaphorical uses together, if enough of them are about a relationship."""
        total = np.sum(shares, 0) if len(shares) else np.eye(len(STAGES))[0]
        related = total[1:]
        if related.sum() < 0.4 * total.sum():
            return []
        named = (related == related.max()) | (related >= _WORTH_NAMING * related.sum())
        links = (
            link
            for stage in np.array(STAGES[1:])[named]
            for link in self._context.scheme.from_levinger(stage)
        )
        return describe(term, *((MKG.suggestedStage, link) for link in links))

    def of_seed(self, term: str, form: str, hits: int, uses: Sequence[Sampled]) -> list[str]:
        share = round(sum(use.score for use in uses) / len(uses), 2)
        glossary, shares = self._context.glossary, [use.stages for use in uses if use.metaphorical]
        senses = glossary.senses.get(keys_of([form])[0], ())
        for domain in {
            d for s in senses for own in (s.source, *s.targets) for d in glossary.path(own)
        }:
            self._by_domain[domain] += [np.sum(shares, 0) * hits / len(uses)] if shares else []
        return describe(
            term, (MKG.metaphoricalShare, number(float(share))), (MKG.sampled, number(len(uses)))
        )

    def of_domains(self) -> Iterator[str]:
        for domain, shares in self._by_domain.items():
            yield from self.stages(self._terms.get(domain, DOMAIN[domain]), shares)
