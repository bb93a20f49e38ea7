"""Random samples, the queue, and coders' sheets."""

import csv
import shutil
from collections import Counter

import numpy as np
import openpyxl
import pytest
from helpers import cli, errors, fill, write

from kgbuilder import MetaphorKGError, Project


@pytest.fixture
def study(example, tmp_path):
    with Project(shutil.copytree(example.path, tmp_path / "study")) as copy:
        yield copy


def said(project, coder="B"):
    return dict(project.judgements(coder)[["id", "verdict"]].to_numpy().tolist())


def test_a_sample_is_seeded_even_and_blind_to_what_has_been_judged(study):
    first = study.sample(size=138)
    assert set(Counter(first["word"]).values()) == {2}
    study.judge(first["id"][:50], coder="A", verdict="literal")
    changes = len(study.history())
    assert study.sample(size=138).equals(first) and len(study.history()) == changes
    assert len(set(study.sample(size=138, seed=1)["id"]) & set(first["id"])) < 70
    assert all(row.sentence[row.start : row.end] for row in first.itertuples())
    with (study.path / "example/posts.csv").open(encoding="utf-8") as file:
        boards = {f"posts.csv#{row['id']}": row["board"] for row in csv.DictReader(file)}
    drawn = Counter(map(boards.get, study.sample(size=60, by="board")["document"]))
    assert max(drawn.values()) - min(drawn.values()) <= 1 and set(drawn) == set(boards.values())


def test_rates_weigh_the_strata_and_leave_out_the_queue(tmp_path):
    posts = [f"第{n}次吵架，我們又冷戰了。" for n in range(180)] + [
        f"第{n}號火車出軌了。" for n in range(20)
    ]
    with Project(tmp_path / "p") as project:
        project.build(
            write(tmp_path / "c.txt", "\n".join(posts)),
            write(tmp_path / "s.txt", "冷戰\n出軌"),
            split="line",
        )
        drawn = project.sample(size=20)
        for word, verdict in (("冷戰", "metaphorical"), ("出軌", "literal")):
            project.judge(drawn["id"][drawn["word"] == word], coder="A", verdict=verdict)
        project.judge(project.sample(method="queue", size=30)["id"], coder="A", verdict="literal")
        more = project.sample(size=15, words="出軌", seed=1)
        project.judge(more["id"], coder="A", verdict="literal")
        verdicts, weights = zip(*((s.verdict, w) for s, w in project.material().drawn), strict=True)
    assert len(verdicts) == len({*drawn["id"], *more["id"]})
    assert np.average(np.array(verdicts) == "metaphorical", weights=weights) == pytest.approx(0.9)


def test_the_queue_learns_and_never_repeats(study):
    words, seen = ["重擔", "出軌"], list(study.sample(size=6, words=["重擔", "出軌"])["id"])
    for _ in range(3):
        batch = study.sample(method="queue", size=10, words=words)
        seen += list(batch["id"])
        verdicts = ("literal" if word == "重擔" else "metaphorical" for word in batch["word"])
        study.judge_all(
            [{"id": i, "verdict": v} for i, v in zip(batch["id"], verdicts, strict=True)], coder="A"
        )
    rest = study.sample(method="queue", size=100, words=words)
    seen += list(rest["id"])
    assert len(set(seen)) == len(seen) == 55
    with pytest.raises(MetaphorKGError, match="already"):
        study.sample(method="queue", words=words)


def test_the_queues_scores_follow_the_judgements(study):
    def score():
        return np.mean([o.suggestion["score"] for o in study.offers(size=100, words="重擔")])

    before = score()
    drawn = study.sample(size=30, words=["重擔", "出軌"])
    study.judge(drawn["id"][drawn["word"] == "重擔"], coder="A", verdict="literal")
    study.judge(drawn["id"][drawn["word"] == "出軌"], coder="A", verdict="metaphorical")
    assert score() < before - 0.15


def test_a_sheet_is_blind_and_highlights_the_word(study, tmp_path):
    assert cli("sample", tmp_path / "a.xlsx", "--size", 30, "-p", study.path).returncode == 0
    page = openpyxl.load_workbook(tmp_path / "a.xlsx", rich_text=True)["Judgements"]
    header, *cells = page.values
    assert not [name for name in header if "suggest" in name]
    assert not any(
        row[header.index(name)] for row in cells for name in ("verdict", "source", "stage")
    )
    for row, use in zip(cells, study.sample(size=30).itertuples(), strict=True):
        assert [
            piece.text for piece in row[2] if getattr(piece, "font", None) and piece.font.b
        ] == [use.sentence[use.start : use.end]]
    assert len(page.data_validations.dataValidation) == 5
    with pytest.raises(MetaphorKGError, match="exists"):
        study.sample(tmp_path / "a.xlsx")


