"""No query or file reaches the network or another file. The listener is the test's own."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyoxigraph
import pytest
from helpers import asserted, write

from kgbuilder import MetaphorKGError
from ontology.errors import QueryError

SECRET = '<urn:secret> <urn:is> "hush" .'
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:e:">
<rdf:Description rdf:about="urn:a"><e:p>TEXT</e:p></rdf:Description></rdf:RDF>"""


@pytest.fixture
def listener(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            server.calls += 1

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = 0, f"http://127.0.0.1:{server.server_port}/x"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def targets(listener, tmp_path):
    yield listener.url, write(tmp_path / "secret.ttl", SECRET).as_uri()
    assert listener.calls == 0


def test_the_listener_hears_the_unguarded_engine(listener):
    with suppress(OSError, RuntimeError):
        list(pyoxigraph.Store().query(f"SELECT * {{ SERVICE <{listener.url}> {{ ?s ?p ?o }} }}"))
    assert listener.calls


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { sErViCe#x\nSILENT<URL>{ ?s ?p ?o } }",
        "SELECT * { ?a ?b 1SERVICE<URL>{ ?s ?p ?o } }",
        r"SELECT * { \u0053ERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { BIND (<URL> AS ?u) LATERAL { SERVICE ?u { ?s ?p ?o } } }",
        "PREFIX : <URL> ASK { FILTER EXISTS { SERVICE: { ?s ?p ?o } } }",
        "SELECT * FROM <URL> { ?s ?p ?o }",
        "SELECT * FROM NAMED <URL> { GRAPH ?g { ?s ?p ?o } }",
        "LOAD <URL>",
    ],
)
def test_queries_stay_inside(example, targets, query):
    for target in targets:
        with pytest.raises(QueryError):
            example.query(query.replace("URL", target))


def test_those_words_are_free_where_they_are_no_keywords(example):
    assert example.query('ASK { ?from mkg:fromStage ?service FILTER ("SERVICE" != "FROM") } # LOAD')


def test_owl_imports_are_not_followed(project, targets, tmp_path):
    for number, target in enumerate(targets):
        owl = "http://www.w3.org/2002/07/owl#"
        turtle = f"<urn:o> a <{owl}Ontology> . <urn:other> <{owl}imports> <{target}> ."
        owlxml = f'<Ontology xmlns="{owl}" ontologyIRI="urn:o"><Import>{target}</Import></Ontology>'
        for content in (turtle, owlxml):
            outcome = project.import_file(write(tmp_path / f"{number}.owl", content))
            assert "not followed" in outcome.notes[0]
    project.to_owlready()
    project.to_rdflib()
    assert "hush" not in str(asserted(project)) and "owl:imports" not in str(asserted(project))


def test_external_entities_are_not_read(project, targets, tmp_path):
    for target in targets:
        for doctype in (
            f'<!DOCTYPE r [<!ENTITY x SYSTEM "{target}">]>',
            f'<!DOCTYPE r [<!ENTITY % p SYSTEM "{target}"> %p;]>',
            f'<!DOCTYPE r SYSTEM "{target}">',
        ):
            with pytest.raises(MetaphorKGError):
                project.import_file(write(tmp_path / "a.owl", doctype + RDF.replace("TEXT", "&x;")))
            with pytest.raises(MetaphorKGError):
                project.build(write(tmp_path / "a.xml", f"{doctype}<TEI><p>&x;</p></TEI>"))
    assert "hush" not in str(asserted(project))


def test_internal_entities_work_and_a_bomb_of_them_is_refused(project, tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    doctype = f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]>'
    outcome = project.import_file(write(tmp_path / "a.owl", doctype + RDF.replace("TEXT", "&e1;")))
    assert "ha" * 10 in outcome.added[0]
    with pytest.raises(MetaphorKGError, match="amplification"):
        project.import_file(write(tmp_path / "a.owl", doctype + RDF.replace("TEXT", "&e10;")))
