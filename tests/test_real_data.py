"""The main job on the public corpora."""

import csv
import re
import runpy
from pathlib import Path

import pytest
from helpers import column, rows, write

from kgbuilder import Project, segment

BOILERPLATE = re.compile(
    r"user\d+|※|發信站|文章網址|之銘言|https?://|\d+\.\d+\.\d+\.\d+|\x1b|Sent from"
)


@pytest.fixture(scope="module")
def love(data, tmp_path_factory):
    with Project(tmp_path_factory.mktemp("real") / "love") as project:
        project.build(data / "zh/ptt-boy-girl", data.parent / "love-seeds.csv")
        yield project


def test_the_seeds_their_domains_and_collocations_are_linked_to_stages(love, data):
    with (data.parent / "love-seeds.csv").open(encoding="utf-8-sig") as file:
        sheet = list(csv.DictReader(file))
    assert column(love, "SELECT ?w { [] a mkg:SeedMetaphor ; mkg:form ?w }") == {
        r["word"] for r in sheet
    }
    linked = """SELECT ?w ?source ?target { [] a mkg:SeedMetaphor ; mkg:form ?w ; mkg:stage [] ;
        mkg:sourceDomain [ mkg:name ?source ; mkg:linkedStage [] ] ;
        mkg:targetDomain [ mkg:name ?target ; mkg:linkedStage [] ] }"""
    assert rows(love, linked) == {
        (r["word"], r["source"], r["target"]) for r in sheet if r["stage"]
    }
    staged = """SELECT ?c { ?c a mkg:Collocation ; mkg:seed/mkg:stage []
        FILTER %s { ?c mkg:linkedStage [] } }"""
    assert len(column(love, staged % "EXISTS")) > 100 and not column(love, staged % "NOT EXISTS")


def test_the_annotation_sheet(love, data):
    love.build(seeds=data.parent / "love-annotations.xlsx")
    judged = """SELECT ?stage { [] mkg:seed/mkg:form "%s" ; mkg:collocate "%s" ;
        mkg:judgedStage/mkg:name ?stage }"""
    assert column(love, judged % ("重擔", "落在")) == {"Continuation → Deterioration"}
    assert len(column(love, judged % ("抗爭", "家長"))) == 2
    assert love.query("""ASK { ?c mkg:collocate "香港" FILTER NOT EXISTS { ?c mkg:judgedStage [] }
        FILTER NOT EXISTS { [] a mkg:Judgement ; mkg:collocation ?c } }""")


@pytest.mark.parametrize("word", ["的", "我", "分手", "推", "文章"])
def test_no_header_id_or_notice_is_left_in_the_posts(love, word):
    lines = love.kwic(word, limit=0)
    texts = list(lines["left"] + lines["match"] + lines["right"])
    assert len(texts) > 100 and [text for text in texts if BOILERPLATE.search(text)] == []


@pytest.mark.parametrize("corpus", ["zh/ptt-boy-girl", "en/reddit"])
def test_without_seeds_the_lexicon_gives_a_graph_over_all_stages(data, tmp_path, corpus):
    with Project(tmp_path / "p") as project:
        project.build(data / corpus)
        stages = project.query("""SELECT ?stage (COUNT(?seed) AS ?n) {
            ?seed a mkg:SeedMetaphor ; mkg:atStage ?stage ; mkg:count ?uses FILTER (?uses > 0)
        } GROUP BY ?stage""")
        assert len(stages) == 5 and stages["n"].min() >= 150
        project.build(seeds=write(tmp_path / "s.txt", "分手\nbreak up"))
        assert len(column(project, "SELECT ?s { ?s a mkg:SeedMetaphor }")) == 2


def test_word_f1_on_traditional_chinese(data):
    benchmark = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/accuracy.py"))
    gold = benchmark["treebank"]("zh_gsd-ud-dev.conllu")
    found = segment(["".join(words) for words in gold], language="zh")
    assert benchmark["word_f1"](gold, ([token.text for token in each] for each in found)) >= 0.80
