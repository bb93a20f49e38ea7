import re
from pathlib import Path

import pytest
import typer

from kgbuilder.cli import app
from ontology.sparql.saved import saved_queries

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def blocks(language):
    return [
        b for text in PAGES.values() for b in re.findall(f"```{language}\n(.*?)```", text, re.S)
    ]


def test_every_command_and_saved_query_is_documented():
    for name, command in typer.main.get_command(app).commands.items():
        assert f"| `{name}" in PAGES[ROOT / "docs/commands.md"]
        assert f"Example: metaphorkg {name}" in command.help
    assert [n for n in saved_queries() if f"`{n}`" not in PAGES[ROOT / "docs/sparql.md"]] == []


def test_every_term_in_the_docs_is_in_the_graph(example):
    terms = {term for text in PAGES.values() for term in re.findall(r"`(mkg:\w+)`", text)}
    assert [term for term in terms if not example.query(f"ASK {{ {term} a [] }}")] == []


def test_links_lead_to_files():
    for path, text in PAGES.items():
        targets = re.findall(r"\]\(([^)#:]+)[)#]", text)
        assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_queries_have_answers(example):
    assert blocks("sparql") and all(len(example.query(query)) for query in blocks("sparql"))


@pytest.mark.parametrize("code", blocks("python"))
def test_the_python_examples_run(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out
