"""`train`, `evaluate` and `predict`."""

import csv
import json
import random
import zipfile

import numpy as np
import pytest
from helpers import cli, column, write
from learning_data import IDEAS, table
from sklearn.metrics import precision_recall_fscore_support

from classifiers import saving
from classifiers.evaluation.folds import Folds
from classifiers.evaluation.scores import Scorer
from classifiers.examples import Task
from kgbuilder import MetaphorKGError, Project
from kgbuilder.learning.files import read_labelled


@pytest.fixture
def anywhere(tmp_path):
    return Project(tmp_path / "no project")


def test_a_comparison_has_a_baseline_intervals_an_ablation_and_a_record(tmp_path):
    path = write(tmp_path / "a.csv", table())
    done = cli(
        "evaluate",
        path,
        "--model",
        "maxent",
        "--model",
        "crf",
        "--seed",
        3,
        "-f",
        "json",
        cwd=tmp_path,
    )
    rows = {row["model"]: row for row in json.loads(done.stdout)}
    assert {
        "maxent",
        "crf",
        "lookup",
        "maxent without graph",
        "maxent without words",
    } <= rows.keys()
    best = rows["maxent"]
    assert (
        best["f1_low"] <= best["f1"] <= best["f1_high"] <= 1
        and best["recall_low"] <= best["recall"]
    )
    assert best["f1"] > 0.9 > rows["lookup"]["f1"] and best["p"] < 0.01
    assert (best["versus"], rows["crf"]["versus"], best["n_unseen"]) == ("lookup", "maxent", 0)
    assert (best["seed"], best["data"]) == (3, read_labelled(path).digest())
    assert best["settings"]["window"] == [2] * 5 and "grouped by document" in done.stderr


def test_folds_by_word_leave_every_word_unseen(anywhere, tmp_path):
    frame = anywhere.evaluate(write(tmp_path / "a.csv", table()), group_by="word", ablation=False)
    assert list(frame["n_unseen"]) == list(frame["n"]) and frame["f1_seen"].isna().all()


def test_a_document_or_a_copied_sentence_never_lies_on_both_sides(tmp_path):
    copied = "and this long sentence with a spark was posted twice"
    rows = [f"{n // 3},a spark number {n},spark,{n % 2}" for n in range(30)] + [
        f"{n},{copied},spark,1" for n in (0, 5)
    ]
    data = read_labelled(write(tmp_path / "a.csv", "\n".join(["document,text,word,label", *rows])))
    for seed in range(5):
        for fold in Folds(3, seed=seed).split(data.uses):
            train, test = ({data.uses[row].sentence.document for row in part} for part in fold)
            assert not train & test and ("0" in train) == ("5" in train)


