import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from helpers import POSTS, SEEDS, asserted, column, files_of, rows, write

from kgbuilder import MetaphorKGError, Project
from kgbuilder.corpus import shards


def test_seeds_collocations_domains_and_occurrences_are_linked_to_stages(project):
    query = """SELECT ?count ?stage ?source ?marked {
        ?c a mkg:Collocation ; mkg:seed [ a mkg:LexicalMetaphor ; mkg:form "重擔" ] ;
           mkg:collocate "經濟" ; mkg:count ?count ; mkg:linkedStage/mkg:name ?stage ;
           mkg:seedSource [ a mkg:SourceDomain ; mkg:name ?source ] .
        ?use mkg:collocation ?c ; mkg:sentence ?s ; mkg:start ?a ; mkg:end ?b
        BIND (SUBSTR(?s, ?a + 1, ?b - ?a) AS ?marked) }"""
    assert rows(project, query) == {(1, "Continuation", "burden", "重擔")}
    gathered = column(project, "SELECT ?s { domain:JOURNEY mkg:linkedStage/mkg:name ?s }")
    assert gathered == {"Continuation → Deterioration", "Deterioration"}
    assert "amy123" not in str(files_of(project.path / "corpus"))


def test_a_new_seed_needs_no_original_file(project):
    (project.path / "posts.csv").unlink()
    report = project.build(seeds=write(project.path / "new.txt", "經濟壓力\n粉紅泡泡\n"))
    assert (report.seeds_without_hits, report.reading.missing) == (["粉紅泡泡"], 1)
    assert 'word:經濟壓力 mkg:count "1"' in asserted(project)


def test_building_in_steps_on_workers_equals_building_at_once(tmp_path, monkeypatch):
    header, *posts = POSTS.splitlines(keepends=True)
    first = write(tmp_path / "z.csv", header + "".join(posts[2:]))
    second = write(tmp_path / "a.csv", header + "".join(posts[:4]))
    seeds, more = write(tmp_path / "s.csv", SEEDS), write(tmp_path / "t.txt", "經濟壓力\n房貸")
    fresh, grown = Project(tmp_path / "1/p"), Project(tmp_path / "2/p")
    report = fresh.build([second, first], [seeds, more])
    assert report.reading.dropped["duplicate documents"] == 2
    monkeypatch.setattr(shards, "SIZE", 30)
    grown.build(first, seeds, workers=2)
    grown.build(second, workers=2)
    grown.build(seeds=more, workers=2)
    assert asserted(grown) == asserted(fresh)
    assert grown.kwic("重擔").equals(fresh.kwic("重擔"))


def test_a_changed_file_replaces_its_text_and_a_removed_one_goes(project):
    extra = write(project.path / "extra.txt", "又是一個重擔")
    project.build(extra)
    write(project.path / "posts.csv", "text\n只剩這個重擔了\n")
    project.build()
    assert list(project.kwic("重擔")["document"]) == ["extra.txt", "posts.csv#2"]
    project.build(remove=extra)
    project.build()
    assert len(project.kwic("重擔")) == 1
    assert len(list((project.path / "corpus").glob("text-*"))) == 1


def test_the_users_own_corpus_folder_in_the_project_is_left_alone(tmp_path):
    files = [
        write(tmp_path / f"corpus/text-{year}/a.txt", f"{year}年的冷戰") for year in (2020, 2021)
    ]
    project = Project(tmp_path)
    project.build(tmp_path / "corpus", write(tmp_path / "s.txt", "冷戰"))
    with pytest.raises(MetaphorKGError, match="would be read again"):
        project.build(remove=files[0])
    assert not project.build().reading.unknown and all(path.exists() for path in files)
    assert len(project.kwic("冷戰", where={"folder": "text-2021"})) == 1


def test_of_two_crawls_of_a_post_the_fuller_counts(project):
    def crawl(name, *comments):
        messages = [{"push_userid": f"u{n}xx", "push_content": c} for n, c in enumerate(comments)]
        post = {"article_id": "M.1", "content": "隊友不見了", "messages": messages}
        return write(project.path / name, json.dumps({"articles": [post]}))

    project.build([crawl("a.json", "推"), crawl("b.json", "推", "推", "換隊友")])
    assert list(project.kwic("隊友")["part"]) == ["body", "comment 3"]
    assert len(project.kwic("推", where={"part": "comment"})) == 2


def test_options_are_kept_for_the_next_build(project):
    words = write(project.path / "dict.txt", "經濟壓力 3 n")
    project.build(top=1, dictionary=words, stopwords=write(project.path / "stop.txt", "吵架"))
    words.unlink()
    project.build()
    assert column(project, "SELECT ?r { [] mkg:rank ?r }") == {1}
    assert len(project.kwic("經濟")) == 1
    assert "吵架" not in set(project.collocates("冷戰", top=0)["collocate"])


