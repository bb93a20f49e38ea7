"""A part of the graph small enough to read: the main domains, and whatever has been opened."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from kgbuilder.browsing.words import gloss
from kgbuilder.reporting.material import NO_DOMAIN, Material, Use
from ontology.terms import MKG, value_of

_DOMAINS, _SEEDS, _COLLOCATES, _LINKS = 8, 7, 5, 2


@dataclass
class Network:
    """A node's id is its kind and its name, as `source:WAR`. `pick` is its `Selection`'s fields."""

    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    edges: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)

    def node(self, kind: str, name: str, size: int, **pick: str) -> str:
        key = f"{kind}:{pick.get('word', '') * (kind == 'collocate')}{name}"
        about = gloss(name) if kind in ("word", "collocate") else ""
        self.nodes.setdefault(
            key,
            {
                "id": key,
                "kind": kind,
                "label": name,
                "gloss": about,
                "size": size,
                "pick": {kind: name} | pick,
            },
        )
        return key

    def link(self, start: str, end: str, weight: int) -> None:
        pick = self.nodes[start]["pick"] | self.nodes[end]["pick"]
        self.edges[start, end] = {"from": start, "to": end, "weight": weight, "pick": pick}


def network(material: Material, uses: list[Use], opened: Collection[str]) -> Network:
    """Without a scheme, targets stand where stages would."""
    found, far = Network(), "stage" if material.stages else "target"
    sources = Counter(name for use in uses for name in use.sources if name != NO_DOMAIN)
    ends = Counter(name for use in uses for name in getattr(use, f"{far}s") if name != NO_DOMAIN)

    def link_ends(start: str, own: list[Use]) -> None:
        for name, count in Counter(
            n for use in own for n in getattr(use, f"{far}s") if n in ends
        ).most_common(_LINKS):
            found.link(start, found.node(far, name, ends[name]), count)

    def link_words(start: str, own: list[Use]) -> None:
        for word, count in Counter(use.item.word for use in own).most_common(_SEEDS):
            found.link(start, found.node("word", word, count), count)

    for name in (stage for stage in material.stages if stage in ends):
        found.node(far, name, ends[name])
    for name in dict.fromkeys(
        [*dict(sources.most_common(_DOMAINS)), *(n for n in sources if f"source:{n}" in opened)]
    ):
        own = [use for use in uses if name in use.sources]
        link_ends(key := found.node("source", name, sources[name]), own)
        if key in opened:
            link_words(key, own)
    for name in (name for name in ends if f"{far}:{name}" in opened):
        link_words(
            found.node(far, name, ends[name]),
            [use for use in uses if name in getattr(use, f"{far}s")],
        )
    facts = material.view.facts
    for key in [key for key in found.nodes if key in opened and key.startswith("word:")]:
        word = found.nodes[key]["label"]
        link_ends(key, own := [use for use in uses if use.item.word == word])
        terms = Counter(
            term for use in own for term in facts.values(use.item.term, MKG.collocation)
        )
        for term in sorted(
            terms, key=lambda term: int(value_of(facts.value(term, MKG.rank)) or 10**6)
        )[:_COLLOCATES]:
            found.link(
                key,
                found.node("collocate", value_of(facts.value(term, MKG.collocate)), 1, word=word),
                terms[term],
            )
    return found
