"""Picks metaphorical uses by whatever a chart's node, edge or cell stands for."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kgbuilder.corpus.index import Corpus
from kgbuilder.judging.domains import ancestors
from kgbuilder.judging.vocabulary import domain_name, domains_of
from kgbuilder.reporting.material import Material, Use
from kgbuilder.reporting.parts import PEOPLE
from kgbuilder.text.script import has_han
from ontology.terms import MKG, value_of


@dataclass(frozen=True)
class Selection:
    """What is empty does not narrow it."""

    language: str = ""
    basis: str = ""
    column: str = ""
    value: str = ""
    source: str = ""
    """A top-level one."""
    target: str = ""
    stage: str = ""
    word: str = ""
    collocate: str = ""
    beneath: str = ""
    """A domain of any level that the seed's source or target lies in."""

    def uses(self, material: Material) -> list[Use]:
        """People's first, then those that read well, with the words taking turns."""
        found, facts = material.uses, material.view.facts
        if self.basis:
            found = [use for use in found if use.basis == self.basis]
        if self.language:
            found = [use for use in found if has_han(use.item.word) == (self.language == "zh")]
        if self.word:
            found = [use for use in found if use.item.word == self.word]
        for name in ("source", "target", "stage"):
            if wanted := getattr(self, name):
                found = [use for use in found if wanted in getattr(use, f"{name}s")]
        if self.column and self.value:
            documents = _documents(material.corpus, self.column, self.value)
            found = [use for use in found if use.item.document in documents]
        if self.beneath:
            seeds = seeds_beneath(material).get(self.beneath, set())
            found = [use for use in found if use.item.seed in seeds]
        if self.collocate:
            shown = ((use, facts.values(use.item.term, MKG.collocation)) for use in found)
            found = [
                use
                for use, terms in shown
                if self.collocate in (value_of(facts.value(t, MKG.collocate)) for t in terms)
            ]
        turns, seen = [], Counter[tuple[bool, bool, str]]()
        for use in found:
            kind = use.basis != PEOPLE, not 12 <= len(use.item.sentence) <= 160, use.item.word
            seen[kind] += 1
            turns.append((kind, seen[kind]))
        order = sorted(
            range(len(found)), key=lambda n: (*turns[n][0][:2], turns[n][1], -seen[turns[n][0]])
        )
        return [found[n] for n in order]


@lru_cache(maxsize=8)
def _documents(corpus: Corpus, column: str, value: str) -> set[str]:
    names, codes = corpus.groups(column)
    wanted = names.index(value) if value in names else -1
    numbers = (
        np.unique(shard.units["document"][own == wanted])
        for shard, own in zip(corpus.shards, codes, strict=True)
    )
    return {
        name
        for shard, own in zip(corpus.shards, numbers, strict=True)
        for name in shard.documents["name"].take(own).to_pylist()
    }


@lru_cache(maxsize=2)
def metadata(corpus: Corpus) -> dict[str, list[str]]:
    """The columns that part the documents into a few groups, with their values."""
    found = {name: corpus.groups(name)[0] for name in corpus.columns if name != "part"}
    return {name: values for name, values in found.items() if 2 <= len(values) <= 60}


@lru_cache(maxsize=2)
def seeds_beneath(material: Material) -> dict[str, set[str]]:
    view, found = material.view, dict[str, set[str]]()
    for seed in material.attested:
        for term in (
            *domains_of(view, seed.term, MKG.sourceDomain),
            *domains_of(view, seed.term, MKG.targetDomain),
        ):
            found.setdefault(term, set()).add(seed.term)
    beneath = dict[str, set[str]]()
    for term, seeds in found.items():
        for above in ancestors(view, term):
            beneath.setdefault(domain_name(view, above), set()).update(seeds)
    return beneath


def commonest_words(uses: list[Use], top: int) -> list[tuple[str, int]]:
    return Counter(use.item.word for use in uses).most_common(top)
