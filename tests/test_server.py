import http.client
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

import pytest
import rdflib
from helpers import cli, listening_on, running, write
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, GET, JSON, POST, POSTDIRECTLY, URLENCODED, XML, SPARQLWrapper

from kgbuilder import Project

QUERY = 'SELECT ?form { [] mkg:form ?form ; mkg:stage stage:Continuation FILTER (?form = "重擔") }'
GRAPH = "CONSTRUCT WHERE { ?s mkg:order ?o }"


@pytest.fixture(scope="module")
def folder(built, tmp_path_factory):
    return shutil.copytree(built, tmp_path_factory.mktemp("served") / "p")


@pytest.fixture(scope="module")
def endpoint(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        with running("serve", "-p", folder, "--port", 0, "--timeout", 6) as address:
            yield address


def send(endpoint, fields=(), method="GET", body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(endpoint).netloc)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, f"/sparql?{urlencode(fields)}", body, headers)
    response = connection.getresponse()
    return (
        response.status,
        response.getheader("content-type").split(";")[0],
        response.read().decode(),
    )


@pytest.mark.parametrize(
    ("method", "how"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper(endpoint, method, how):
    client = SPARQLWrapper(endpoint, returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(how)
    client.setQuery(QUERY)
    assert client.queryAndConvert()["results"]["bindings"][0]["form"]["value"] == "重擔"
    client.setReturnFormat(CSV)
    assert client.queryAndConvert().decode().split() == ["form", "重擔"]
    client.setReturnFormat(XML)
    client.setQuery(GRAPH)
    assert len(client.queryAndConvert()) == 5


@pytest.mark.parametrize("identifier", [None, rdflib.graph.DATASET_DEFAULT_GRAPH_ID])
def test_rdflibs_sparql_store(endpoint, identifier):
    graph = rdflib.Graph(SPARQLStore(endpoint), identifier)
    assert [str(row.form) for row in graph.query(QUERY)] == ["重擔"]
    order = rdflib.URIRef("https://w3id.org/metaphorkg/ontology#order")
    assert sorted(value.toPython() for value in graph.objects(None, order)) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("query", "accept", "given"),
    [
        (QUERY, "*/*", "application/sparql-results+json"),
        (QUERY, "text/csv;q=0.4, application/sparql-results+xml", "application/sparql-results+xml"),
        (QUERY, "text/tab-separated-values", "text/tab-separated-values"),
        (GRAPH, "*/*", "text/turtle"),
        (GRAPH, "application/n-triples", "application/n-triples"),
        (GRAPH, "application/ld+json", "application/ld+json"),
    ],
)
def test_content_negotiation(endpoint, query, accept, given):
    assert send(endpoint, {"query": query}, Accept=accept)[:2] == (200, given)


@pytest.mark.parametrize(
    ("status", "request_"),
    [
        (400, {}),
        (400, {"fields": {"query": "SELEC"}}),
        (400, {"fields": [("query", QUERY), ("query", QUERY)]}),
        (400, {"fields": {"query": "DELETE WHERE { ?s ?p ?o }"}}),
        (400, {"fields": {"query": QUERY, "named-graph-uri": "urn:g"}}),
        (400, {"fields": {"query": QUERY}, "Host": "example.org"}),
        (403, {"fields": {"query": QUERY}, "Sec_Fetch_Site": "cross-site"}),
        (403, {"method": "POST", "body": "CLEAR ALL", "Content_Type": "application/sparql-update"}),
        (405, {"method": "PUT"}),
        (406, {"fields": {"query": QUERY}, "Accept": "text/turtle"}),
        (415, {"method": "POST", "body": "ASK {}", "Content_Type": "text/plain"}),
    ],
)
def test_status_codes(endpoint, status, request_):
    assert send(endpoint, **request_)[:2] == (status, "text/plain")


def test_a_runaway_query_times_out_while_others_are_answered(endpoint):
    runaway = {"query": "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"}
    with ThreadPoolExecutor() as threads:
        slow, answered = threads.submit(send, endpoint, runaway), 0
        while not slow.done():
            answered += send(endpoint, {"query": QUERY})[0] == 200
    assert slow.result()[0] == 503 and "timed out" in slow.result()[2]
    assert answered > 5


def test_changes_are_seen_without_a_restart(endpoint, folder):
    ask = {"query": 'ASK { [] a mkg:SeedMetaphor ; mkg:form "房貸" ; mkg:count 1 }'}
    assert not json.loads(send(endpoint, ask)[2])["boolean"]
    Project(folder).build(seeds=write(folder / "more.txt", "房貸"))
    assert json.loads(send(endpoint, ask)[2])["boolean"]


def test_it_listens_on_loopback_alone_and_a_taken_port_is_an_error(endpoint, folder):
    assert listening_on(endpoint) == {"127.0.0.1"}
    assert "--port" in cli("serve", "-p", folder, "--port", urlsplit(endpoint).port).stderr