def test_a_sheet_comes_back_sorted_filtered_and_half_filled(project, tmp_path):
    ids = list(project.sample(sheet := tmp_path / "a.xlsx")["id"])
    half = fill(
        sheet,
        lambda row: {"verdict": "Literal ", "note": "=SUM(A1)"} if row["no."] % 2 else {},
        tmp_path / "b.xlsx",
        lambda rows: sorted(rows, key=lambda row: row["sentence"]),
    )
    assert project.import_file(half, coder="B").change
    assert said(project) == dict.fromkeys(ids[::2], "literal")
    assert set(project.judgements()["note"]) == {"=SUM(A1)"}
    project.judge(ids[0], coder="B", verdict="doubtful")
    assert not project.import_file(shutil.copy(half, tmp_path / "c.xlsx"), coder="b").change
    rest = fill(
        sheet, lambda _: {"stage": "Building → Ending、Attraction"}, half, lambda rows: rows[1:2]
    )
    project.import_file(rest, coder="B")
    assert said(project) == dict.fromkeys(ids[::2], "literal") | {
        ids[0]: "doubtful",
        ids[1]: "metaphorical",
    }
    project.undo()
    assert ids[1] not in said(project) and project.import_file(rest, coder="B").change
    assert not errors(project)


def test_a_sheet_saved_as_csv_by_excel_is_the_same(project, tmp_path):
    project.sample(sheet := tmp_path / "a.xlsx")
    project.import_file(fill(sheet, lambda _: {"verdict": "literal"}), coder="A")
    with (tmp_path / "a.csv").open("w", encoding="cp950", newline="") as file:
        cells = openpyxl.load_workbook(sheet)["Judgements"].values
        csv.writer(file, delimiter=";").writerows([["My sheet"], [], *cells])
    project.import_file(tmp_path / "a.csv", coder="B")
    assert said(project, "A") == said(project, "B") != {}


def test_a_suggestion_counts_only_when_the_coder_agrees(project, tmp_path):
    drawn = project.sample(sheet := tmp_path / "q.xlsx", method="queue", size=4)
    assert not project.import_file(sheet, coder="B").change
    project.import_file(
        fill(sheet, lambda row: {"verdict": "agree"} if row["no."] < 3 else {}), coder="B"
    )
    assert said(project) == dict(drawn[["id", "suggested_verdict"]][:2].to_numpy().tolist())


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"verdict": "perhaps"}, "row 2: 'perhaps' is not a verdict"),
        ({"verdict": "agree"}, "no suggestion"),
        ({"verdict": "literal", "sentence": "另一句話"}, "sort that left some columns out"),
        ({"verdict": "literal", "item id": None}, "has no `item id`"),
        ({"verdict": "literal", "item id": "occurrence:x"}, "the project that it came from"),
    ],
)
def test_a_faulty_sheet_changes_nothing(project, tmp_path, answer, cause):
    project.sample(sheet := tmp_path / "a.xlsx")
    fill(sheet, lambda row: answer if row["no."] == 1 else {"verdict": "literal"})
    with pytest.raises(MetaphorKGError, match=cause):
        project.import_file(sheet, coder="B")
    with pytest.raises(MetaphorKGError, match="who filled it in"):
        project.import_file(sheet)
    with pytest.raises(MetaphorKGError, match="that `sample` wrote"):
        project.build(seeds=sheet)
    assert project.judgements().empty


def test_an_older_sheets_cut_sentence_is_the_same_item(project, tmp_path):
    older = (
        "word,sentence,verdict\n重擔,…經濟重擔落在我…,metaphorical\n重擔,…沒有這句重擔的…,literal\n"
    )
    project.build(seeds=write(tmp_path / "A.csv", older))
    project.judge(project.sample(words="重擔")["id"], coder="B", verdict="literal")
    assert project.agreement()["n"][0] == 1 and len(project.judgements("A")) == 2


def test_a_later_sheet_erases_nothing_and_an_undone_one_can_come_back(project, tmp_path):
    (first,) = project.sample(small := tmp_path / "a.xlsx", size=1)["id"]
    project.sample(large := tmp_path / "b.xlsx", size=4)
    fill(small, lambda _: {"verdict": "metaphorical", "source": "food", "note": "kept"})
    fill(large, lambda _: {"verdict": "metaphorical"})

    def kept():
        return project.judgements().set_index("id").loc[first, ["source", "note"]].tolist()

    change = project.import_file(small, coder="B").change
    project.import_file(large, coder="B")
    assert kept() == ["FOOD", "kept"]
    project.undo(change)
    project.import_file(small, coder="B")
    assert kept() == ["FOOD", "kept"]
    project.judge(first, coder="B", source="magic")
    project.domains("food", merge_into="plant")
    project.domains("magic", rename="magic/spells")
    project.import_file(fill(small, lambda _: {"note": "-"}), coder="B")
    assert kept() == ["magic/spells", ""]
    assert not project.judge(first, coder="B", source="magic/spells")


def test_added_columns_are_the_coders_own_and_judge_nothing(project, tmp_path):
    project.sample(sheet := tmp_path / "a.xlsx", size=4)
    book = openpyxl.load_workbook(fill(sheet, lambda row: {"verdict": "l" * (row["no."] == 1)}))
    for name in ("comment", "context", "document"):
        at = book.active.max_column + 1
        for row, value in enumerate([name, *"1111"], 1):
            book.active.cell(row, at, value)
    book.save(sheet)
    assert "1 of 4 rows" in project.import_file(sheet, coder="B").notes[0]
    assert project.judgements()["fields"][0] == dict.fromkeys(
        ("comment", "context", "document"), "1"
    )
    assert len(project.view().judged_by("B")) == len(project.material().by_people) == 1