def test_scores_equal_scikit_learns():
    draw = np.random.default_rng(0)
    for task, shape, average in ((Task.RECOGNITION, 80, "binary"), (Task.LABELS, (80, 4), "macro")):
        gold, predicted = draw.integers(0, 2, shape), draw.integers(0, 2, shape)
        scorer = Scorer(task, gold, np.arange(80) // 4, 0)
        ours = scorer.with_intervals(predicted)
        theirs = precision_recall_fscore_support(gold, predicted, average=average)[:3]
        assert [ours["precision"], ours["recall"], ours["f1"]] == pytest.approx(theirs)
        assert (
            scorer.paired(predicted, predicted) == (0, 1)
            and scorer.paired(gold, predicted)[1] < 0.01
        )
    gold, predicted = draw.normal(size=(2, 80))
    r = Scorer(Task.RATINGS, gold, np.arange(80), 0).with_intervals(predicted)["r"]
    assert r == pytest.approx(np.corrcoef(gold, predicted)[0, 1])


def test_shuffled_labels_score_at_chance(anywhere, data, tmp_path):
    with (data / "en/mohx/MOH-X_formatted_svo_cleaned.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    labels = random.Random(0).sample([row[-1] for row in rows], len(rows))
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [header, *([*row[:-1], y] for row, y in zip(rows, labels, strict=True))]
        )
    frame = anywhere.evaluate(
        tmp_path / "a.csv", "cascade,crf,geometry,svm-rest", ablation=False, folds=3
    )
    assert frame["accuracy"].between(0.43, 0.57).all()
    real = anywhere.evaluate(
        data / "en/mohx/MOH-X_formatted_svo_cleaned.csv", ablation=False, folds=3
    )
    assert real["accuracy"][0] > 0.65


def test_predictions_from_elsewhere_are_scored_on_the_same_folds(anywhere, tmp_path):
    path, details = write(tmp_path / "a.csv", table()), tmp_path / "details.csv"
    ours = anywhere.evaluate(path, "rules", ablation=False, details=details)
    text = details.read_text(encoding="utf-8-sig")
    assert {row["fold"] for row in csv.DictReader(text.splitlines())} == set("12345")
    theirs = write(tmp_path / "theirs.csv", text.replace(",rules,", ",prediction,"))
    frame = anywhere.evaluate(path, predictions=theirs).set_index("model")
    assert frame.loc["theirs.csv", "f1"] == ours["f1"][0]
    with pytest.raises(MetaphorKGError, match="lacks a usable prediction"):
        anywhere.evaluate(write(path, table(lambda v, n: int(n not in IDEAS))), predictions=theirs)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,word,label\na spark,spark,1\n", {}, "Too few examples: 1.*at least 10"),
        (table(lambda *_: "metaphorical"), {}, "only one class.*metaphorical and literal"),
        (
            'sentence,label_seq\na b c,"[0, 1]"\na,[1]\na b,[1]\n',
            {},
            r"row 2: It has 3 words and 2 labels(.|\n)*row 4",
        ),
        ("text,word,label\na spark,flame,1\n", {}, "row 2: Its word 'flame' is not in its text"),
        ("text,word\na spark,spark\n", {}, "no labels.*--label"),
        (table(lambda *_: "high", "rating"), {}, "row 2: Its rating is not a number"),
        (table(lambda v, _: v), {"model": "crf"}, "crf needs other labels.*svm-rest"),
        (table() + "a spark,spark,metaphorcal\n", {}, "verdicts, but not: 'metaphorcal'"),
        ("text,Love Metaphor,label\nThe party,art,1\n", {}, "'art' is not in its text"),
        (
            "word,partner,rating\nharvest,courage,５．５\nTotal,,5.5\n",
            {},
            "row 3: It lacks one word",
        ),
        (table(), {"model": "gpt"}, "no model 'gpt'"),
        (table(), {"features": "wrods"}, "no feature group 'wrods'"),
        (table(), {"group_by": "word", "folds": 6}, "6 folds need as many words; there are 5"),
    ],
)
def test_bad_input_says_what_is_needed(anywhere, tmp_path, content, options, message):
    with pytest.raises(MetaphorKGError, match=message):
        anywhere.evaluate(write(tmp_path / "a.csv", content), **options)


def test_a_test_set_is_never_trained_on(anywhere, tmp_path):
    path = write(tmp_path / "a.csv", table())
    with pytest.raises(MetaphorKGError, match="in the test set too"):
        anywhere.evaluate(path, test=path)
    part = write(tmp_path / "b.csv", "\n".join(table().split("\n")[:13]))
    assert "Left out 12 training" in anywhere.evaluate(path, "rules", test=part).attrs["method"]


def test_unjudged_words_are_never_negatives(tmp_path):
    rows = (
        "text,word,label\na spark,spark,Yes\nb spark,spark,NA\nc spark,spark,?\nd spark,spark,0\n"
    )
    assert read_labelled(write(tmp_path / "a.csv", rows)).y.tolist() == [1, 0]
    tokens = 'sentence,label_seq\na b c,"[1, None, 0]"\n'
    assert [use.word for use in read_labelled(write(tmp_path / "b.csv", tokens)).uses] == ["a", "c"]


def test_label_columns(tmp_path):
    def classes(column, cell):
        return read_labelled(
            write(tmp_path / "a.csv", f"text,{column}\na,{cell}\nb,WAR \n")
        ).classes

    assert classes("labels", "war/Game") == classes("label", "war；Game") == ("Game", "war")
    assert classes("label", "war/Game") == ("WAR", "war/Game")


@pytest.mark.parametrize(
    ("name", "task", "size", "positives"),
    [
        ("en/vua18/VUA_seq_formatted_val.csv", Task.RECOGNITION, 38_628, 0.116),
        ("zh/psucmc/PSUCMC_sequence_train.csv", Task.RECOGNITION, 21_207, 0.090),
        ("en/mohx/MOH-X_formatted_svo_cleaned.csv", Task.RECOGNITION, 647, 0.487),
        ("en/gutierrez/AN-phrase-annotations.csv", Task.RECOGNITION, 8_592, 0.535),
        ("en/pets/Euphemism_Corpus.csv", Task.RECOGNITION, 1_876, 0.700),
    ],
)
def test_the_public_sets_are_read_as_published(data, name, task, size, positives):
    read = read_labelled(data / name)
    assert (read.task, len(read)) == (task, size) and read.y.mean() == pytest.approx(
        positives, abs=0.002
    )


