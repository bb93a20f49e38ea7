"""The whole study from the command line, and its report."""

import json
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import NOTE, cli, errors, files_of, fill, require, stand_in, write
from PIL import Image

from kgbuilder import MetaphorKGError, Project
from kgbuilder.reporting import collocates, figures, statistics
from kgbuilder.reporting.parts import Chart, Table


def walk(folder, stages, *inputs):
    shown = []

    def run(*arguments):
        done = cli(*arguments, "-p", "study", cwd=folder)
        assert not done.returncode and "Warning" not in done.stderr, done.stderr
        shown.append(done.stdout + done.stderr)
        return done.stdout

    run("build", *inputs)
    run("sample", "blank.xlsx", "--size", 90)
    for name in "AB":
        run(
            "import",
            fill(folder / "blank.xlsx", stand_in(name, stages), folder / f"{name}.xlsx"),
            "--coder",
            name,
        )
    verdicts = json.loads(run("agreement", "--sheet", "settle.xlsx", "-f", "json"))[0]
    assert verdicts["n"] == 90 and 0.5 < verdicts["kappa"] < 1 and verdicts["to_settle"] > 3
    fill(folder / "settle.xlsx", lambda row: {"final verdict": row["said by A"]})
    run("import", "settle.xlsx", "--coder", "C")
    assert "90 judgements by people" in run("train")
    new = [
        row["word"]
        for row in json.loads(
            run("discover", "--top", 3, "--sample", 40_000, "--accept", "all", "-f", "json")
        )
    ]
    run("build")
    run("report", "report")
    run("export", "study.ttl", "--compact")
    with Project(folder / "study") as project:
        assert len(new) == 3 and set(new) <= {seed.word for seed in project.material().attested}
        assert project.disagreements().empty and not errors(project)
    return shown


