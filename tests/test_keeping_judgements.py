"""Things that people do with their sheets, none of which may lose or change a judgement."""

import shutil

import openpyxl
import pytest
from helpers import POSTS, column, rows, write

from kgbuilder import MetaphorKGError, Project
from kgbuilder.sheets.rows import read_sheet
from ontology.stages import Scheme

SHEET = """word,sentence,verdict,stage
重擔,經濟重擔落在我身上,metaphorical,Continuation
出軌,火車在山區出軌,literal,
冷戰,每次吵架就冷戰,literal,
"""
VERDICTS = """SELECT ?coder ?word ?verdict {
    [] mkg:coder/mkg:name ?coder ; mkg:about/mkg:seed/mkg:form ?word ; mkg:verdict ?verdict }"""
STAGES = "SELECT ?s { [] a mkg:Judgement ; mkg:stage/mkg:name ?s }"


def test_two_coders_may_return_files_of_one_name(project, tmp_path):
    path = write(tmp_path / "filled.csv", SHEET)
    project.import_file(path, coder="Amy")
    project.import_file(write(path, SHEET.replace("literal", "doubtful")), coder="Ben")
    assert project.import_file(path, coder="ben").added == ['coder:ben rdfs:label "ben"']
    with pytest.raises(MetaphorKGError, match="--coder"):
        project.import_file(path)
    project.build(seeds=[write(tmp_path / name / "coding.csv", SHEET) for name in ("cat", "dan")])
    found = rows(project, VERDICTS)
    assert {coder for coder, *_ in found} == {"Amy", "ben", "coding", "dan coding"} and len(
        found
    ) == 12


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(path)
    return path


def test_worksheets_hidden_ones_and_a_legend(project, tmp_path):
    report = project.build(
        seeds=workbook(tmp_path / "a.xlsx", legend="階段,說明\n吸引,初識", hidden=SHEET)
    )
    assert len(rows(project, VERDICTS)) == 3 and "skipped 'legend'" in str(report)
    two = workbook(tmp_path / "b.xlsx", Amy=SHEET, Ben=SHEET.replace("Continuation", "Ending"))
    with pytest.raises(MetaphorKGError, match=r"sheet Ben, row 2: It judges the same use.*coder"):
        project.build(seeds=two)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SHEET.replace("verdict", "my opinion"), "Is 'my opinion' the verdict"),
        ("word,sentence,Metaphor?,stage\n重擔,經濟重擔,no,Ending\n", "Is 'Metaphor.' the verdict"),
        (
            "word,sentence,Stage (Amy),Stage (Ben)\n重擔,經濟重擔,Ending,Building\n",
            "several columns",
        ),
        ("word,sentence,start,verdict\n重擔,經濟重擔,1,yes\n", "does not have '重擔' at 1"),
        (SHEET.replace("literal", ""), "no longer has 2 of its 3 judgements"),
    ],
)
def test_a_doubtful_edit_is_refused(project, content, message):
    project.import_file(path := write(project.path / "a.csv", SHEET))
    with pytest.raises(MetaphorKGError, match=message):
        project.import_file(write(path, content))


def test_force_removes_judgements_and_says_so(project):
    project.build(seeds=(path := write(project.path / "a.csv", SHEET)))
    write(path, SHEET.replace("literal", ""))
    assert "Judgements removed: 2" in str(project.build(force=True))


def test_domains_alone_judge_nothing_and_start_picks_the_use(project):
    sheet = """word,sentence,start,source,stage,verdict
重擔,經濟重擔,,Pottery,N/A,
出軌,火車出軌那天老公也出軌了,9,,,yes
"""
    assert (
        "a.csv: New domains: Pottery."
        in project.import_file(write(project.path / "a.csv", sheet)).notes
    )
    assert column(project, "SELECT ?at { [] mkg:about/mkg:start ?at }") == {9}


def test_a_moved_study_carries_on_and_a_renamed_sheet_is_no_second_coder(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    Project(old / "p").build(write(old / "c.csv", POSTS), write(old / "a.csv", SHEET))
    shutil.move(old, new)
    with Project(new / "p") as project:
        project.build(seeds=write(new / "a.csv", SHEET.replace("Continuation", "Ending")))
        assert column(project, STAGES) == {"Ending"}
        renamed = (new / "a.csv").rename(new / "a2.csv")
        with pytest.raises(MetaphorKGError, match="--remove"):
            project.build(seeds=renamed)
        project.build(seeds=renamed, remove=new / "a.csv")
        assert {coder for coder, *_ in rows(project, VERDICTS)} == {"a2"}
        assert not project.build().notes


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("journey\nburden\nseed\nfire\n", ["journey", "burden", "seed", "fire"]),
        ("My list\nword\nfire\n", ["fire"]),
        ("Metaphor,Word\nLOVE IS FIRE,spark\n", ["spark"]),
    ],
)
def test_which_cells_are_the_seeds(tmp_path, content, words):
    sheet = read_sheet(write(tmp_path / "a.txt", content), Scheme.bundled("levinger"))
    assert [word for row in sheet.rows for word in row.words] == words


def test_sheets_are_read_again_under_a_new_scheme(tmp_path):
    with Project(tmp_path / "p") as project:
        project.build(
            write(tmp_path / "c.csv", POSTS), write(tmp_path / "a.csv", SHEET), stages="none"
        )
        project.build(stages="levinger")
        assert column(project, STAGES) == {"Continuation"}


def test_undoing_an_early_change_leaves_what_later_ones_said(project):
    for stage in ("Continuation", "Ending", "Building"):
        project.import_file(write(project.path / "a.csv", SHEET.replace("Continuation", stage)))
    project.undo(3)
    project.undo(1)
    assert column(project, STAGES) == {"Building"}
    assert "spark" not in column(project, "SELECT ?w { [] mkg:form ?w ; mkg:origin [] }")
    assert not (project.check()["level"] == "error").any()
    assert project.undo() == 4
    assert column(project, STAGES) == {"Continuation"}


def test_a_file_saved_under_a_new_name_carries_on_from_its_import(project, tmp_path):
    note = '<urn:a> <urn:note> "%s" .\n'
    project.export(first := tmp_path / "a.nt")
    exported = first.read_text(encoding="utf-8")
    project.import_file(write(first, exported + note % 1 + note % 2 + note % 3))
    project.import_file(write(tmp_path / "b.nt", exported + note % 1 + note % 2))
    project.import_file(write(tmp_path / "colleague.nt", exported + note % 4))
    assert column(project, "SELECT ?n { <urn:a> <urn:note> ?n }") == {"1", "2", "4"}


def test_ratings_keep_their_coders(project):
    lines = "".join(f"重擔,經濟重擔,{n},{who}\n" for n, who in zip("1115", "abcd", strict=True))
    project.import_file(write(project.path / "a.csv", f"word,sentence,rating,coder\n{lines}"))
    assert project.examples(label="rating")[0].y.tolist() == [2]


def test_an_imported_sheet_does_not_end_the_study_of_the_lexicon(tmp_path):
    project = Project(tmp_path / "p")
    before = project.build(write(tmp_path / "c.csv", POSTS)).seeds
    project.import_file(write(tmp_path / "a.txt", "房貸\n"))
    assert project.build().seeds == before + 1


def test_a_latin_seed_is_counted_in_chinese_posts(project):
    posts = write(
        project.path / "b.csv", "id,text\n1,他竟然被ghosting了\n1,我也遇過ghosting這種事\n"
    )
    assert not project.build(posts, write(project.path / "b.txt", "ghosting")).seeds_without_hits
    assert project.kwic("ghosting")["document"].is_unique
