"""The `fast` detector, and what it puts into a project. Every sentence here is model-written."""

import json
import os
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from helpers import POSTS, SEEDS, cli, column, rows, write
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC

from kgbuilder import MetaphorKGError, Project, detect
from kgbuilder.detecting import glossaries
from kgbuilder.detecting.windows import windows


def found(text, by=detect, **options):
    return {metaphor["text"]: metaphor for metaphor in by(text, **options)[0]["metaphors"]}


@pytest.mark.parametrize(
    ("word", "literal", "figurative", "source"),
    [
        ("出軌", "火車出軌", "老公出軌", "JOURNEY"),
        ("collapsed", "the bridge collapsed", "our marriage collapsed", "BUILDING"),
    ],
)
def test_it_reads_the_context(word, literal, figurative, source):
    assert found(literal) == {}
    metaphor = found(figurative)[word]
    assert (
        metaphor["source_path"][0] == metaphor["source"] and metaphor["source_path"][-1] == source
    )
    assert (
        metaphor["stages"][0].endswith(("Deterioration", "Ending")) and 0.5 < metaphor["score"] <= 1
    )
    assert all(metaphor[name] for name in ("target", "basic", "meaning", "why"))


@pytest.mark.parametrize(
    "text",
    ["火車出軌造成十人受傷。她發現老公出軌了。", "The bridge collapsed. Our marriage collapsed."],
)
def test_a_sentence_is_not_coloured_by_the_one_beside_it(text):
    (metaphor,) = detect(text)[0]["metaphors"]
    assert metaphor["start"] == max(text.rfind("出軌"), text.rfind("collapsed"))


def test_there_is_no_stage_and_no_love_outside_a_relationship():
    metaphor = found("The economy collapsed after the banks stopped lending.")["collapsed"]
    assert metaphor["stages"] == [] and not glossaries.bundled().is_love(metaphor["target"])


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("We slowly drifted apart after the wedding.", "drifted apart"),
        ("I asked her out and she turned me down.", "turned me down"),
        ("On their first date he swept Mary off her feet.", "swept Mary off her feet"),
        ("Our marriage crumbled apart.", "crumbled apart"),
        ("分手以後兩個人還是藕斷絲連", "藕斷絲連"),
        ("結婚三年他就出了軌", "出了軌"),
    ],
)
def test_an_expression_is_one_span(text, span):
    assert [word for word in found(text) if word in span] == [span]


def test_it_finds_what_the_lexicon_lacks():
    metaphor = found("Her kindness irrigates my soul.")["irrigates"]
    assert metaphor["entry"] is None


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("她的笑容像陽光一樣溫暖", ("陽光", "她的笑容", "像…一樣", "溫暖")),
        ("His heart is as cold as a stone.", ("stone", "His heart", "as", "cold")),
        ("Our marriage is a battlefield.", ("battlefield", "Our marriage", "is", None)),
    ],
)
def test_a_comparison_has_its_parts(text, parts):
    metaphor = found(text)[parts[0]]
    assert (metaphor["tenor"], metaphor["marker"], metaphor["ground"]) == parts[1:]


def test_function_words_come_only_when_asked_for():
    text = "The change in policy led to a rise in prices ."
    assert "in" not in found(text) and "in" in found(text, all_words=True, pretokenized=True)


def test_the_answer_depends_on_neither_script_nor_company(example):
    lines = (example.path / "example/posts.csv").read_text(encoding="utf-8").splitlines()[:150]

    def answers(texts):
        return [
            [(m["start"], m["end"], m["source"], m["stages"]) for m in row["metaphors"]]
            for row in detect(texts)
        ]

    together = answers(lines)
    simplified = answers(list(map(OpenCC("t2s").convert, lines)))
    assert sum(map(len, together)) > 300
    assert sum(a != b for a, b in zip(together, simplified, strict=True)) <= 3
    assert [answers([line])[0] for line in lines[:20]] == together[:20]


