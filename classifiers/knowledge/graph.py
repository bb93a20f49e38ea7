"""The knowledge graph as a network of words, domains and stages.

Nothing that was judged is in it, so a feature from it cannot hold a label of the training set.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from classifiers.knowledge.thesaurus import Keys, Path, Thesaurus, distance, paths
from classifiers.vectors import Array, vectors
from ontology.exchange.labels import as_number
from ontology.store.layers import Facts
from ontology.terms import MKG, ONTOLEX, SKOS, value_of

RELATIONS = ("source", "target", "literal")
_NEIGHBOURS = 8
_DAMPING = 0.85


@dataclass(frozen=True)
class Profile:
    """For each of some words, how it stands to the domains in one relation."""

    listed: Array
    shares: Array
    """Its own domains, or else those of the listed words nearest to it. A row sums to 1 or 0."""
    closeness: Array
    """Its mean cosine with those nearest words, itself left out."""


class Knowledge:
    """Words are nodes by their keys, and domains and stages by their IRIs."""

    def __init__(self, facts: Facts, keys: Keys) -> None:
        self.network: Any = nx.MultiGraph()
        self.expressions: set[str] = set()
        """The keys of idioms, which are figurative wherever they stand."""
        self._parents = dict(facts.pairs(SKOS.broader))
        kinds = (MKG.SourceDomain, MKG.TargetDomain, MKG.Domain)
        domains = {term for kind in kinds for term in facts.instances(kind)}
        self.domains = sorted(domains | {*self._parents, *self._parents.values()})
        self.stages = [stage for stage, _ in facts.pairs(MKG.order)]
        self.network.add_nodes_from(self.domains + self.stages)
        self.network.add_edges_from((*pair, "broader") for pair in self._parents.items())
        for term in facts.instances(MKG.ConceptualMetaphor):
            ends = [facts.value(term, p) for p in (MKG.sourceDomain, MKG.targetDomain)]
            self.network.add_edges_from([(ends[0], ends[1], "mapping")] * all(ends))
        forms, literals, collocates = map(facts.pairs, (MKG.form, MKG.literalWord, MKG.collocate))
        written = list({value for _, value in forms + literals + collocates})
        key = dict(zip(written, keys(list(map(value_of, written))), strict=True))
        self.network.add_edges_from((key[word], domain, "literal") for domain, word in literals)
        for term, form in forms:
            self.network.add_edges_from(self._senses(facts, term, key[form]))
        self.strengths = {
            (key[form], key[word]): (as_number(facts.value(term, MKG.logDice)) or 0) / 14
            for term, word in collocates
            # One without a rank is in the graph only because someone judged it.
            if facts.value(term, MKG.rank)
            and (form := facts.value(facts.value(term, MKG.seed), MKG.form))
        }

    def _senses(self, facts: Facts, term: str, key: str) -> Iterator[tuple[str, str, str]]:
        senses = facts.values(term, ONTOLEX.sense)
        for relation, own, listed in (
            ("source", MKG.sourceDomain, MKG.sourceDomain),
            ("target", MKG.targetDomain, MKG.targetDomain),
            ("stage", MKG.stage, MKG.suggestedStage),
        ):
            links = facts.values(term, own) or [x for s in senses for x in facts.values(s, listed)]
            for link in links:
                ends = facts.values(link, MKG.fromStage) + facts.values(link, MKG.toStage)
                yield from ((key, end, relation) for end in ends or [link])
        if any('"idiom"' in facts.values(sense, MKG.kind) for sense in senses):
            self.expressions.add(key)

    @cached_property
    def paths(self) -> dict[str, Path]:
        return paths({domain: self._parents.get(domain, "") for domain in self.domains})

    @cached_property
    def distances(self) -> Array:
        ways = list(self.paths.values())
        return np.array([[distance(a, b) for b in ways] for a in ways], np.float32)

    def members(self, relation: str) -> dict[str, list[int]]:
        """The words in a relation, each with the numbers of its domains."""
        return self._members[relation]

    @cached_property
    def _members(self) -> dict[str, dict[str, list[int]]]:
        members: dict[str, dict[str, list[int]]] = {relation: {} for relation in RELATIONS}
        for number, domain in enumerate(self.domains):
            for _, word, relation in self.network.edges(domain, keys=True):
                if relation in members:
                    members[relation].setdefault(word, []).append(number)
        return members

    @cached_property
    def _tables(self) -> dict[str, tuple[dict[str, int], Array, Array]]:
        tables = {}
        for relation, members in self._members.items():
            shares = np.zeros((len(members), len(self.domains)), np.float32)
            for row, own in enumerate(members.values()):
                shares[row, own] = 1 / len(own)
            rows = {word: row for row, word in enumerate(members)}
            tables[relation] = rows, shares, vectors(list(members))
        return tables

    def profile(self, keys: Sequence[str], relation: str) -> Profile:
        rows, table, listed_vectors = self._tables[relation]
        own = np.array([rows.get(key, -1) for key in keys], int)
        shares, closeness = (
            np.zeros((len(keys), len(self.domains)), np.float32),
            np.zeros(len(keys)),
        )
        for start in range(0, len(keys) if len(rows) > _NEIGHBOURS else 0, 1000):
            chunk = slice(start, start + 1000)
            cosines = vectors(keys[chunk]) @ listed_vectors.T
            cosines[np.flatnonzero(own[chunk] >= 0), own[chunk][own[chunk] >= 0]] = 0
            nearest = np.argpartition(cosines, -_NEIGHBOURS)[:, -_NEIGHBOURS:]
            near = np.maximum(np.take_along_axis(cosines, nearest, 1), 0)
            weights = near**4 / np.maximum((near**4).sum(1, keepdims=True), 1e-9)
            shares[chunk] = np.einsum("wn,wnd->wd", weights, table[nearest])
            closeness[chunk] = near.mean(1)
        shares[own >= 0] = table[own[own >= 0]]
        return Profile(own >= 0, shares, closeness)

    @cached_property
    def page_ranks(self) -> Array:
        """Personalised PageRank from each domain and stage (columns), at each domain (rows).

        `nx.pagerank` would convert the network anew for every one of them.
        """
        starts = self.domains + self.stages
        nodes = list(dict.fromkeys([*starts, *self.network]))
        links = nx.to_scipy_sparse_array(self.network, nodes, np.dtype(np.float32))
        steps = (links / np.maximum(links.sum(0), 1)).tocsr()
        restart = (1 - _DAMPING) * np.eye(len(nodes), len(starts), dtype=np.float32)
        ranks = restart
        for _ in range(25):
            ranks = _DAMPING * (steps @ ranks) + restart
        return ranks[: len(self.domains)]

    @cached_property
    def communities(self) -> Array:
        """For each two domains, whether the hierarchy and the mappings put them together."""
        domains: nx.Graph[str] = nx.Graph(self.network.subgraph(self.domains))
        ordered = nx.relabel_nodes(domains, {d: n for n, d in enumerate(self.domains)})
        plain: nx.Graph[int] = nx.empty_graph(len(self.domains))
        plain.add_edges_from(sorted(ordered.edges))
        together = np.zeros((len(self.domains),) * 2, np.float32)
        for community in nx.community.louvain_communities(plain, seed=0):
            together[np.ix_(list(community), list(community))] = 1
        return together

    def thesaurus(self) -> Thesaurus:
        """A word's basic senses: the domains that it is literal in, or that it is drawn from."""
        ways = list(self.paths.values())
        entries = (*self.members("literal").items(), *self.members("source").items())
        return Thesaurus((word, ways[number]) for word, numbers in entries for number in numbers)

    def phrases(self, keys: Sequence[str]) -> Iterator[tuple[range, str]]:
        """The entries that several words in a row spell, and where they stand."""
        for start in range(len(keys)):
            key = keys[start]
            for end in range(start + 1, len(keys)):
                if key not in self._openings:
                    break
                key += " " * key.isascii() + keys[end]
                if key in self.members("source"):
                    yield range(start, end + 1), key

    @cached_property
    def _openings(self) -> set[str]:
        return {key[:end] for key in self.members("source") for end in range(1, len(key))}
