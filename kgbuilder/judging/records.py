"""The graph's judgements as records, and what they come to when coders differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from ontology.exchange.labels import name_of
from ontology.store.layers import Facts
from ontology.terms import MKG, PROV, A, parts, value_of

Value = TypeVar("Value")


@dataclass(frozen=True)
class Item:
    """What is judged: a use in its sentence, or a collocation, which has no sentence."""

    term: str
    seed: str
    word: str
    sentence: str = ""
    start: int | None = None
    end: int | None = None
    collocate: str = ""
    document: str = ""
    unit: str = ""
    offset: int | None = None
    """With `document` and `unit`, its place, if the corpus has it."""
    drawn: tuple[str, ...] = ()
    """The strata of the random samples that it was drawn for."""

    @property
    def keys(self) -> list[tuple[object, ...]]:
        """Two items that share one are the same use. The first is the surest."""
        if self.start is None or self.end is None:
            return [(self.term,)]
        place = self.document, self.unit, self.offset, self.end - self.start
        return [
            *[place] * (self.offset is not None),
            (self.sentence, self.start, self.end, self.document),
        ]

    @property
    def pieces(self) -> tuple[str, str, str]:
        """The sentence before the word, the word, and the rest."""
        start, end = self.start or 0, self.end or 0
        return self.sentence[:start], self.sentence[start:end], self.sentence[end:]

    @classmethod
    def of(cls, facts: Facts, term: str) -> "Item":
        said = {predicate: value for _, predicate, value in map(parts, facts.about(term))}

        def get(predicate: str) -> str:
            return value_of(said[predicate]) if predicate in said else ""

        start, end, offset = (
            int(n) if n.isdecimal() else None for n in map(get, (MKG.start, MKG.end, MKG.offset))
        )
        seed, document = said.get(MKG.seed, ""), get(MKG.document) or get(MKG.citedDocument)
        drawn = tuple(facts.values(term, MKG.drawnFrom)) if MKG.drawnFrom in said else ()
        quote = get(MKG.sentence), start, end
        word = name_of(facts, seed) if seed else quote[0][start:end]
        return cls(
            term,
            seed,
            word,
            *quote,
            get(MKG.collocate),
            document,
            get(MKG.unit),
            offset,
            drawn,
        )


@dataclass(frozen=True)
class Judgement:
    """Domains, stages and the collocation are terms. `fields` are the user's own columns."""

    term: str
    item: Item
    coder: str
    by_model: bool = False
    final: bool = False
    """An adjudication, which overrules the coders."""
    verdict: str = ""
    collocation: str = ""
    collocate_is_metaphorical: bool | None = None
    sources: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    stages: tuple[str, ...] = ()
    note: str = ""
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    time: str = ""

    @classmethod
    def of(cls, facts: Facts, term: str) -> "Judgement":
        said: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for _, predicate, value in sorted(map(parts, facts.about(term))):
            said[predicate] += (value,)

        def one(predicate: str) -> str:
            return next(iter(said[predicate]), "")

        item, coder = Item.of(facts, one(MKG.about)), one(MKG.coder)
        own = {
            name_of(facts, p): tuple(map(value_of, v)) for p, v in said.items() if "/column/" in p
        }
        return cls(
            term,
            item,
            name_of(facts, coder),
            MKG.Model in facts.values(coder, A),
            value_of(one(MKG.final)) == "true",
            value_of(one(MKG.verdict)) or "metaphorical" * bool(said[MKG.stage]),
            one(MKG.collocation) or item.term * bool(item.collocate),
            {"true": True, "false": False}.get(value_of(one(MKG.collocateIsMetaphorical))),
            said[MKG.sourceDomain],
            said[MKG.targetDomain],
            said[MKG.stage],
            note="\n".join(map(value_of, said[MKG.note])),
            fields=own,
            time=value_of(one(PROV.generatedAtTime)),
        )


def judgements(facts: Facts, stated: Facts | None = None) -> list[Judgement]:
    return [
        Judgement.of(facts, t)
        for t in (stated or facts).instances(MKG.Judgement)
        if facts.value(t, MKG.about)
    ]


def by_item(found: Iterable[Judgement]) -> Iterator[list[Judgement]]:
    groups = defaultdict(list)
    for judgement in found:
        groups[judgement.item.keys[0]].append(judgement)
    return iter(groups.values())


def votes(group: Iterable[tuple[Judgement, Iterable[Value]]]) -> list[frozenset[Value]]:
    """What each coder said of one item, leaving out the silent.

    The last adjudication stands alone.
    """
    said: dict[str, frozenset[Value]] = defaultdict(frozenset)
    spoken = [(judgement, own) for judgement, values in group if (own := frozenset(values))]
    if finals := [pair for pair in spoken if pair[0].final]:
        return [max(finals, key=lambda pair: pair[0].time)[1]]
    for judgement, own in spoken:
        said[judgement.coder] |= own
    return list(said.values())


def majority(ballots: Sequence[frozenset[Value]]) -> list[Value]:
    """What more than half of the ballots hold."""
    counts = Counter(value for ballot in ballots for value in ballot)
    return sorted((v for v, count in counts.items() if 2 * count > len(ballots)), key=str)


@dataclass(frozen=True)
class Settled:
    """One item, as its adjudicator or most of its coders have it. A tie leaves no verdict."""

    item: Item
    by_model: bool
    verdict: str
    sources: list[str]
    targets: list[str]
    stages: list[str]
    judgements: list[Judgement]


def settled(found: Iterable[Judgement]) -> list[Settled]:
    """Models are heard only where no person has spoken."""
    results = []
    for everyone in by_item(found):
        group = [each for each in everyone if not each.by_model] or everyone
        verdicts = majority(votes((each, [each.verdict] * bool(each.verdict)) for each in group))
        verdict = verdicts[0] if len(verdicts) == 1 else ""
        agreeing = [
            each for each in group if verdict == "metaphorical" and each.verdict in (verdict, "")
        ]
        sources, targets, stages = (
            majority(votes((each, getattr(each, layer)) for each in agreeing))
            for layer in ("sources", "targets", "stages")
        )
        results.append(
            Settled(group[0].item, group[0].by_model, verdict, sources, targets, stages, group)
        )
    return results


def collocate_verdicts(found: Iterable[Judgement]) -> dict[str, bool]:
    """By collocation, whether most people found its collocate metaphorical. A tie is left out."""
    said = defaultdict(list)
    for each in found:
        if not each.by_model and each.collocation and each.collocate_is_metaphorical is not None:
            said[each.collocation].append((each, [each.collocate_is_metaphorical]))
    return {term: own[0] for term, group in said.items() if len(own := majority(votes(group))) == 1}
