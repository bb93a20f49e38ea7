import csv
import io
import json
import os
import subprocess

import pytest
from helpers import COMMAND, POSTS, SEEDS, cli, write


def test_build_prints_what_was_read_and_dropped(tmp_path):
    write(tmp_path / "語料/a.csv", POSTS + POSTS.splitlines()[1])
    write(tmp_path / "語料/b.json", "{")
    write(tmp_path / "s.csv", SEEDS + "粉紅泡泡,,,\n")
    done = cli("build", "love", "--corpus", "語料", "--seeds", "s.csv", cwd=tmp_path)
    assert done.returncode == 0
    for said in ("4 Chinese documents", "2 English", "1  duplicate documents", "1 seed: 粉紅泡泡"):
        assert said in done.stdout
    assert "b.json: It is not valid JSON" in done.stderr
    assert "重擔" in cli("kwic", "重担", cwd=tmp_path / "love").stdout


def test_every_format_gives_the_same_rows(built):
    def output(style):
        return cli("-p", built, "collocates", "冷戰", "--format", style)

    rows = json.loads(output("json").stdout)
    assert (
        list(rows[0])
        == "collocate count documents log_dice pmi t_score log_likelihood delta_p".split()
    )
    assert [json.loads(line) for line in output("jsonl").stdout.splitlines()] == rows
    as_text = [{name: str(value) for name, value in row.items()} for row in rows]
    assert list(csv.DictReader(io.StringIO(output("csv").stdout))) == as_text
    table = output("table")
    assert rows[0]["collocate"] in table.stdout and "R1·f2/N" in table.stderr


def test_csv_in_a_file_suits_excel_whatever_the_consoles_encoding(built, tmp_path):
    query = 'SELECT ?a ?b ?c { BIND ("=1+1" AS ?a) BIND (-2 AS ?b) BIND ("重擔" AS ?c) }'
    with (tmp_path / "a.csv").open("wb") as file:
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        subprocess.run(
            [COMMAND, "query", query, "-p", built, "-f", "csv"], stdout=file, env=environment
        )
    assert (tmp_path / "a.csv").read_bytes() == "a,b,c\r\n'=1+1,-2,重擔\r\n".encode("utf-8-sig")


def test_query_json_is_the_w3c_format(built, tmp_path):
    path = write(tmp_path / "q.rq", 'SELECT ?s { ?s mkg:form "重擔" }\r\n', "utf-16")
    results = json.loads(cli("query", "--file", path, "-p", built, "--format", "json").stdout)
    assert (
        results["head"]["vars"] == ["s"] and results["results"]["bindings"][0]["s"]["type"] == "uri"
    )
    assert json.loads(cli("query", "ASK {}", "-p", built, "-f", "json").stdout)["boolean"] is True
    assert "stage:Ending" in cli("query", "DESCRIBE stage:Ending", "-p", built).stdout
    assert "domain-by-stage" in cli("query").stdout


def test_segment_gives_one_row_for_each_line(tmp_path):
    lines = ["😀經濟重擔落在我身上", "", "We drifted apart."]
    path = write(tmp_path / "a.txt", "\r\n".join(lines), "utf-8-sig")
    rows = json.loads(cli("segment", path, "--format", "json").stdout)
    assert [row["text"] for row in rows] == lines
    assert {"text": "重擔", "start": 3, "end": 5}.items() <= rows[0]["tokens"][2].items()
    assert rows[2]["tokens"][1]["pos"] == "VERB"


def test_export_import_check_history_and_undo(project, tmp_path):
    def run(*arguments):
        return cli(*arguments, "-p", project.path)

    run("export", path := tmp_path / "a.ttl")
    assert run("import", path).stdout == "No change.\n"
    write(path, path.read_text(encoding="utf-8") + "word:重擔 a mkg:Stage .")
    assert run("import", path).stdout.startswith("+ word:重擔 rdf:type mkg:Stage\nChange 2")
    assert run("check").returncode == 1
    assert "Import a.ttl" in run("history").stdout
    assert run("undo").stdout == "Reversed change 2.\n"
    assert run("check").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kwic", "重擔", "-p", "elsewhere"], "There is no project here"),
        (["kwic", "…"], "Give a word"),
        (["kwic", "重擔", "--where", "board"], "board=marriage"),
        (["collocates", "重擔", "--span", "0"], "--span must be"),
        (["query", "SELECT"], "syntax error at line 1"),
        (["query", "--saved", "x"], "Try: across-languages"),
        (["export", "a.pdf"], "End it in .owl"),
        (["export", "no/folder/a.owl"], "folder does not exist"),
        (["import", "absent.owl"], "absent.owl: There is no such file"),
        (["import", "project.toml"], "cannot be read"),
        (["build", ".", "--stages", "plato"], "levinger, knapp, none"),
        (["build", "posts.csv", "--corpus", "posts.csv"], "posts.csv"),
        (["segment", "graph.sqlite"], "not text"),
        (["undo", "99"], "no such change"),
    ],
)
def test_an_error_is_a_few_lines_without_a_traceback(built, arguments, message):
    done = cli(*arguments, cwd=built)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr and "Traceback" not in done.stderr