def test_seeds_stay_whole_in_text_that_came_segmented(project):
    tagged = "粉紅(VH)　泡泡(Na)　落在(VCL)　面試(VC)　用(VC)　的(DE)　桌上(Nc)\n"
    project.build(
        write(project.path / "c.txt", tagged), write(project.path / "s.txt", "粉紅泡泡\n試用")
    )
    assert set(project.collocates("粉紅泡泡", span=2)["collocate"]) == {"落在", "面試"}
    assert project.kwic("試用").empty


def test_an_unreadable_file_is_named_and_the_rest_go_on(tmp_path):
    for number, encoding in enumerate(["utf-8", "cp950", "gb18030"]):
        write(
            tmp_path / f"c/{number}.txt",
            f"這是第{number}次，我們又開始冷戰了，誰也不說話。",
            encoding,
        )
    write(tmp_path / "c/cut.json", '[{"text": "另一場冷戰"}, {"text": "cu')
    project = Project(tmp_path / "p")
    report = project.build(tmp_path / "c")
    assert ["cut.json" in warning for warning in report.warnings] == [True]
    assert len(project.kwic("冷戰")) == 3
    assert report.studies_lexicon and "word:冷戰 rdf:type mkg:SeedMetaphor" in asserted(project)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.txt", None, "no such file or folder"),
        ("empty.txt", " \n", "holds no text"),
        ("table.csv", "a,b\n1,2\n", "no text column"),
    ],
)
def test_a_corpus_without_text_is_an_error_that_leaves_nothing(tmp_path, name, content, message):
    if content:
        write(tmp_path / name, content)
    with pytest.raises(MetaphorKGError, match=message):
        Project(tmp_path / "new/p").build(tmp_path / name)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("step", ["Reading and", "Indexing", "Counting", "Saving"])
def test_an_interrupted_build_leaves_the_project_as_it_was(project, step):
    def interrupt(message):
        if message.startswith(step):
            raise KeyboardInterrupt

    more = (
        write(project.path / "more.txt", "粉紅泡泡破了"),
        write(project.path / "s.txt", "粉紅泡泡"),
    )
    before = files_of(project.path)
    with pytest.raises(KeyboardInterrupt):
        Project(project.path, interrupt).build(*more, top=1)
    assert files_of(project.path) == before


def test_a_killed_build_changes_nothing_and_the_next_one_works(project):
    more = (
        write(project.path / "more.txt", "粉紅泡泡破了"),
        write(project.path / "s.txt", "粉紅泡泡"),
    )
    script = """import os, sys, kgbuilder
project = kgbuilder.Project(sys.argv[1], lambda m: m.startswith("Saving") and os._exit(9))
project.build(*sys.argv[2:])"""
    before = asserted(project)
    assert subprocess.run([sys.executable, "-c", script, project.path, *more]).returncode == 9
    assert asserted(project) == before and project.kwic("粉紅泡泡").empty
    project.build(*more)
    assert len(project.kwic("粉紅泡泡")) == 1


def test_only_one_build_runs_at_a_time(project):
    def again(_):
        with pytest.raises(MetaphorKGError, match="Another build"):
            project.build()
        assert len(project.kwic("重擔")) == 3

    Project(project.path, again).build()


def test_undo_takes_a_sheet_back_and_it_stays_undone(project):
    before = asserted(project)
    project.build(seeds=write(project.path / "more.txt", "經濟壓力"))
    assert project.undo() == 2
    assert asserted(project) == before
    project.build()
    assert asserted(project) == before
    project.undo(3)
    assert 'word:經濟壓力 mkg:count "1"' in asserted(project)
    assert list(project.history()["reason"]) == [
        "Undo 3",
        "Undo 2",
        "Read more.txt",
        "Read seeds.csv",
    ]


def test_a_deleted_corpus_folder_is_read_again(project):
    before = asserted(project)
    shutil.rmtree(project.path / "corpus")
    shutil.rmtree(project.path / "cache")
    with pytest.raises(MetaphorKGError, match="missing or damaged"):
        project.kwic("重擔")
    project.build()
    assert asserted(project) == before


def test_a_newer_format_is_refused_untouched(project):
    with closing(sqlite3.connect(project.path / "graph.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    before = files_of(project.path)
    for action in (project.build, project.history, lambda: project.query("ASK {}")):
        with pytest.raises(MetaphorKGError, match="format 2"):
            action()
    assert files_of(project.path) == before