PIECES = [
    "老公出軌了",
    "our marriage collapsed",
    "像",
    "😀",
    "👩‍👩‍👧",
    "𠮷",
    " ",
    "\t",
    "\u3000",
    "\0",
    "\ud83d",
    "。",
    "İ",
    "ﬁ",
    "<s>",
    "x" * 40,
    "\n",
    "\u0301",
]


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join), max_size=4
    ),
    st.booleans(),
)
def test_offsets_are_right_and_no_text_is_skipped(lines, pretokenized):
    results = detect(lines, pretokenized=pretokenized, threshold=0.05)
    assert [row["text"] for row in results] == lines
    assert all(
        row["text"][m["start"] : m["end"]] == m["text"] != ""
        for row in results
        for m in row["metaphors"]
    )
    cut = windows(lines, None if pretokenized else glossaries.protected(glossaries.bundled()))
    read = {
        (w.line, at) for w in cut for n in range(len(w.words)) for at in range(*w.span(n, n + 1))
    }
    assert {
        (n, at) for n, line in enumerate(lines) for at, c in enumerate(line) if c.isalnum()
    } <= read


@pytest.mark.parametrize(
    ("filler", "ending"),
    [
        ("今天天氣很好", "。老公出軌了"),
        ("we had tea ", ". Our marriage collapsed."),
        ("x", " 老公出軌了"),
    ],
)
def test_a_very_long_line_is_read_to_its_end(filler, ending):
    (row,) = detect(filler * (100_000 // len(filler)) + ending)
    assert (
        row["metaphors"][-1]["text"] in ("出軌", "collapsed")
        and row["metaphors"][-1]["start"] > 99_990
    )


def test_the_command_gives_a_row_for_every_line(tmp_path):
    lines = ["老公出軌", "", "=1+1 nothing here", "our marriage collapsed"]
    file = write(tmp_path / "a.txt", "\r\n".join(lines) + "\r\n", "cp950")
    printed = [json.loads(line) for line in cli("detect", file, "-f", "jsonl").stdout.splitlines()]
    assert printed == detect(lines) == detect("\r\n".join(lines))
    assert "\n'=1+1" in cli("detect", file, "-f", "csv").stdout
    document = docx.Document()
    document.add_paragraph(lines[0])
    document.save(tmp_path / "a.docx")
    assert "老公[出軌]\n  出軌 (0." in cli("detect", tmp_path / "a.docx").stdout
    for arguments, cause in (
        ([], "either a file"),
        (["--text", "a", "--model", "x"], "no detector"),
        ([file, "-p", tmp_path], "no project"),
        ([file, "--threshold", 2], "between 0 and 1"),
    ):
        assert cause in cli("detect", *arguments).stderr


def test_it_needs_no_pytorch_and_leaves_no_telemetry_behind(tmp_path):
    code = (
        "import sys, kgbuilder; kgbuilder.detect('a spark 火花'); print({'torch', 'sklearn'} & "
        "set(sys.modules))"
    )
    home = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))
    }
    assert (
        subprocess.check_output(
            [sys.executable, "-c", code], env=home | {"HOME": str(tmp_path)}, text=True
        )
        == "set()\n"
    )
    assert list(tmp_path.iterdir()) == []


def test_the_shipped_weights_stay_under_30_mb():
    folder = Path(__file__).parents[1] / "classifiers/models"
    assert sum(path.stat().st_size for path in folder.iterdir()) < 30e6


def test_a_project_lends_its_graph_and_its_scheme(tmp_path):
    with Project(tmp_path / "p") as project:
        seeds = write(tmp_path / "s.csv", "word,source,target\n出軌,my rails,marriage\n")
        project.build(write(tmp_path / "c.csv", POSTS), seeds, stages="knapp")
        metaphor = found("老公出軌", project.detect)["出軌"]
        assert (metaphor["source"], metaphor["target"]) == ("my rails", "MARRIAGE")
        assert metaphor["stages"] and set(metaphor["stages"]) <= set(
            project.view().scheme.names.values()
        )
        project.build(stages="none")
        assert found("老公出軌", project.detect)["出軌"]["stages"] == []


