"""The wheel, installed in a clean environment outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import POSTS, running, visiting, write
from playwright.sync_api import expect

pytestmark = pytest.mark.release


def test_the_wheel_runs_on_its_own(tmp_path, browser):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert not done.returncode, done.stderr[-2000:]
        return done.stdout

    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, Path(__file__).parents[1])
    run(sys.executable, "-m", "venv", "clean")
    run("clean/bin/pip", "install", "--no-compile", *tmp_path.glob("*.whl"))
    command = tmp_path / "clean/bin/metaphorkg"
    assert "69 seeds" in run(command, "demo", "--no-dashboard")
    assert "collocations" in run(
        command, "build", "own", "--corpus", write(tmp_path / "a.csv", POSTS)
    )
    assert json.loads(run(command, "detect", "--text", "老公出軌", "-f", "json"))[0]["metaphors"]
    run(command, "report", "out", "-p", "own")
    missing = subprocess.run(
        [command, "detect", "--text", "a", "--model", "bert"], capture_output=True, text=True
    )
    assert 'pip install "metaphorkg[bert]"' in missing.stderr
    with (
        running(
            "dashboard", "-p", tmp_path / "own", "--port", 0, "--no-browser", program=command
        ) as url,
        visiting(browser, f"{url}/practice") as page,
    ):
        expect(page.locator(".choice").first).to_be_visible()
