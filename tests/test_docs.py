import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer
from helpers import COMMAND, POSTS, SEEDS, fill, stand_in, write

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


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder in which the tutorial has been followed, with the files that other pages name."""
    folder = tmp_path_factory.mktemp("docs")
    write(folder / "posts/a.csv", POSTS)
    write(folder / "seeds.csv", SEEDS)
    write(folder / "new.csv", "text,word\n他出軌了,出軌\n")
    run_commands(PAGES[ROOT / "docs/tutorial.md"], folder)
    return folder


def run_commands(page, folder):
    """Blocks marked `console` start servers, install or download, and are not run."""
    for line in "".join(re.findall("```sh\n(.*?)```", page, re.S)).splitlines():
        if coder := re.match(r"metaphorkg import ([AB]).xlsx", line):
            fill(
                folder / "blank.xlsx",
                stand_in(coder[1], ["Building", "Ending"]),
                folder / f"{coder[1]}.xlsx",
            )
        elif "import settle.xlsx" in line:
            fill(folder / "settle.xlsx", lambda row: {"final verdict": row["said by A"]})
        done = subprocess.run(
            line.replace("metaphorkg", shlex.quote(COMMAND), 1),
            shell=True,
            cwd=folder,
            capture_output=True,
            text=True,
        )
        assert not done.returncode, (line, done.stderr)


@pytest.mark.release
@pytest.mark.parametrize(
    "path",
    [p for p, text in PAGES.items() if re.search("```(sh|python)", text) and p.stem != "tutorial"],
    ids=lambda path: path.stem,
)
def test_a_pages_commands_and_python_run(desk, path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder := shutil.copytree(desk, tmp_path / "desk"))
    (folder / "love.owl").unlink()
    run_commands(PAGES[path], folder)
    for code in re.findall("```python\n(.*?)```", PAGES[path], re.S):
        exec(code, {})
        assert capsys.readouterr().out
