"""SPARQL through `serve`, and export, on a graph of nearly a million triples."""

import statistics
from pathlib import Path

import owlready2
import requests
from speed import corpora
from speed.timing import seconds, serving, show

from kgbuilder import Project
from ontology.terms import PREFIXES

# Each is plain SPARQL that all three engines take.
QUERIES = (
    'SELECT ?w ?d { ?s mkg:form "WORD" . ?c mkg:seed ?s . ?c mkg:collocate ?w . '
    "?c mkg:logDice ?d } ORDER BY DESC(?d) LIMIT 20",
    "SELECT ?f (COUNT(?c) AS ?n) { ?c a mkg:Collocation . ?c mkg:seed ?s . ?s mkg:form ?f } "
    "GROUP BY ?f",
    "SELECT ?c ?d { ?c mkg:logDice ?d . FILTER (?d > 9) }",
    'SELECT ?f { ?c mkg:collocate "女友" . ?c mkg:seed ?s . ?s mkg:form ?f }',
    "SELECT ?stage (COUNT(?c) AS ?n) { ?c mkg:suggestedStage ?stage } GROUP BY ?stage",
    "SELECT DISTINCT ?f { ?d skos:broader* domain:JOURNEY . ?s mkg:sourceDomain ?d . ?s "
    "mkg:form ?f }",
    "SELECT ?c ?n { ?c mkg:rank 1 . ?c mkg:count ?n } ORDER BY DESC(?n) LIMIT 50",
    'SELECT ?text { ?s mkg:form "WORD" . ?use mkg:seed ?s . ?use mkg:sentence ?text }',
    'SELECT (COUNT(?c) AS ?n) { ?c mkg:collocate ?w . FILTER (CONTAINS(?w, "心")) }',
    "SELECT ?f ?m { ?s a mkg:SeedMetaphor . ?s mkg:form ?f . OPTIONAL { ?s "
    "mkg:metaphoricalShare ?m } }",
)


def run(folder: Path) -> None:
    corpora.write_posts(posts := folder / "graph.jsonl", 20e6, 3)
    (seeds := folder / "graph.txt").write_text("\n".join(corpora.seeds(235, 3)), encoding="utf-8")
    with Project(folder / "graph") as project:
        built: list[object] = []
        took = seconds(lambda: built.append(project.build(posts, seeds, top=680, min_count=1)))
        show(f"`build` of {built[0].collocations:,} collocations from 20 million characters", took)
        ours = seconds(lambda: project.export(folder / "graph.owl"))
        peer, word = project.to_rdflib(), project.material().attested[0].word
    show(
        f"Export of {len(peer):,} triples",
        ours,
        rdflib=seconds(lambda: peer.serialize(folder / "b.owl", format="xml")),
    )
    world = owlready2.World()
    world.get_ontology((folder / "graph.owl").as_uri()).load()
    head = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in PREFIXES.items())
    with serving("serve", "-p", folder / "graph") as url, requests.Session() as session:
        session.trust_env = False
        show(
            "The endpoint's first answer, once it is up",
            seconds(lambda: session.post(url, {"query": "ASK {}"})),
        )
        engines = {
            "ours": lambda query: session.post(url, {"query": query}).json()["results"]["bindings"],
            "rdflib": lambda query: list(peer.query(query)),
            "owlready2": lambda query: list(world.sparql(query, error_on_undefined_entities=False)),
        }
        times: dict[str, list[float]] = {name: [] for name in engines}
        for query in (head + own.replace("WORD", word) for own in QUERIES):
            rows: set[int] = set()
            for name, ask in engines.items():
                times[name].append(
                    seconds(
                        lambda ask=ask, query=query, rows=rows: rows.add(len(ask(query))),
                        1 if name == "rdflib" else 3,
                    )
                )
            assert len(rows) == 1, (rows, query)
    means = {name: statistics.geometric_mean(own) for name, own in times.items()}
    show("Ten queries through `serve`, geometric mean", means.pop("ours"), **means)
