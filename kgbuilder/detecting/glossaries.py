"""The glossary that the detectors read: the bundled lexicon, with a project's changes over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from classifiers.detection.glossary import Glossary, Sense, Step
from kgbuilder.text import english
from kgbuilder.text.overlay import Protected
from kgbuilder.text.script import fold, has_han
from kgbuilder.text.search import phrase_steps, word_keys
from ontology.exchange.labels import name_of
from ontology.lexicon import tables
from ontology.store.layers import Facts, Layers
from ontology.terms import DOMAIN, MKG, ONTOLEX, SKOS, local_name, parts, value_of


def keys_of(forms: Iterable[str]) -> list[str]:
    """As `word_keys`, but a single Chinese character is Simplified too."""
    return [fold(key) if len(key) == 1 else key for key in word_keys(list(forms))]


@cache
def _tables() -> tuple[dict[str, list[Sense]], dict[str, str], dict[str, set[str]]]:
    senses, literal = defaultdict(list), defaultdict(set)
    for key, s in zip(keys_of(s.form for s in tables.senses()), tables.senses(), strict=True):
        senses[key].append(
            Sense(s.form, s.source, s.targets, s.stages, s.basic, s.figurative, s.kinds, s.pos)
        )
    words = [(word, domain.id) for domain in tables.domains() for word in domain.literal_words]
    for key, (_, domain) in zip(keys_of(word for word, _ in words), words, strict=True):
        literal[key].add(domain)
    return dict(senses), {d.id: d.broader for d in tables.domains() if d.broader}, dict(literal)


def _phrases(senses: dict[str, list[Sense]]) -> dict[str, list[tuple[str, list[Step]]]]:
    phrases = defaultdict(list)
    for key, own in senses.items():
        if not has_han(key):
            openings, choices = phrase_steps(key)
            steps: list[Step] = [[choice.split() for choice in step] for step in choices]
            for at, step in enumerate(choices):
                if "him" in step:  # a place for a person
                    steps[at] = [*steps[at], ["Name"]]
            if any(sense.stated or "slang" in sense.kinds for sense in own):
                openings += english.regular_inflections(openings[0])
            for opening in openings:
                phrases[opening].append((key, steps))
    return dict(phrases)


@cache
def bundled() -> Glossary:
    senses, parents, literal = _tables()
    return Glossary(senses, parents, literal, _phrases(senses))


@lru_cache(maxsize=4)
def protected(glossary: Glossary) -> Protected:
    """The Chinese entries, which segmentation keeps whole."""
    return Protected(tuple(key for key in glossary.senses if has_han(key)), ())


def of_project(layers: Layers, facts: Facts) -> Glossary:
    """Only what people have touched is read from the graph: the rest is as it was bundled."""
    senses, parents, literal = _tables()
    glossary = Glossary(dict(senses), dict(parents), dict(literal))
    touched = {*layers.stated.by_subject, *(parts(line)[0] for line in layers.hidden)}
    touched |= {word for word, sense in layers.computed.pairs(ONTOLEX.sense) if sense in touched}
    for term in sorted(touched):
        if term in DOMAIN or facts.value(term, SKOS.broader) or facts.value(term, MKG.literalWord):
            _read_domain(facts, term, glossary)
    forms = {t: facts.value(t, MKG.form) or layers.computed.value(t, MKG.form) for t in touched}
    # A deleted word comes first, since a seed in another spelling may share its key.
    words = sorted((bool(facts.about(t)), t, value_of(form)) for t, form in forms.items() if form)
    for key, (kept, term, form) in zip(keys_of(word[2] for word in words), words, strict=True):
        known = glossary.senses.pop(key, [])
        if kept:
            glossary.senses[key] = list(_senses(facts, term, form, known))
    glossary.heirs = {
        value_of(name): domain_id(facts, t) for t, name in layers.stated.pairs(MKG.absorbed)
    }
    glossary.phrases = _phrases(glossary.senses)
    return glossary


def domain_id(facts: Facts, term: str) -> str:
    return local_name(term) if term in DOMAIN else name_of(facts, term)


def stage_id(facts: Facts, term: str) -> str:
    ends = [facts.value(term, end) for end in (MKG.fromStage, MKG.toStage)]
    return "->".join(name_of(facts, end) for end in (ends if all(ends) else [term]))


def _read_domain(facts: Facts, term: str, glossary: Glossary) -> None:
    own, literal = domain_id(facts, term), glossary.literal
    glossary.parents[own] = domain_id(facts, facts.value(term, SKOS.broader))
    for key in [key for key, domains in literal.items() if own in domains]:
        literal[key] = literal[key] - {own}
    for key in keys_of(map(value_of, facts.values(term, MKG.literalWord))):
        literal[key] = literal.get(key, set()) | {own}


def _said(facts: Facts, term: str, stage: str) -> dict[str, Any]:
    """The fields of a `Sense` that the graph has for a word or a sense, but for its source."""

    def texts(predicate: str) -> tuple[str, ...]:
        return tuple(map(value_of, facts.values(term, predicate)))

    said = {
        "targets": tuple(domain_id(facts, each) for each in facts.values(term, MKG.targetDomain)),
        "stages": tuple(stage_id(facts, each) for each in facts.values(term, stage)),
        "basic": "; ".join(texts(MKG.basicMeaning)),
        "figurative": "; ".join(texts(MKG.figurativeMeaning)),
        "kinds": texts(MKG.kind),
        "pos": "".join(texts(MKG.partOfSpeech)[:1]),
    }
    return {name: value for name, value in said.items() if value}


def _senses(facts: Facts, word: str, form: str, known: list[Sense]) -> Iterator[Sense]:
    """What is stated of the word itself takes the place of what its senses say."""
    listed = [
        Sense(
            form,
            domain_id(facts, facts.value(term, MKG.sourceDomain)),
            **_said(facts, term, MKG.suggestedStage),
        )
        for term in facts.values(word, ONTOLEX.sense)
    ]
    # A seed in another spelling than the lexicon's has no link to its senses.
    listed = listed or [sense for sense in known if sense.form != form] or [Sense(form)]
    stated = _said(facts, word, MKG.stage)
    for source in [domain_id(facts, t) for t in facts.values(word, MKG.sourceDomain)] or [""]:
        fitting = [sense for sense in listed if sense.source == source] or listed
        for sense in fitting[: 1 if source else None]:
            given = frozenset(stated) | {"source" if source else "form"}
            yield replace(
                sense, source=source or sense.source, usual=sense.source, stated=given, **stated
            )