def test_a_projects_judgements_are_final_for_their_sentences_and_sway_others(project):
    other = "他出軌被我抓到"
    before = found(other, project.detect, threshold=0.001)["出軌"]["score"]
    project.judge(
        sentence="火車在山區出軌，所幸乘客平安。", word="出軌", coder="Mei", stages="Ending"
    )
    judged = found("新聞說，火车在山区出轨，所幸乘客平安。", project.detect)["出轨"]
    assert (judged["score"], judged["stages"], judged["why"]) == (
        1,
        ["Ending"],
        ["Judged metaphorical by Mei."],
    )
    project.undo()
    project.judge_all(
        [{"sentence": f"老公第{n}次出軌", "word": "出軌", "verdict": "l"} for n in range(8)],
        coder="Mei",
    )
    assert "出軌" not in found("老公第3次出軌", project.detect)
    assert found(other, project.detect, threshold=0.001)["出軌"]["score"] < before - 0.2


def test_a_trained_model_decides_on_the_words_that_it_knows(project):
    lines = [f"老公第{n}次出軌,出軌,0" for n in range(6)] + [
        f"火車第{n}次出軌,出軌,1" for n in range(6)
    ]
    project.train(
        write(project.path / "odd.csv", "\n".join(["text,word,label", *lines])),
        features="words",
        window=4,
        name="odd",
    )
    assert "出軌" in found("火車第9次出軌", project.detect, model="odd")
    assert set(found("老公第9次出軌，我們冷戰很久了", project.detect, model="odd")) & {
        "出軌",
        "冷戰",
    } == {"冷戰"}


def test_a_build_estimates_shares_and_keeps_metaphorical_examples(tmp_path):
    literal = [f"第{n}班火車在山區出軌，乘客都已經疏散。" for n in range(30)]
    figurative = [f"結婚第{n}年老公出軌，我們天天吵架。" for n in range(10)]
    with Project(tmp_path / "p") as project:
        corpus = write(tmp_path / "c.txt", "\n".join(literal + figurative))
        project.build(
            corpus,
            write(tmp_path / "s.csv", "word,source,stage\n出軌,train,Attraction\n"),
            split="line",
            keep_stopwords=True,
        )
        ((count, sampled, share),) = rows(
            project,
            "SELECT ?a ?b ?c { [] mkg:count ?a ; mkg:sampled ?b ; mkg:metaphoricalShare ?c }",
        )
        assert (count, sampled) == (40, 30) and 0.1 < share < 0.45
        assert set() < column(project, "SELECT ?s { [] mkg:sentence ?s }") <= set(figurative)
        stages = "SELECT ?name {{ {} mkg:suggestedStage/mkg:name ?name }}".format
        assert column(project, stages('[ mkg:collocate "老公" ]')) == {"Deterioration"}
        assert "Deterioration" in column(project, stages("domain:JOURNEY"))


def test_discovered_seeds_are_accepted_for_the_next_round(example, tmp_path):
    with Project(tmp_path / "p") as project:
        project.build(example.path / "example/posts.csv", write(tmp_path / "s.csv", SEEDS))
        proposed = project.discover(top=20)
        studied = {seed.word for seed in example.material().attested}
        assert len(studied & set(proposed["word"])) >= 10 and "出軌" not in set(proposed["word"])
        assert proposed["score"].is_monotonic_decreasing and all(
            "[" in own[0] for own in proposed["examples"]
        )
        best = proposed.iloc[0]
        with pytest.raises(MetaphorKGError, match="is a seed already"):
            project.discover(accept=[best["word"], "出軌"])
        assert not cli("discover", "--accept", best["word"], "-p", project.path).returncode
        project.build()
        assert {s.word: s.count for s in project.material().attested}[best["word"]] == best["count"]
        assert best["word"] not in set(project.discover()["word"])
