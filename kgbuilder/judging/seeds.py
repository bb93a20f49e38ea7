"""Makes words seeds, without a sheet."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from kgbuilder.judging.records import collocate_verdicts
from kgbuilder.sheets.known import Known, label
from kgbuilder.sheets.rows import require_word
from kgbuilder.text.search import word_key
from kgbuilder.view import View
from ontology.exchange.labels import name_of
from ontology.stages import Scheme
from ontology.store.database import Store
from ontology.store.layers import Edit, declaration
from ontology.terms import MKG, RDFS, A, describe, text, value_of


@dataclass(frozen=True)
class NewSeed:
    word: str
    source: str | None = None
    target: str | None = None
    suggested_stage: str | None = None

    @classmethod
    def proposed(cls, row: Mapping[Any, Any]) -> "NewSeed":
        """From a row of `discover`.

        A listed word has the lexicon's domains, which stay suggestions.
        """
        said = (row.get(name) for name in ("source", "target", "stage") * (not row["listed"]))
        return cls(row["word"], *(value if isinstance(value, str) else None for value in said))


def seed_statements(known: Known, scheme: Scheme, seed: NewSeed) -> list[str]:
    term, form = (
        known.word(word := require_word(seed.word)),
        known.stated.value(known.word(word), MKG.form),
    )
    lines = describe(term, (A, MKG.SeedMetaphor))
    if not form:
        lines += describe(term, (MKG.form, text(word)), (RDFS.label, label(word)))
    for name, predicate, kind in (
        (seed.source, MKG.sourceDomain, MKG.SourceDomain),
        (seed.target, MKG.targetDomain, MKG.TargetDomain),
    ):
        if name:
            lines += describe(term, (predicate, known.domain(name))) + known.declared(name, kind)
    stages = [link for link, name in scheme.names.items() if name == seed.suggested_stage]
    return lines + describe(term, *((MKG.suggestedStage, stage) for stage in stages))


def add_seeds(store: Store, seeds: Iterable[NewSeed]) -> int | None:
    known, scheme = Known(store.names(), store.stated()), Scheme.from_json(store.setting("scheme"))
    seeds = list(seeds)
    lines = {line for seed in seeds for line in seed_statements(known, scheme, seed)}
    shown = ", ".join(seed.word for seed in seeds[:5]) + ", …" * (len(seeds) > 5)
    restored = {declaration(known.word(seed.word)) for seed in seeds}
    return store.commit(Edit(add=lines, unhide=restored), f"Add seeds: {shown}")


def metaphorical_collocates(view: View) -> list[str]:
    verdicts = collocate_verdicts(view.judgements)
    return [
        value_of(view.facts.value(term, MKG.collocate))
        for term in sorted(verdicts)
        if verdicts[term]
    ]


def not_yet_seeds(view: View, words: Iterable[str]) -> list[str]:
    taken = {word_key(name_of(view.facts, term)) for term in view.seeds}
    keyed = {word_key(word): word for word in map(require_word, words)}
    return [word for key, word in keyed.items() if key not in taken]
