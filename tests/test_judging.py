"""Judging through the API and the command line, and changing domains."""

import json
import shutil

import pytest
from helpers import POSTS, asserted, cli, column, errors, rows, write
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuilder import MetaphorKGError, Project
from kgbuilder.view import View
from ontology.store.database import transaction
from ontology.terms import PROV

BURDEN = {"document": "posts.csv#1", "start": 4, "end": 6}
JUDGED = 'SELECT ?name { [] mkg:form "重擔" ; mkg:judgedStage/mkg:name ?name }'


def stated(project):
    return set(project.view().layers.stated)


def test_a_judgement_keeps_all_that_was_said(project):
    project.judge(
        **BURDEN,
        coder="Mei",
        verdict="metaphorical",
        collocate="經濟",
        collocate_is_metaphorical=False,
        source="burden",
        target=["marriage", "money"],
        stages=["Building -> Continuation", "Ending"],
        note="=1+1 <b>",
        fields={"Register": "plain"},
    )
    said = project.judgements().iloc[0]
    assert said.drop(["id", "sentence", "time"]).to_dict() == {
        "word": "重擔", "start": 4, "end": 6, "collocate": "經濟", "document": "posts.csv#1",
        "coder": "Mei", "coder_type": "person", "final": False, "verdict": "metaphorical",
        "collocate_is_metaphorical": False, "source": "BURDEN", "target": "MARRIAGE; MONEY",
        "stages": "Building->Continuation; Ending", "note": "=1+1 <b>",
        "fields": {"register": "plain"},
    }  # fmt: skip
    assert column(project, JUDGED) == {"Building → Continuation", "Ending"} and not errors(project)
    project.judge(said["id"], coder="mei", stages=[])
    again = project.judgements()
    assert (len(again), again["stages"][0], again["note"][0]) == (1, "", "=1+1 <b>")
    assert project.judge(said["id"], coder="Mei", verdict="m") is None
    project.judge(said["id"], coder="Mei", retract=True)
    assert project.judgements().empty


def test_any_characters_can_be_judged_and_are_found_again(project):
    project.judge(document="posts.csv#3", start=7, end=8, coder="A", verdict="metaphorical")
    project.judge(sentence="😀 she is my rock", word="rock", coder="A", verdict="metaphorical")
    project.build()
    query = """SELECT (SUBSTR(?text, ?a + 1, ?b - ?a) AS ?word) (COALESCE(?at, -1) AS ?offset) {
        [] mkg:about ?use . ?use mkg:sentence ?text ; mkg:start ?a ; mkg:end ?b
        OPTIONAL { ?use mkg:offset ?at } }"""
    assert rows(project, query) == {("扛", 7), ("rock", -1)} and not errors(project)


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ({"id": "occurrence:none", "verdict": "m"}, "no use or collocation"),
        (BURDEN | {"verdict": "maybe"}, "not a verdict"),
        (BURDEN | {"stages": "Falling"}, "not a stage"),
        (BURDEN | {"end": 999, "verdict": "m"}, "no span"),
        (BURDEN | {"document": "x", "verdict": "m"}, "no body of a document"),
        (BURDEN | {"collocate_is_metaphorical": True}, "names none"),
        (BURDEN | {"stage": "Ending"}, "has no 'stage'"),
        (BURDEN, "says nothing"),
        ({"word": "冷戰", "sentence": "冷戰又冷戰", "verdict": "m"}, "more than once"),
        ({"word": "火花", "collocate": "擦", "verdict": "m"}, "not a seed"),
    ],
)
def test_one_faulty_request_saves_none(project, said, cause):
    before = stated(project)
    with pytest.raises(MetaphorKGError, match=cause):
        project.judge_all([{"word": "出軌", "collocate": "火車", "verdict": "l"}, said], coder="A")
    assert stated(project) == before


def test_an_adjudication_overrules_the_coders_and_keeps_what_they_said(project):
    project.judge(**BURDEN, coder="A", stages="Building")
    project.judge(**BURDEN, coder="B", stages="Ending")
    assert column(project, JUDGED) == {"Building", "Ending"}
    project.judge(**BURDEN, coder="A", stages="Continuation", final=True)
    assert column(project, JUDGED) == {"Continuation"} and len(project.judgements()) == 3
    layers = project.agreement().set_index("layer")
    assert layers.loc["stages", ["n", "observed", "to_settle"]].tolist() == [1, 0, 0]
    project.judge(**BURDEN, coder="A", verdict="literal", stages=[], final=True)
    assert column(project, JUDGED) == set()


def test_a_metaphorical_collocate_becomes_a_seed(project):
    options = ("--word", "重擔", "--collocate", "扛起", "--collocate-metaphorical", "--coder", "A")
    assert "Saved as change" in cli("judge", *options, "-p", project.path).stdout
    assert "扛起" in cli("add-seeds", "--from-collocates", "-p", project.path).stdout
    assert project.add_seeds(from_collocates=True) == []
    project.build()
    assert column(project, 'SELECT ?n { [] mkg:form "扛起" ; mkg:count ?n }') == {1}
    listed = json.loads(cli("judgements", "-p", project.path, "-f", "json").stdout)
    assert [row["collocate_is_metaphorical"] for row in listed] == [True]


