"""A project that an earlier release stored opens whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from helpers import column, errors, write

from kgbuilder import Project


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "stored/format-1.tar.xz", tmp_path, filter="data")
    with Project(tmp_path / "love") as project:
        yield project


def record(project):
    with closing(sqlite3.connect(project.path / "graph.sqlite")) as database:
        return [
            database.execute(f"SELECT * FROM {table}").fetchall() for table in ("stated", "edits")
        ]


def test_format_1_is_read_and_built_again_with_nothing_changed(stored):
    before = record(stored)
    for _ in range(2):
        said = stored.judgements("Mei")
        assert (
            len(said) == 12
            and set(said["note"]) == {"", "=note"}
            and said["fields"][0] == {"register": "plain"}
        )
        assert stored.kwic("重擔").attrs["hits"] == 3 and len(stored.history()) == 3
        assert column(
            stored, "SELECT ?o { <urn:my:Heavy> rdfs:subClassOf/owl:hasValue/mkg:name ?o }"
        ) == {"burden"}
        stored.build()
    assert record(stored) == before and len(before[0]) == 190
    rows = write(stored.path / "new.csv", "text,word\n第9班列車出軌,出軌\n")
    assert stored.predict(rows, "naive-bayes")["prediction"].tolist() == ["literal"]


def test_format_1_takes_what_is_new_without_a_build(stored, tmp_path):
    stored.judge(stored.sample()["id"], coder="Lin", verdict="literal", final=True)
    stored.export(tmp_path / "a.ttl")
    assert "mkg:final a owl:" in (tmp_path / "a.ttl").read_text(encoding="utf-8") and not errors(
        stored
    )
