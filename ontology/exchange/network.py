"""The graph as a network for Gephi and networkx: seeds, collocates, domains and stages."""

import io
from typing import TYPE_CHECKING

import networkx as nx

from ontology.exchange.labels import as_number, name_of, names_of
from ontology.store.layers import Facts
from ontology.terms import MKG, SKOS, A, Names, local_name, value_of

if TYPE_CHECKING:
    Network = nx.MultiDiGraph[str]

_STAGE_LINKS = (MKG.stage, MKG.judgedStage, MKG.suggestedStage)
_LINKS = (MKG.sourceDomain, MKG.targetDomain, SKOS.broader, MKG.fromStage, MKG.toStage)
_KINDS = {
    MKG.SourceDomain: "domain",
    MKG.TargetDomain: "domain",
    MKG.StageTransition: "transition",
    MKG.RelationshipStage: "stage",
    MKG.Stage: "stage",
}


def as_network(facts: Facts, names: Names) -> "Network":
    """A collocation is an edge, so that seeds which share a collocate are joined through it."""
    network: Network = nx.MultiDiGraph()
    seeds = facts.instances(MKG.SeedMetaphor)
    seen = set(seeds)
    for term in (pending := [*seeds]):
        kinds = (_KINDS[kind] for kind in facts.values(term, A) if kind in _KINDS)
        attributes = {"label": name_of(facts, term), "kind": next(kinds, "seed")}
        network.add_node(
            names.shorten(term), **attributes, **_numbers(facts, term, count=MKG.count)
        )
        for predicate in _LINKS + _STAGE_LINKS * (attributes["kind"] == "seed"):
            for other in facts.values(term, predicate):
                ends = names.shorten(term), names.shorten(other)
                _join(network, ends, {"relation": local_name(predicate)})
                pending += {other} - seen
                seen.add(other)
    by_form = {name_of(facts, seed): names.shorten(seed) for seed in seeds}
    for term, collocate in facts.pairs(MKG.collocate):
        word, seed = value_of(collocate), facts.value(term, MKG.seed)
        if seed in seen:
            if word not in by_form:
                network.add_node(f"collocate:{word}", label=word, kind="collocate")
            stages = {local_name(p): "; ".join(names_of(facts, term, p)) for p in _STAGE_LINKS}
            numbers = _numbers(facts, term, weight=MKG.logDice, count=MKG.count)
            ends = names.shorten(seed), by_form.get(word, f"collocate:{word}")
            _join(network, ends, {"relation": "collocation", **numbers, **stages})
    return network


def _join(network: "Network", ends: tuple[str, str], attributes: dict[str, object]) -> None:
    # Gephi wants an edge's id to be unique in the whole file.
    network.graph["edges"] = key = network.graph.get("edges", 0) + 1
    network.add_edge(ends[0], ends[1], key, **attributes)


def _numbers(facts: Facts, term: str, **predicates: str) -> dict[str, float]:
    values = {name: as_number(facts.value(term, p)) for name, p in predicates.items()}
    return {name: value for name, value in values.items() if value is not None}


def as_graphml(facts: Facts, names: Names) -> bytes:
    file = io.BytesIO()
    nx.write_graphml(as_network(facts, names), file, named_key_ids=True)
    return file.getvalue()