@pytest.fixture(scope="module")
def ptt(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ptt")
    stages = ["Attraction", "Building → Continuation", "Ending"]
    walk(
        folder,
        stages,
        "--corpus",
        data / "zh/ptt-boy-girl",
        "--seeds",
        data.parent / "love-seeds.csv",
    )
    return folder


@pytest.mark.release
def test_the_report_answers_every_question_and_says_on_what(ptt):
    page = (ptt / "report/index.html").read_text(encoding="utf-8")
    assert all(f"RQ{n}." in page for n in range(1, 5)) and "Cramér" in page
    assert page.count("<b>Table") == page.count('class="basis"') >= 13
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert (
        "By a random sample of 90 judged uses" in page
        and "stratified by seed, random seed 0" in page
    )
    tables = {path.stem for path in (ptt / "report/tables").glob("*.csv")}
    assert {
        "rq1-rates",
        "rq2-collocates",
        "rq3-models",
        "rq4-clusters-zh",
        "source-by-stage-residuals",
        "stopword-threshold",
        "agreement",
    } <= tables
    assert set(openpyxl.load_workbook(ptt / "report/tables.xlsx").sheetnames) == tables
    with Project(ptt / "study") as project:
        hits = sum(project.kwic(seed.word).attrs["hits"] for seed in project.material().attested)
    assert pd.read_csv(ptt / "report/tables/corpus.csv")["their uses"].sum() == hits


@pytest.mark.release
def test_figures_keep_their_chinese(ptt):
    require(shutil.which("pdftotext"), "needs poppler-utils")
    figure = ptt / "report/figures/rq1-sources"
    word = pd.read_csv(ptt / "report/tables/rq1-sources.csv")["commonest"][0].split()[0]
    assert word in subprocess.check_output(["pdftotext", f"{figure}.pdf", "-"], encoding="utf-8")
    fonts = subprocess.check_output(["pdffonts", f"{figure}.pdf"], encoding="utf-8").splitlines()[
        2:
    ]
    assert len(fonts) > 1 and all(line.split()[-5] == "yes" for line in fonts)
    assert round(Image.open(f"{figure}.png").info["dpi"][0]) == 300


def test_with_no_chinese_font_a_figure_is_left_out(monkeypatch):
    monkeypatch.setattr(figures, "_families", lambda: ["DejaVu Sans"])

    def drawn(name):
        data = pd.DataFrame({"name": [name], "value": [1]})
        return set(figures.draw(Table("t", "T", "counts", data, chart=Chart("bars", data, "n"))))

    assert drawn("重擔") == set() and drawn(r"$\bad{$") == {"svg", "pdf", "png"}


@pytest.mark.release
def test_the_same_project_gives_the_same_report_and_spares_the_users_files(ptt):
    before = files_of(ptt / "report")
    assert not cli("report", ptt / "report", "-p", ptt / "study").returncode
    assert files_of(ptt / "report") == before
    with Project(ptt / "study") as project, pytest.raises(MetaphorKGError, match="no column 'x'"):
        project.report(ptt / "report", by="x")


def test_users_text_stays_text_in_every_output(project, tmp_path):
    project.judge(
        sentence=f"{NOTE} rock",
        word="rock",
        coder=NOTE,
        verdict="m",
        source="=A1 <i>$x_",
        note=NOTE,
    )
    write(mine := tmp_path / "out/index.html", "mine")
    with pytest.raises(MetaphorKGError, match="that you made or changed"):
        project.report(tmp_path / "out")
    mine.unlink()
    page = project.report(tmp_path / "out").read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and "are needed" in page
    for name in ("examples", "coders"):
        tex = (tmp_path / f"out/tables/{name}.tex").read_text(encoding="utf-8")
        assert r"\textbackslash{}input\{/etc/x\} 50\% \$a\_b\$" in tex
    assert pd.read_csv(tmp_path / "out/tables/judgements.csv")["note"][0] == f"'{NOTE}"
    project.sample(tmp_path / "sheet.xlsx")
    books = (openpyxl.load_workbook(tmp_path / name) for name in ("out/tables.xlsx", "sheet.xlsx"))
    cells = [cell for book in books for sheet in book for row in sheet for cell in row]
    assert NOTE in {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}


@pytest.mark.release
def test_another_topic_with_no_scheme_shows_no_word_of_love_or_stages(tmp_path):
    subjects = ["Inflation", "The market", "Our currency", "Public debt", "The bank", "Trade"]
    verbs = {
        "soar": "animal",
        "plunge": "water",
        "collapse": "building",
        "recover": "health",
        "stall": "machine",
        "overheat": "temperature",
    }
    times = ["last quarter", "after the budget", "when rates rose", "despite the new tax"]
    asides = ["Prices will climb.", "Investors fear a storm.", "Taxes crush small firms."]
    lines = [
        f"{s} began to {v} {t}. {asides[n % 3]}"
        for s in subjects
        for v in verbs
        for n, t in enumerate(times)
    ]
    seeds = "word,source,target\n" + "".join(f"{v},{s},economy\n" for v, s in verbs.items())
    corpus = write(tmp_path / "news.txt", "\n".join(lines))
    shown = walk(
        tmp_path,
        [],
        "--corpus",
        corpus,
        "--split",
        "line",
        "--seeds",
        write(tmp_path / "seeds.csv", seeds),
        "--stages",
        "none",
    )
    page = re.sub(r'base64,[^"]+', "", (tmp_path / "report/index.html").read_text(encoding="utf-8"))
    books = (
        openpyxl.load_workbook(tmp_path / name)
        for name in ("blank.xlsx", "settle.xlsx", "report/tables.xlsx")
    )
    cells = [str(cell) for book in books for sheet in book for row in sheet.values for cell in row]
    everything = "\n".join([*shown, page, *cells, *map(str, files_of(tmp_path / "report"))])
    assert not re.findall(
        r"(?i)\b(?:love|stage|levinger|romantic|relationship|marriage|breakup)", everything
    )


@pytest.mark.parametrize("planted", [True, False])
def test_clusters_are_found_where_they_were_planted_and_not_once_shuffled(tmp_path, planted):
    lots = np.random.default_rng(0)
    topics = {
        "Attraction": "smile flirt cute crush party dance",
        "Continuation": "mortgage kitchen laundry budget house baby",
        "Ending": "lawyer divorce tears lonely goodbye grief",
    }
    words = (
        "anchor bridge candle desert engine flood garden harbour island jungle kite ladder "
        "mirror needle orbit puzzle quarry river"
    ).split()
    stages = dict(zip(words, list(topics) * 6, strict=True))
    lines = [
        " ".join([*lots.choice(topics[s].split(), 3), w, *lots.choice(topics[s].split(), 2)])
        for w, s in stages.items()
        for _ in range(8)
    ]
    labels = stages.values() if planted else lots.permutation(list(stages.values()))
    seeds = "word,stage\n" + "".join(f"{w},{s}\n" for w, s in zip(words, labels, strict=True))
    with Project(tmp_path / "p") as project:
        project.build(
            write(tmp_path / "c.txt", "\n".join(lines)),
            write(tmp_path / "s.csv", seeds),
            split="line",
        )
        (finding,) = collocates.clusters(project.material(), project.lookup()).findings
    assert ("ARI 1.000 (p = 0.001)" if planted else "no better than chance") in finding


def test_residuals_and_intervals_match_agrestis_tables():
    """Party by gender, from An Introduction to Categorical Data Analysis (2007), table 2.5."""
    found = statistics.association(np.array([[762, 327, 468], [484, 239, 477]]))
    assert (round(found.chi2, 1), found.residuals[0].round(2).tolist()) == (30.1, [4.5, 0.7, -5.32])
    assert np.round(statistics.share([1] * 9 + [0]), 3).tolist() == [0.9, 0.596, 0.982]