def test_judgements_of_people_come_before_a_models(project):
    header = "word,sentence,verdict,stage,coder,coder type\n"
    by_model = "重擔,一個重擔,literal,,m,model\n重擔,兩個重擔,yes,Ending,m,model\n"
    project.import_file(write(project.path / "m.csv", header + by_model))

    def read(**options):
        found = project.examples(**options)[0]
        return found.source, dict(
            zip((u.sentence.words[0] for u in found.uses), found.y.tolist(), strict=True)
        )

    assert read() == ("2 judgements by a model", {"一": 0, "兩": 1})
    by_people = "重擔,一個重擔,yes,Building,a,\n重擔,四個重擔,,,,\n"
    by_people += "重擔,三個重擔,yes,,a,\n重擔,三個重擔,no,,b,\n"
    project.import_file(write(project.path / "p.csv", header + by_people))
    assert read() == ("1 judgement by people", {"一": 1})
    assert read(with_models=True)[1] == {"一": 1, "兩": 1}
    assert read(label="stage", with_models=True)[1] == {"一": [1, 0], "兩": [0, 1]}


def test_the_example_can_be_evaluated_and_its_entries_hide_the_graph(example):
    frame = example.evaluate(model="svm-rest", label="stage", ablation=False, folds=2)
    assert "judgements by a model" in frame.attrs["method"] and frame["f1"].between(0.05, 1).all()
    with pytest.raises(MetaphorKGError, match="Entries take only"):
        example.evaluate(label="kind", features="graph")
    kinds = example.examples(label="kind")[0]
    assert {"idiom", "metonymy", "euphemism"} <= set(
        kinds.classes
    ) and "model-labelled" in kinds.source


def test_a_saved_model_is_usable_by_name_and_outlives_an_upgrade(project, tmp_path, monkeypatch):
    path = write(tmp_path / "a.csv", table())
    assert "60 examples" in cli("train", path, "--name", "mine", "-p", project.path).stdout
    new = write(
        tmp_path / "new.csv",
        "text,word,label\nHer love cracked,cracked,1\nHer cup cracked,cracked,0\n",
    )
    before = project.predict(new, "mine")
    assert list(before["text"]) == ["Her love cracked", "Her cup cracked"]
    assert list(before["prediction"]) == ["metaphorical", "literal"]
    assert project.evaluate(path, "mine", test=new)["f1"][0] == 1
    with pytest.raises(MetaphorKGError, match="was trained on 60 of these"):
        project.evaluate(path, "mine")
    with zipfile.ZipFile(project.path / "models/mine.zip") as file:
        inner = zipfile.ZipFile(file.open("estimator.skops"))
        assert {name.rpartition(".")[2] for name in inner.namelist()} <= {"json", "npy", "npz"}
    monkeypatch.setattr(saving, "_code_stamp", lambda: "a later release")
    monkeypatch.setattr(saving, "_restored", None)
    assert list(project.predict(new, "mine")["score"]) == pytest.approx(list(before["score"]))
    with pytest.raises(MetaphorKGError, match="This project has: mine"):
        project.predict(new, "other")
    with pytest.raises(MetaphorKGError, match="no model's name"):
        project.train(path, name="../outside")


@pytest.mark.parametrize(
    "content",
    [
        table(lambda v, n: 6.5 if n in IDEAS else 1.5, "metaphoricity"),
        table(
            lambda v, n: (
                "literal" if n not in IDEAS else "novel" if v == "shook" else "conventional"
            )
        ),
    ],
)
def test_collocations_carry_a_geometry_models_score(project, tmp_path, content):
    scored = "SELECT ?word { [] mkg:collocate ?word ; mkg:metaphoricity [] }"
    assert not column(project, scored)
    project.train(write(tmp_path / "a.csv", content), "geometry", vif=True)
    assert "college" in column(project, scored) and "經濟" not in column(project, scored)
    project.build(write(tmp_path / "more.txt", "The spark of genius."))
    assert "genius" in column(project, scored) and project.check().empty


def test_self_training_draws_on_the_corpus(project, tmp_path):
    corpus = write(
        tmp_path / "c.txt", "".join(f"Then the {n} wall cracked badly.\n" for n in range(9))
    )
    trained = project.train(write(tmp_path / "a.csv", table()), self_train=True, corpus=corpus)
    assert trained.unlabelled == 9


def test_new_words_hold_together_and_are_in_no_dictionary(project, tmp_path):
    lines = [f"{who}很{word}，{who}在結婚。" for who in "我你他她誰咱" for word in ("魯宅", "開心")]
    project.build(write(tmp_path / "c.txt", "\n".join(lines)))
    assert list(project.new_words()["word"]) == ["魯宅"]


def test_entries_with_one_lemma_share_a_fold(project):
    project.import_file(write(project.path / "s.csv", "word,source\nscar,health\nscarred,health\n"))
    uses = project.examples(entries=True, label="source")[0].uses
    documents = {use.word: use.sentence.document for use in uses}
    assert documents["scar"] == documents["scarred"] != documents["spark"]
