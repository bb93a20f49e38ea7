import openpyxl
import pytest
from helpers import SEEDS, asserted, column, files_of, rows, write

from kgbuilder import MetaphorKGError, Project
from kgbuilder.sheets.rows import read_sheet
from kgbuilder.sheets.stages import StageReader
from ontology.stages import Scheme
from ontology.terms import local_name

LEVINGER = Scheme.bundled("levinger")
ANNOTATIONS = """Love Metaphor,Collocation,Sentence,Annotation
重擔,落在,…經濟重擔落在我身上 他卻...,Continuation → Deterioration
,房貸,房貸的重擔是兩個人的事,"Building->Continuance
Ending"
冷戰,吵架,每次吵架就冷戰,
出軌,火車,火車在山區出軌,literal
出軌,婚後,這句話不在語料裡，說他婚後出了軌,Deterioration
"""
JUDGED = """SELECT ?collocate ?stage {
    ?c mkg:collocate ?collocate ; mkg:judgedStage/mkg:name ?stage }"""


def entries(path):
    sheet = read_sheet(path, LEVINGER)
    assert not sheet.problems
    return [(w, r.sources, list(map(local_name, r.stages))) for r in sheet.rows for w in r.words]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (
            "word,source,stage\n重擔,負荷,Building → Ending\n包袱,負荷,Building → Ending\n",
            "utf-8-sig",
        ),
        ("愛情隱喻表\r\n\r\n詞彙;來源域;階段\r\n　重擔、包袱　;負荷;建立->結束\r\n;;\r\n", "cp950"),
        ("SEED\tSource Domain (來源域)\tStages\n重擔，包袱\t負荷\tbuild-up=>END\n", "utf-16"),
        ("隐喻词,源域,阶段\n重擔　包袱,負荷,建立 → 结束\n", "gb18030"),
    ],
)
def test_a_seed_sheet_as_people_keep_it(tmp_path, content, encoding):
    said = ["負荷"], ["Building-Ending"]
    assert entries(write(tmp_path / "s.csv", content, encoding)) == [
        ("重擔", *said),
        ("包袱", *said),
    ]


def test_a_bare_list_keeps_its_first_word(tmp_path):
    path = write(
        tmp_path / "s.txt", "重擔\nstage\ndrift apart, spark\n投之以桃，報之以李\n", "utf-8-sig"
    )
    words = [word for word, *_ in entries(path)]
    assert words == ["重擔", "stage", "drift apart", "spark", "投之以桃，報之以李"]


def test_a_table_without_a_header_is_not_taken_for_a_list(tmp_path):
    sheet = read_sheet(write(tmp_path / "s.csv", "重擔,burden,marriage\n"), LEVINGER)
    assert "no header" in str(sheet.problems[0])


@pytest.mark.parametrize(
    ("cell", "links"),
    [
        ("Building a relationship → Continuance", ["Building-Continuation"]),
        ("Building、Continuation", ["Building", "Continuation"]),
        ("attraction->building->ending", ["Attraction-Building", "Building-Ending"]),
        ("Building →\nEnding; 4. Deterioration", ["Building-Ending", "Deterioration"]),
        ("-", []),
    ],
)
def test_stage_cells(cell, links):
    assert list(map(local_name, StageReader(LEVINGER).links(cell))) == links


def test_a_faulty_sheet_names_every_bad_row_and_changes_nothing(project):
    bad = write(
        project.path.parent / "bad.csv", "word,stage\n火花,Honeymoon\n隊友,Ending\n,Ending\n"
    )
    before = files_of(project.path)
    with pytest.raises(MetaphorKGError) as raised:
        project.build(seeds=bad)
    assert [problem.row for problem in raised.value.problems[1:]] == [2, 4]
    assert "bad.csv, row 2: 'Honeymoon' is not a stage" in str(raised.value)
    assert "Attraction, Building, Continuation, Deterioration, Ending" in str(raised.value)
    assert files_of(project.path) == before


def test_unknown_domains_are_created_and_statements_remember_their_rows(project):
    project.build(
        seeds=write(project.path / "more.csv", "word,source,2nd idea\n\n房貸,Pottery,=1+1\n")
    )
    assert {
        f"word:房貸 mkg:sourceDomain <{project.names.base}domain/POTTERY>",
        'word:房貸 mkg:origin "more.csv, row 3"',
        'word:房貸 column:_2nd_idea "=1+1"',
    } <= asserted(project)
    assert set(project.history(2)[["file", "row"]].itertuples(index=False)) == {("more.csv", 3)}


def test_a_changed_sheet_is_merged_against_its_last_import(project):
    changed = SEEDS.replace("marriage,Continuation", "marriage,Building")
    write(project.path / "seeds.csv", changed.replace("冷戰,war,marriage,Deterioration\n", ""))
    (outcome,) = project.build().sheets
    assert outcome.added == ["word:重擔 mkg:stage stage:Building"]
    assert "word:重擔 mkg:stage stage:Continuation" in outcome.removed
    assert not [
        line for line in asserted(project) if line.startswith(("word:冷戰", "collocation:冷戰"))
    ]
    assert project.build(seeds=project.path / "seeds.csv").sheets[0].change is None


