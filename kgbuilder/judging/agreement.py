"""How far coders agree, layer by layer and before adjudication, and where they do not."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from kgbuilder.judging.records import Item, Judgement, by_item
from kgbuilder.judging.vocabulary import domain_name, own_fields, stage_name
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.terms import MKG, value_of

Reader = Callable[[Judgement], Iterable[str]]
SETS = ("source", "target", "stages")


@dataclass(frozen=True)
class Rated:
    item: Item
    collocation: str
    said: dict[str, frozenset[str]]
    """By coder."""
    settled: bool

    @property
    def disputed(self) -> bool:
        return len(set(self.said.values())) > 1


def _readers(view: View) -> dict[str, Reader]:
    """Domains and stages are compared where each coder found the use metaphorical."""

    def figurative(name: str, shown: Callable[[View, str], str]) -> Reader:
        return lambda j: [
            shown(view, term) for term in getattr(j, name) if j.verdict in ("metaphorical", "")
        ]

    def own(name: str) -> Reader:
        return lambda j: [value.casefold() for value in j.fields.get(name, ())]

    answers: dict[bool | None, list[str]] = {True: ["yes"], False: ["no"], None: []}
    return {
        "verdict": lambda j: [j.verdict] * bool(j.verdict),
        "collocate": lambda j: answers[j.collocate_is_metaphorical],
        "source": figurative("sources", domain_name),
        "target": figurative("targets", domain_name),
        **({"stages": figurative("stages", stage_name)} if view.scheme.stages else {}),
        **{f"{name} (own)": own(name) for name in own_fields(view)},
    }


def layers(
    view: View, coders: Sequence[str] = (), *, with_models: bool = False
) -> dict[str, list[Rated]]:
    known = {each.coder.casefold(): each.coder for each in view.judgements}
    if unknown := [name for name in coders if name.casefold() not in known]:
        raise MetaphorKGError(
            f"There is no coder {unknown[0]!r}.",
            f"The coders are: {', '.join(sorted(known.values())) or 'none yet'}.",
        )
    wanted = {known[name.casefold()] for name in coders}
    heard = [
        j
        for j in view.judgements
        if j.final or (j.coder in wanted if wanted else with_models or not j.by_model)
    ]
    groups = list(by_item(heard))
    return {name: list(_rated(groups, read, name)) for name, read in _readers(view).items()}


def _rated(groups: list[list[Judgement]], read: Reader, layer: str) -> Iterator[Rated]:
    for group in groups:
        said: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        finals = [each for each in group if each.final]
        for each in group:
            if not each.final and (values := frozenset(read(each))):
                own = said[each.collocation if layer == "collocate" else ""]
                own[each.coder] = own.get(each.coder, frozenset()) | values
        moot = layer in SETS and any(each.verdict not in ("", "metaphorical") for each in finals)
        settled = moot or any(list(read(each)) for each in finals)
        yield from (
            Rated(group[0].item, collocation, own, settled) for collocation, own in said.items()
        )


def disputes(rated: dict[str, list[Rated]]) -> list[tuple[str, Rated]]:
    """Those that no adjudicator has settled, with their layers."""
    found = [
        (name, each)
        for name, own in rated.items()
        for each in own
        if each.disputed and not each.settled
    ]
    return sorted(found, key=lambda pair: pair[1].item.term)


def summary(rated: Rated) -> str:
    return "; ".join(
        f"{coder}: {', '.join(sorted(values))}" for coder, values in sorted(rated.said.items())
    )


def as_frame(rated: dict[str, list[Rated]]) -> pd.DataFrame:
    from kgbuilder.judging.coefficients import measure  # NLTK is slow to import

    return pd.DataFrame(
        {"layer": name}
        | asdict(measure([each.said for each in own], sets=name in SETS))
        | {"to_settle": sum(each.disputed and not each.settled for each in own)}
        for name, own in rated.items()
    )


def collocate(view: View, rated: Rated) -> str:
    return value_of(view.facts.value(rated.collocation or rated.item.term, MKG.collocate))


def as_request(view: View, layer: str, rated: Rated, values: frozenset[str]) -> dict[str, object]:
    """The keywords of `judge` that would settle a layer on these values."""
    if layer == "collocate":
        return {"collocate": collocate(view, rated), "collocate_is_metaphorical": "yes" in values}
    if layer in SETS:
        return {layer: sorted(values)}
    said = "; ".join(sorted(values))
    return (
        {"verdict": min(values)}
        if layer == "verdict"
        else {"fields": {layer.removesuffix(" (own)"): said}}
    )
