from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import pytest
import rdflib
from helpers import BASE, column, rows, snapshot, write
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.errors import QueryError, QueryLimitError
from ontology.schema import schema_statements
from ontology.sparql.graph import Graph
from ontology.sparql.saved import question, saved_queries
from ontology.stages import Scheme
from ontology.store.axioms import from_turtle
from ontology.store.layers import Edit, Facts, Layers
from ontology.terms import Names

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


def test_the_four_forms(example):
    assert rows(example, 'SELECT ?n ?x { [] mkg:form "重擔" ; mkg:count ?n BIND (0.5 AS ?x) }') == {
        (len(example.kwic("重擔", limit=0)), 0.5)
    }
    assert example.query("ASK { stage:Building a mkg:Stage }") is True
    assert example.query("ASK { stage:Building a mkg:SourceDomain }") is False
    assert len(example.query("CONSTRUCT WHERE { ?s mkg:order ?o }")) == 5
    assert rdflib.Literal("Continuance") in set(
        example.query("DESCRIBE stage:Continuation").objects()
    )


def test_entailments_need_no_java(example):
    assert example.query("""ASK { word:冷戰 a mkg:LexicalMetaphor, mkg:DeteriorationMetaphor ;
        mkg:linkedStage stage:Deterioration . domain:WAR mkg:sourceDomainOf word:冷戰 .
        domain:JOURNEY skos:narrower domain:TRAIN }""")


def test_the_example_rests_on_a_model_and_says_so(example):
    assert not example.query("ASK { [] mkg:judgedStage [] }")
    assert set(example.query(saved="judged-sentences")["coderType"]) == {"model"}
    assert example.check().empty


def test_the_example_is_large_enough(example):
    sentences = {
        language: sum(len(shard.tokens.sentences) for shard in part.shards)
        for language, part in example.lookup().corpus.languages.items()
    }
    assert sentences["zh"] >= 900 and sentences["en"] >= 400


@pytest.mark.parametrize("name", saved_queries())
def test_each_saved_query_answers_on_the_example(example, name):
    frame = example.query(saved=name)
    assert question(saved_queries()[name]).endswith("?")
    assert len(frame) >= 5 and not frame.isna().any().any() and not frame.duplicated().any()


def test_saved_queries_agree_with_each_other_and_with_the_corpus(example):
    assert len(saved_queries()) >= 15
    seeds = example.query(saved="seeds").set_index("form")
    assert len(seeds) == 69 and seeds.loc["出軌", "sources"] == "train"
    assert example.query(saved="domain-vocabulary")["tokens"].sum() == seeds["count"].sum()
    top = example.query(saved="top-collocations").query("form == '重擔'")
    assert list(top["collocate"]) == list(example.collocates("重擔", top=5)["collocate"])


def test_a_syntax_error_points_at_its_place(example):
    with pytest.raises(QueryError, match="line 2") as raised:
        example.query("SELECT ?s {\n  ?s mkg:form ?o ?extra }")
    line, caret = str(raised.value).split("\n")[-2:]
    assert abs(caret.index("^") - line.index("?extra")) <= len("?extra }")


def test_a_runaway_query_is_stopped_and_the_next_one_works(example):
    with pytest.raises(QueryLimitError, match=r"timed out after 0\.3 s"):
        example.query(RUNAWAY, timeout=0.3)
    with pytest.raises(QueryLimitError, match="memory"):
        example.query("SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?f", memory=0.05)
    assert example.query("ASK { ?s ?p ?o }")


def test_concurrent_queries(example):
    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(lambda n: column(example, f"SELECT ({n} * 2 AS ?x) {{}}"), range(40))
    assert list(answers) == [{2 * n} for n in range(40)]


def test_an_open_project_follows_changes(project, tmp_path):
    query = "SELECT ?s { domain:BURDEN mkg:judgedStage/mkg:name ?s }"
    assert column(project, query) == set()
    project.import_file(write(tmp_path / "a.csv", "word,sentence,stage\n重擔,經濟重擔,Ending\n"))
    assert column(project, query) == {"Ending"}
    assert len(snapshot(project).facts.pairs("<https://w3id.org/metaphorkg/ontology#about>")) == 1


def turtle(text):
    return from_turtle(
        "".join(f"@prefix {p}: <{i}> ." for p, i in Names(BASE).prefixes.items()) + text
    )


@cache
def computed():
    return [
        *schema_statements(),
        *Scheme.bundled("levinger").statements(),
        *turtle("""domain:TRAIN a mkg:SourceDomain ; skos:broader domain:JOURNEY .
            word:a mkg:form "a" ; ontolex:sense word:s .
            word:s mkg:sourceDomain domain:FIRE ; mkg:suggestedStage stage:Attraction .
            collocation:c mkg:seed word:a ; mkg:collocate "c" ; mkg:count 1 .
            occurrence:o mkg:seed word:a ; mkg:collocation collocation:c ."""),
    ]


STATED = sorted(
    turtle("""word:a a mkg:SeedMetaphor ; mkg:stage stage:Ending ; mkg:sourceDomain domain:TRAIN .
    judgement:j mkg:about occurrence:o, collocation:c ; mkg:coder coder:p ; mkg:verdict "literal" ;
        mkg:stage stage:Building-Ending ; mkg:collocation collocation:c .
    coder:p a mkg:Model, mkg:Person ; rdfs:label "p" . domain:TRAIN rdfs:label "train"@en .
    collocation:c mkg:stage stage:Building ; mkg:count 2 .""")
)


@settings(max_examples=60)
@given(st.lists(st.sets(st.sampled_from(STATED)), min_size=2, max_size=4))
def test_following_edits_equals_loading_afresh(states):
    def loaded(stated):
        graph = Graph(Layers(Facts(computed()), Facts(stated), set()))
        graph.entail()
        return graph

    graph = loaded(states[0])
    for before, after in pairwise(states):
        graph.follow(Edit(after - before, before - after))
        assert set(graph.store) == set(loaded(after).store)