def test_judgements_survive_rebuilding_rereading_and_another_dictionary(project):
    drawn = project.sample(size=50)
    project.judge(drawn["id"], coder="A", verdict="metaphorical", stages="Ending")
    project.judge(word="重擔", collocate="房貸", coder="A", verdict="literal")
    before = project.judgements()
    moved = POSTS.replace("婚後經濟", "前言。婚後經濟").replace("\n1,", "\n9,")
    write(project.path / "posts.csv", moved)
    project.build(top=1, dictionary=write(project.path / "words.txt", "經濟重擔\n"))
    kept = [name for name in before if name != "document"]
    assert project.judgements()[kept].equals(before[kept]) and not errors(project)
    assert (
        len(column(project, "SELECT ?use { [] mkg:about ?use . ?use mkg:offset [] }"))
        >= len(drawn) - 1
    )


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 1), st.sampled_from("AB"), st.sampled_from(["Ending", "Building", None])
        ),
        min_size=2,
        max_size=6,
    ),
    st.randoms(),
)
def test_changes_can_be_undone_in_any_order(built, tmp_path_factory, steps, lots):
    """Whatever is undone, every judgement stays whole, and the view equals a fresh one."""
    project = Project(shutil.copytree(built, tmp_path_factory.mktemp("undo") / "p"))
    start = len(project.history())
    for at, coder, stage in steps:
        span = {"document": "posts.csv#2", "start": at, "end": 6}
        project.judge(**span, coder=coder, retract=not stage, stages=stage)
    changes = project.history()["change"].tolist()[:-start]
    for change in lots.sample(changes, len(changes)):
        project.undo(change)
        assert all(
            j.coder in "AB" and j.item.sentence and j.time for j in project.view().judgements
        )
        facts = project.view().facts
        assert all(
            len(facts.values(j.term, PROV.generatedAtTime)) == 1 and (j.verdict or j.stages)
            for j in project.view().judgements
        )
    assert project.judgements().empty
    with transaction(project.path / "graph.sqlite") as store:
        assert set(View.of(store).facts) == set(project.view().facts)


def test_undoing_one_coders_first_judgement_leaves_the_others(project):
    first = project.judge(**BURDEN, coder="A", verdict="literal")
    project.judge(**BURDEN, coder="B", stages="Ending")
    project.undo(first)
    assert project.judgements()[["coder", "word", "stages"]].to_numpy().tolist() == [
        ["B", "重擔", "Ending"]
    ]
    assert not errors(project)


def test_a_domain_is_renamed_moved_and_merged_with_nothing_lost(project):
    project.judge(**BURDEN, coder="A", verdict="metaphorical", source="chores")
    assert project.domains("chores", rename="housework")["domain"].tolist() == ["housework"]
    assert project.domains("chores", move_under="burden")["broader"].tolist() == ["BURDEN"]
    with pytest.raises(MetaphorKGError, match="beneath itself"):
        project.domains("burden", move_under="housework")
    with pytest.raises(MetaphorKGError, match="already names"):
        project.domains("housework", rename="war")
    before = asserted(project)
    merged = project.domains("burden", merge_into="housework")
    assert merged[["domain", "broader", "seeds", "judgements"]].to_numpy().tolist() == [
        ["housework", "", 1, 1]
    ]
    assert not column(project, "SELECT ?s { ?s ?p domain:BURDEN }") and not errors(project)
    assert project.detect("經濟重擔落在我身上")[0]["metaphors"][0]["source"] == "housework"
    project.undo()
    assert asserted(project) == before


def test_a_sheet_may_go_on_naming_a_domain_that_was_merged_away(project):
    project.domains("train", merge_into="war")
    sheet = project.path / "seeds.csv"
    write(sheet, sheet.read_text(encoding="utf-8") + "火車,train,love,\n")
    project.build()
    query = "SELECT ?w { [] a mkg:SeedMetaphor ; mkg:form ?w ; mkg:sourceDomain domain:WAR }"
    assert column(project, query) == {"冷戰", "出軌", "火車"} and not errors(project)
    assert "TRAIN" not in set(project.domains()["domain"])


def test_undoing_later_changes_in_any_order_gives_back_the_first(project):
    project.judge(**BURDEN, coder="A", verdict="metaphorical", source="food")
    before = project.judgements()
    project.domains("food", merge_into="plant")
    project.judge(**BURDEN, coder="A", verdict="literal", source=["plant", "game"], note="a")
    project.domains("plant", merge_into="animal")
    project.judge(**BURDEN, coder="A", verdict="doubtful")
    for change in (3, 4, 5, 6):
        project.undo(change)
    assert project.judgements().equals(before)
    project.undo(10)  # a redo
    assert project.judgements()["verdict"].tolist() == ["doubtful"]


def test_an_adjudicator_may_settle_a_domain_alone(project):
    for coder, source in (("A", "food"), ("B", "game")):
        project.judge(**BURDEN, coder=coder, verdict="metaphorical", source=source)
    assert project.material().uses[0].sources == ["(none)"]
    project.judge(**BURDEN, coder="C", source="game", final=True)
    assert project.material().uses[0].sources == ["GAME"]