def test_an_annotation_sheet(project):
    project.build(seeds=write(project.path / "coder A.csv", ANNOTATIONS))
    assert rows(project, JUDGED) == {
        ("落在", "Continuation → Deterioration"),
        ("房貸", "Building → Continuation"),
        ("房貸", "Ending"),
        ("婚後", "Deterioration"),
    }
    verdicts = "SELECT ?c ?v { [] mkg:collocation/mkg:collocate ?c ; mkg:verdict ?v }"
    assert dict(rows(project, verdicts)).keys() == {"落在", "房貸", "火車", "婚後"}
    assert ("火車", "literal") in rows(project, verdicts)
    assert rows(project, "SELECT ?n { collocation:重擔-落在 mkg:count ?n }") == {(1,)}
    suggested = "SELECT ?s { collocation:冷戰-吵架 mkg:suggestedStage/mkg:name ?s }"
    assert column(project, suggested) == {"Deterioration"}
    assert "Ending" in column(project, "SELECT ?s { domain:BURDEN mkg:judgedStage/mkg:name ?s }")
    places = """SELECT ?d ?at { ?o mkg:hasJudgement [] ; mkg:seed word:重擔 ;
        mkg:document ?d ; mkg:offset ?at }"""
    assert rows(project, places) == {("posts.csv#1", 4), ("posts.csv#1", 18)}
    assert project.query('ASK { [] mkg:sentence ?s FILTER CONTAINS(?s, "不在語料裡") }')


def test_merged_cells_and_a_title_above_the_header(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["My annotations"])
    sheet.append(["Love Metaphor", "Collocation", "Sentence", "Annotation"])
    sheet.append(["重擔", "經濟", "經濟重擔", "Building"])
    sheet.append([None, "扛", "扛重擔", None])
    for cells in ("A1:D1", "A3:A4", "D3:D4"):
        sheet.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert entries(tmp_path / "a.xlsx") == [("重擔", [], ["Building"])] * 2


def test_judgements_outlive_their_seeds_row_and_the_corpus(project):
    project.build(seeds=write(project.path / "coder A.csv", ANNOTATIONS))
    before = rows(project, JUDGED)
    write(project.path / "seeds.csv", "word\nspark\n")
    write(project.path / "posts.csv", "text\n完全不同的語料\n")
    project.build()
    assert rows(project, JUDGED) == before
    assert "error" not in set(project.check()["level"])


def test_a_models_judgements_only_suggest(project):
    sheet = "word,collocate,sentence,stage,coder,coder type\n重擔,經濟,經濟重擔,Ending,m,model\n"
    project.import_file(write(project.path / "m.csv", sheet))
    assert not rows(project, JUDGED)
    assert project.query("ASK { collocation:重擔-經濟 mkg:suggestedStage stage:Ending }")


def test_contradicting_rows_are_refused(project):
    sheet = "word,sentence,verdict\n重擔,經濟重擔,literal\n重擔,經濟重擔,metaphorical\n"
    with pytest.raises(MetaphorKGError, match="row 3: It contradicts row 2"):
        project.build(seeds=write(project.path / "a.csv", sheet))


@pytest.mark.parametrize(
    ("scheme", "stage", "names"),
    [
        ("knapp", "Stagnating", 10),
        ("own.csv", "治療", 3),
        ("none", "anything", 0),
    ],
)
def test_other_stage_schemes(tmp_path, monkeypatch, scheme, stage, names):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "own.csv", "stage,chinese\nDiagnosis,診斷\nTreatment,治療\nRecovery,\n")
    seeds = write(tmp_path / "s.csv", f"word,source,target,stage\nbattle,war,illness,{stage}\n")
    with Project("p") as project:
        project.build(
            write(tmp_path / "a.txt", "Her long battle with cancer."), seeds, stages=scheme
        )
        (tmp_path / "own.csv").unlink()
        project.build()
        assert len(column(project, "SELECT ?s { ?s a mkg:Stage }")) == names
        linked = column(
            project, 'SELECT ?s { [] mkg:collocate "cancer" ; mkg:atStage/mkg:name ?s }'
        )
        assert linked == {"knapp": {"Stagnating"}, "own.csv": {"Treatment"}, "none": set()}[scheme]
        assert project.check().empty


def test_a_scheme_that_would_orphan_stated_stages_is_refused(project):
    with pytest.raises(MetaphorKGError, match=r"lacks stages.*Attraction"):
        project.build(stages="none")
    with pytest.raises(MetaphorKGError, match="'Continuation' is not a stage"):
        project.build(stages="knapp")
