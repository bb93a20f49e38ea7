"""The dashboard, in a real browser."""

import shutil
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import pytest
from helpers import listening_on, require, running, write
from playwright.sync_api import expect, sync_playwright

from kgbuilder import Project

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    require(path := shutil.which("chromium"), "needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])


@pytest.fixture(scope="module")
def address(example):
    with running("dashboard", "-p", example.path, "--port", 0, "--no-browser") as url:
        yield url


@contextmanager
def visiting(browser, url):
    """A page that must show no traceback, and ask for nothing outside this computer."""
    page, outside = browser.new_page(viewport={"width": 1400, "height": 1000}), []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda asked: urlsplit(asked).hostname != "127.0.0.1", refuse)
    page.goto(url)
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert outside == []
    page.close()


def test_the_map_shows_domains_by_stage_and_a_cell_its_seeds(browser, address):
    with visiting(browser, address) as page:
        cell = page.locator('path[aria-label*="stage: Deterioration"][aria-label*="domain: war"]')
        expect(page.locator("td", has_text="重擔")).to_have_count(1)
        cell.click(position={"x": 8, "y": 8})
        expect(page.locator("td", has_text="重擔")).to_have_count(0)
        expect(page.locator("td", has_text="冷戰")).to_have_count(1)
        page.get_by_role("radio", name="Judged by people").click()
        expect(page.locator('path[aria-label*="stage: Deterioration"]')).to_have_count(0)


def test_a_words_collocates_and_sentences(browser, address):
    with visiting(browser, f"{address}/words?word={quote('重擔')}") as page:
        expect(page.locator(".lines .match").first).to_have_text("重擔")
        expect(page.get_by_text("example model, a model").first).to_be_visible()
        page.get_by_role("combobox").fill("結婚")
        page.keyboard.press("Enter")
        expect(page.locator(".lines .match").first).to_have_text("結婚")


def test_the_sparql_box(browser, address):
    with visiting(browser, f"{address}/sparql") as page:
        expect(page.get_by_text("Rows: 69.")).to_be_visible()
        for query, shown in (
            ("SELECT ?s {", "syntax error"),
            ("SELECT * { ?s mkg:order ?n }", "Rows: 5."),
        ):
            page.get_by_label("Query").fill(query)
            page.get_by_role("button", name="Run").click()
            expect(page.get_by_text(shown)).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as CSV").click()
        assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfn,s")


def test_it_listens_on_loopback_alone(address):
    assert listening_on(address) == {"127.0.0.1"}


def test_users_text_stays_text_and_no_scheme_shows_no_stages(browser, tmp_path):
    markup = "<i>x</i> ![a](a.png) **b** $c$"
    corpus = write(tmp_path / "a.txt", f"The battle {markup} goes on")
    seeds = write(tmp_path / "s.csv", "word,source\nbattle,<i>war<i> x\n")
    Project(tmp_path / "p").build(corpus, seeds, stages="none")
    with (
        running("dashboard", "-p", tmp_path / "p", "--port", 0, "--no-browser") as url,
        visiting(browser, url) as page,
    ):
        expect(page.locator("svg").get_by_text("<i>war<i> x")).to_be_visible()
        assert "stage" not in page.get_by_test_id("stMain").inner_text().lower()
        page.get_by_role("link", name="Words").click()
        expect(page.locator(".lines")).to_contain_text(markup)
        expect(page.locator(".lines i, .use i")).to_have_count(0)
