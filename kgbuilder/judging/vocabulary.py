"""The names that a coder chooses among, and the names under which judgements are shown."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from kgbuilder.detecting.glossaries import domain_id
from kgbuilder.judging.domains import ancestors
from kgbuilder.judging.items import item_id
from kgbuilder.judging.records import Judgement
from kgbuilder.view import View
from ontology.exchange.labels import name_of
from ontology.store.layers import Facts
from ontology.terms import DOMAIN, MKG, ONTOLEX, OWL, RDFS, SKOS, A, local_name, value_of

JUDGEMENT_COLUMNS = (
    "id word sentence start end collocate document coder coder_type final verdict "
    "collocate_is_metaphorical source target stages note fields time"
).split()
DOMAIN_COLUMNS = "domain chinese role broader seeds judgements".split()


def domain_name(view: View, term: str) -> str:
    """A bundled domain's id, until it is renamed."""
    renamed = view.layers.stated.value(term, RDFS.label)
    return name_of(view.layers.stated, term) if renamed else domain_id(view.facts, term)


def domains_of(view: View, seed: str, predicate: str) -> list[str]:
    """Those stated of a word, or else those of its senses."""
    facts, senses = view.facts, view.facts.values(seed, ONTOLEX.sense)
    return facts.values(seed, predicate) or sorted(
        {d for s in senses for d in facts.values(s, predicate)}
    )


def stage_name(view: View, term: str) -> str:
    return view.scheme.names.get(term) or local_name(term)


def _is_offered(view: View, term: str, used: set[str]) -> bool:
    """Without a stage scheme, a project is not about love unless it says so."""
    of_love = DOMAIN.LOVE in ancestors(view, term) or term == DOMAIN.RELATIONSHIP
    return bool(view.scheme.stages) or term in used or not of_love


@lru_cache(maxsize=2)
def _bundled(computed: Facts, kind: str) -> list[str]:
    return computed.instances(kind)


def _domains(view: View, kind: str) -> list[str]:
    terms = {*_bundled(view.layers.computed, kind), *view.layers.stated.instances(kind)}
    return [term for term in terms if kind in view.facts.values(term, A)]


def domain_names(view: View, kind: str) -> list[str]:
    """Of the sources, the top-level ones and any finer one that is in use."""
    predicate = MKG.sourceDomain if kind == MKG.SourceDomain else MKG.targetDomain
    used = {value for _, value in view.layers.stated.pairs(predicate)}
    terms = [term for term in _domains(view, kind) if _is_offered(view, term, used)]
    if kind == MKG.SourceDomain:
        terms = [
            t
            for t in terms
            if t in used or t not in DOMAIN or not view.facts.value(t, SKOS.broader)
        ]
    return sorted(domain_name(view, term) for term in terms)


def own_fields(view: View) -> list[str]:
    stated = view.layers.stated
    columns = [term for term in stated.instances(OWL.AnnotationProperty) if "/column/" in term]
    used = (c for c in columns if any(stated.value(s, MKG.about) for s, _ in stated.pairs(c)))
    return sorted(name_of(stated, column) for column in used)


@dataclass(frozen=True)
class Choices:
    sources: list[str]
    targets: list[str]
    fields: list[str]


@lru_cache(maxsize=1)
def choices(view: View) -> Choices:
    sources, targets = (domain_names(view, kind) for kind in (MKG.SourceDomain, MKG.TargetDomain))
    return Choices(sources, targets, own_fields(view))


def domain_rows(view: View) -> list[list[Any]]:
    facts, predicates = view.facts, (MKG.sourceDomain, MKG.targetDomain)
    seeds = Counter(
        term for seed in view.seeds for p in predicates for term in domains_of(view, seed, p)
    )
    judged = Counter(term for each in view.judgements for term in (*each.sources, *each.targets))
    used = {value for p in predicates for _, value in view.layers.stated.pairs(p)}
    roles = {MKG.SourceDomain: "source", MKG.TargetDomain: "target"}
    terms = {
        term for kind in roles for term in _domains(view, kind) if _is_offered(view, term, used)
    }
    return [
        [
            domain_name(view, term),
            next(
                (value_of(own) for own in facts.values(term, RDFS.label) if own.endswith("@zh")), ""
            ),
            " and ".join(role for kind, role in roles.items() if kind in facts.values(term, A)),
            domain_name(view, above) if (above := facts.value(term, SKOS.broader)) else "",
            seeds[term],
            judged[term],
        ]
        for term in sorted(
            terms, key=lambda t: [domain_name(view, d) for d in reversed(ancestors(view, t))]
        )
    ]


def judgement_row(view: View, said: Judgement) -> list[Any]:
    item = said.item
    domains = (
        [domain_name(view, term) for term in terms] for terms in (said.sources, said.targets)
    )
    return [
        *(item_id(view, item), item.word, item.sentence, item.start, item.end),
        *(value_of(view.facts.value(said.collocation, MKG.collocate)), item.document),
        *(
            said.coder,
            "model" if said.by_model else "person",
            said.final,
            said.verdict,
            said.collocate_is_metaphorical,
        ),
        *(
            "; ".join(names)
            for names in (*domains, [stage_name(view, term) for term in said.stages])
        ),
        *(said.note, {name: "; ".join(values) for name, values in said.fields.items()}, said.time),
    ]
