"""The dashboard in Chromium, from a click until its page has run and shows the result."""

import shutil
import statistics
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from speed.corpora import DATA
from speed.small import REAL
from speed.timing import seconds, serving, show

from kgbuilder import Project

_IDLE = "[data-test-script-state=notRunning]"
_WATCH = """() => { window.ran = 0; const app = document.querySelector("[data-testid=stApp]");
  new MutationObserver(() => window.ran += app.dataset.testScriptState === "notRunning")
    .observe(app, { attributeFilter: ["data-test-script-state"] }) }"""


def _tab(name: str) -> str:
    return f'role=radio[name="{name}"]'


_CLICKS = {
    "": [
        ".grid td[data-pick] >> nth=0",
        ".grid td[data-pick] >> nth=7",
        _tab("Suggested"),
        ".use u >> nth=0",
    ],
    "mappings": [
        ".node.source rect >> nth=0",
        ".node.word rect >> nth=0",
        _tab("Domains"),
        ".tree a >> nth=0",
        _tab("Conceptual metaphors"),
        _tab("Stages"),
    ],
    "words": [
        "tr[data-pick] >> nth=0",
        _tab("Concordance"),
        _tab("Stages"),
        _tab("Side by side"),
        _tab("Geometry"),
    ],
    "annotate": [_tab("Collocations"), "button:text('Both') >> nth=0", _tab("Agreement")],
    "detect": ["mark >> nth=0"],
    "practice": [".choice >> nth=0"],
    "sparql": ["button:text('Run')", _tab("Chart")],
    "project": [_tab("History"), _tab("Domains")],
}


def _timed(page: Page, act: Callable[[], object]) -> float:
    page.wait_for_timeout(400)
    page.evaluate("window.ran = 0")
    return seconds(lambda: (act(), page.wait_for_function("window.ran > 0")))


def _opened(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector(f"{_IDLE} h1", timeout=120_000)
    page.evaluate(_WATCH)


def _visit(page: Page, url: str, name: str) -> None:
    show(f"{name}: the first page, once the server is up", seconds(lambda: _opened(page, url)))
    page.wait_for_timeout(12_000)  # as a visitor reads it, the rest is loaded
    times = {}
    for path, targets in _CLICKS.items():
        _opened(page, f"{url}/{path}?coder=A")
        times |= {f"/{path} {own}": _timed(page, page.locator(own).first.click) for own in targets}
    slow = "".join(f"; {own:.2g} s for `{click}`" for click, own in times.items() if own > 1)
    show(
        f"{name}: a click, the median of {len(times)}",
        statistics.median(times.values()),
        f"the slowest {max(times.values()):.2g} s{slow}",
    )
    _opened(page, f"{url}/annotate?coder=A")
    judged = [_timed(page, lambda: page.keyboard.press("m")) for _ in range(9)]
    show(
        f"{name}: a judgement, the median of nine",
        statistics.median(judged),
        f"the slowest {max(judged):.2g} s",
    )


def run(folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--no-proxy-server"]
        )
        for name, (corpus, seeds) in REAL.items():
            for project, given in ((name, seeds), (f"{name}-lexicon", ())):
                if not (own := Project(folder / project)).exists:
                    own.build(DATA / corpus, given)
                with serving("dashboard", "-p", own.path, "--no-browser") as url:
                    _visit(browser.new_page(viewport={"width": 1400, "height": 1200}), url, project)
