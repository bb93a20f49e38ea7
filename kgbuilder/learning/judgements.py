"""Training data from a project's graph: its judgements, or its entries."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from classifiers.examples import Dataset, Use
from classifiers.knowledge.thesaurus import paths
from kgbuilder.learning import sentences
from kgbuilder.learning.labels import RATINGS, labelled, with_sets
from kgbuilder.reading.tables import name_key
from ontology.errors import MetaphorKGError
from ontology.exchange.labels import name_of
from ontology.store.layers import Facts
from ontology.terms import MKG, ONTOLEX, PROV, SKOS, A, Names, value_of

_SETS = {
    "stage": MKG.stage,
    "source": MKG.sourceDomain,
    "target": MKG.targetDomain,
    "kind": MKG.kind,
}
_ALIASES = {"stages": "stage", "sourcedomain": "source", "targetdomain": "target"}


def _role(label: str) -> str:
    return _ALIASES.get(name_key(label), name_key(label))


def from_judgements(facts: Facts, names: Names, label: str, *, with_models: bool) -> Dataset:
    """People's judgements if there are any, or else models'. Coders who tie leave no example."""
    role = _role(label)
    predicate = MKG.verdict if role == "verdict" else _SETS.get(role) or names.column(label.lower())
    said: dict[bool, dict[str, list[tuple[str, ...]]]] = {
        False: defaultdict(list),
        True: defaultdict(list),
    }
    for about, by_model, values in _opinions(facts, predicate):
        said[by_model][about].append(values)
    people, models = said[False], said[True]
    models = {k: v for k, v in models.items() if k not in people and (with_models or not people)}
    if not people and not models:
        remedy = "Build with an annotation sheet, or name a labelled file."
        entries = " --entries learns from the words of the graph instead." * (role in _SETS)
        raise MetaphorKGError(f"No judgement in this project has a {label}.", remedy + entries)
    agreed = {
        about: _settled(votes, role in RATINGS)
        for about, votes in sorted((people | models).items())
    }
    placed = _uses(facts, [about for about, values in agreed.items() if values])
    kinds = (
        (sum(about in by for about in placed), who)
        for by, who in ((people, "people"), (models, "a model"))
    )
    source = (
        " and ".join(
            f"{count:,} judgement{'s' * (count > 1)} by {who}" for count, who in kinds if count
        )
        or "the judgements"
    )
    uses, cells = list(placed.values()), [agreed[about] for about in placed]
    if role in _SETS:
        return with_sets(uses, cells, source)
    return labelled(uses, [";".join(cell) for cell in cells], source, column=role)


def _opinions(facts: Facts, predicate: str) -> Iterator[tuple[str, bool, tuple[str, ...]]]:
    """What is judged, whether by a model, and as what. A coder speaks once of each thing."""
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    own_column = predicate not in MKG
    finals = {
        facts.value(term, MKG.about): term
        for _, term in sorted(
            (facts.value(t, PROV.generatedAtTime), t) for t, _ in facts.pairs(MKG.final)
        )
    }
    for subject, value in facts.pairs(predicate):
        about = facts.value(subject, MKG.about) or subject * own_column
        last = finals.get(about, subject)
        if last != subject and (
            facts.value(last, predicate)
            or facts.value(last, MKG.verdict) not in ("", '"metaphorical"')
        ):
            continue  # an adjudicator has overruled it
        figurative = facts.value(subject, MKG.verdict) in ("", '"metaphorical"')
        if about and (figurative or own_column or predicate == MKG.verdict):
            found[about, facts.value(subject, MKG.coder)].add(name_of(facts, value))
    for (about, coder), values in found.items():
        if len(values) == 1 or predicate != MKG.verdict:
            yield about, MKG.Model in facts.values(coder, A), tuple(sorted(values))


def _settled(votes: list[tuple[str, ...]], rated: bool) -> tuple[str, ...]:
    if rated:
        try:
            ratings = [float(value.replace(",", ".")) for vote in votes for value in vote]
        except ValueError as error:
            raise MetaphorKGError(f"A rating is not a number: {votes[0][0]!r}.") from error
        return (f"{sum(ratings) / len(ratings):f}",)
    counts = Counter(value for vote in votes for value in vote)
    return tuple(sorted(value for value, count in counts.items() if 2 * count > len(votes)))


def _uses(facts: Facts, terms: list[str]) -> dict[str, Use]:
    """A collocation is its two words. A sentence in which its seed was not found is left out."""

    def get(term: str, predicate: str) -> str:
        return value_of(facts.value(term, predicate))

    def seed(term: str) -> str:
        return name_of(facts, facts.value(term, MKG.seed))

    quoted = [t for t in terms if get(t, MKG.start).isdecimal() and get(t, MKG.end).isdecimal()]
    texts = [get(term, MKG.sentence) for term in quoted]
    spans = [[(int(get(term, MKG.start)), int(get(term, MKG.end)))] for term in quoted]
    # The collocate is not passed on: only judged sentences name one, and it may hint at the label.
    documents = [
        get(t, MKG.document) or get(t, MKG.citedDocument) or get(t, MKG.sentence) for t in quoted
    ]
    pairs = [term for term in terms if get(term, MKG.collocate)]
    uses = sentences.from_texts(texts, spans, documents)
    uses += sentences.from_pairs([(seed(term), get(term, MKG.collocate)) for term in pairs])
    return dict(zip(quoted + pairs, uses, strict=True))


def from_entries(facts: Facts, label: str) -> Dataset:
    """Each word of the graph with its kinds, stages, targets or top-level source domains."""
    if (role := _role(label)) not in _SETS:
        raise MetaphorKGError(f"Entries have no {label}.", f"Try --label {' or '.join(_SETS)}.")
    tops = paths(dict(facts.pairs(SKOS.broader))) if role == "source" else {}
    listed = MKG.suggestedStage if role == "stage" else _SETS[role]
    forms, sets = [], []
    for word, form in facts.pairs(MKG.form):
        senses = facts.values(word, ONTOLEX.sense)
        values = facts.values(word, _SETS[role]) or [
            v for s in senses for v in facts.values(s, listed)
        ]
        if values:
            forms.append(value_of(form))
            sets.append([name_of(facts, tops.get(value, (value,))[0]) for value in values])
    lemmas = sentences.keys_of(forms)  # as documents, so that "scar" and "scarred" share a fold
    uses = sentences.from_texts(forms, [[(0, len(form))] for form in forms], lemmas)
    return with_sets(uses, sets, f"{len(forms):,} entries, model-labelled but for those you stated")
