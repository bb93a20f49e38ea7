"""The dashboard, in a real browser."""

import re
import shutil
from urllib.parse import quote

import pytest
from helpers import POSTS, SEEDS, cli, listening_on, running, visiting, write
from playwright.sync_api import expect

from kgbuilder import Project

MARKUP = "<script>x</script> **b** $x$ :red[c]"
VIEWS = {
    "": [""],
    "mappings": ["Network", "Domains", "Conceptual metaphors", "Stages"],
    "words": ["Collocates", "Concordance", "Stages", "Targets", "Side by side", "Geometry"],
    "annotate": ["Sentences", "Collocations", "New seeds", "Agreement"],
    "project": ["Build", "Export", "Import", "Report", "Domains", "History"],
    **{name: [""] for name in ("detect", "practice", "models", "sparql")},
}


def served(folder):
    return running("dashboard", "-p", folder, "--port", 0, "--no-browser")


@pytest.fixture(scope="module")
def study(example, tmp_path_factory):
    with (
        Project(shutil.copytree(example.path, tmp_path_factory.mktemp("web") / "study")) as project,
        served(project.path) as project.url,
    ):
        yield project


def settled(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)
    page.wait_for_timeout(300)  # our components are drawn after the script has run


def button(page, name):
    return page.get_by_role("button", name=name).first


def every_view(browser, url):
    """The text of each."""
    for name, views in VIEWS.items():
        with visiting(browser, f"{url}/{name}?coder=Mei") as page:
            settled(page)
            for view in views:
                if view and (tab := page.get_by_role("radio", name=view, exact=True)).count():
                    tab.click()
                    page.wait_for_timeout(150)
                    settled(page)
                yield "\n".join(
                    [
                        page.get_by_test_id("stMain").inner_text(),
                        *page.locator(".root").all_inner_texts(),
                    ]
                )


def judge(page, key):
    expect(button(page, "Skip")).to_be_visible()
    settled(page)
    card = page.locator(".card:has(.focus)")
    before, sentence = card.text_content(), page.locator(".focus").inner_text().strip()
    page.keyboard.press(key)
    expect(card).not_to_have_text(before)
    settled(page)
    return sentence


def test_from_an_empty_folder_to_an_owl_file(browser, tmp_path):
    with served(tmp_path / "new") as url:
        assert sum("Start a project" in text for text in every_view(browser, url)) > 5
        with visiting(browser, url) as page:
            for at, (name, text) in enumerate((("posts.csv", POSTS), ("seeds.csv", SEEDS))):
                page.locator("input[type=file]").nth(at).set_input_files(
                    write(tmp_path / name, text, "cp950")
                )
            expect(page.get_by_text("Words: 5.")).to_be_visible()
            expect(page.get_by_text("The first documents of")).to_be_visible()
            button(page, "Build").click()
            expect(page.get_by_text("Graph: 5 seeds")).to_be_visible()
            page.goto(f"{url}/mappings")
            page.get_by_label("source WAR").click()
            expect(page.get_by_label("word 冷戰")).to_be_visible()
            expect(page.locator(".use mark").first).to_have_text("冷戰")
            page.goto(f"{url}/annotate")
            page.get_by_label("Your name").fill("Mei")
            page.keyboard.press("Enter")
            page.locator(".focus").click()
            said = {(judge(page, own[0]), own) for own in ("metaphorical", "literal", "doubtful")}
            page.reload()
            expect(page.get_by_text("You have judged 3 items")).to_be_visible()
            saved = Project(tmp_path / "new").judgements("Mei")
            assert set(zip(saved["sentence"], saved["verdict"], strict=True)) == said
            page.goto(f"{url}/sparql")
            page.get_by_label("Query", exact=True).fill("SELECT ?v { [] mkg:verdict ?v }")
            button(page, "Run").click()
            expect(page.get_by_text("Rows: 3.")).to_be_visible()
            page.goto(f"{url}/project?view=Export")
            button(page, "Export").click()
            with page.expect_download() as download:
                button(page, "Download new").click()
            assert download.value.suggested_filename == "new.owl"
            assert download.value.path().read_text(encoding="utf-8").count("<mkg:verdict") == 3


def test_every_view_of_the_example_shows_something(browser, study):
    assert min(map(len, every_view(browser, study.url))) > 150
    assert listening_on(study.url) == {"127.0.0.1"}


def test_a_cell_leads_to_its_sentences_their_source_and_their_word(browser, study):
    with visiting(browser, study.url) as page:
        page.get_by_label("WAR, Deterioration").click()
        expect(page).to_have_url(
            re.compile("source=WAR&stage=Deterioration|stage=Deterioration&source=WAR")
        )
        page.reload()
        expect(page.locator(".use mark").first).to_have_text("冷戰")
        expect(page.locator(".use").first).to_contain_text("hostility")
        page.locator(".use u").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("example model")
        page.keyboard.press("Escape")
        page.locator(".use a").first.click()
        expect(page).to_have_url(re.compile(f"words.word={quote('冷戰')}"))
        page.get_by_role("combobox").first.fill("結婚")
        page.keyboard.press("Enter")
        button(page, "Add it as a seed").click()
        expect(page.get_by_text("Build again")).to_be_visible()


def test_models_are_compared_with_their_errors(browser, study):
    with visiting(browser, f"{study.url}/models") as page:
        page.get_by_text("Also try").click()
        button(page, "Compare").click()
        expect(page.get_by_text("judgements by a model")).to_be_visible()
        page.locator(".grid td").last.click()
        expect(page.locator(".use").first).to_contain_text(
            "judged metaphorical; predicted metaphorical"
        )


def test_two_tabs_and_a_command_lose_nothing_and_a_tab_undoes_only_its_own(browser, study):
    with (
        visiting(browser, f"{study.url}/annotate?coder=A") as first,
        visiting(browser, f"{study.url}/annotate?coder=B") as second,
    ):
        first.locator(".focus").wait_for()
        for number in range(2):
            judge(first, "m")
            judge(second, "l")
            assert not cli(
                "judge",
                "--sentence",
                f"spark {number}",
                "--word",
                "spark",
                "--verdict",
                "m",
                "--coder",
                "C",
                "-p",
                study.path,
            ).returncode
        first.keyboard.press("u")
        expect(first.get_by_text("You have judged 1 item")).to_be_visible()
        assert [len(study.judgements(coder)) for coder in "ABC"] == [1, 2, 2]
        second.get_by_text("Review the next").click()
        button(second, "Accept these").click()
        expect(second.get_by_text("You have judged 15 items")).to_be_visible()
        first.get_by_role("radio", name="Agreement").click()
        expect(first.get_by_text("To settle: 1")).to_be_visible()
        button(first, "B: literal").click()
        expect(first.get_by_text("To settle: 0")).to_be_visible()


def test_the_editor_marks_an_error_at_its_place_and_saves_a_query(browser, study):
    with visiting(browser, f"{study.url}/sparql") as page:
        editor = page.get_by_label("Query", exact=True)
        editor.fill("SELECT * {\n ?s mkg:order }")
        editor.press("Control+Enter")
        expect(page.locator(".faulty")).to_contain_text("mkg:order")
        editor.fill("SELECT ?s ?n { ?s mkg:ord")
        editor.press("Tab")
        editor.press_sequentially(" ?n }")
        editor.press("Control+Enter")
        expect(page.get_by_text("Rows: 5.")).to_be_visible()
        page.get_by_role("radio", name="Chart").click()
        expect(page.locator(".bar")).to_have_count(5)
        with page.expect_download() as download:
            button(page, "Download as CSV").click()
        assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfs,n")
        button(page, "Save the query").click()
        page.get_by_label("Name").fill("orders")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Saved.")).to_be_visible()
        assert len(study.query(saved="orders")) == 5


def test_an_import_is_previewed_applied_and_undone(browser, study, tmp_path):
    with visiting(browser, f"{study.url}/project?view=Import") as page:
        changes = len(study.history())
        page.locator("input[type=file]").set_input_files(
            write(tmp_path / "more.csv", "word\n燈塔\n")
        )
        expect(button(page, "Apply")).to_be_visible()
        assert len(study.history()) == changes
        button(page, "Apply").click()
        expect(page.get_by_text("has everything")).to_be_visible()
        page.get_by_role("radio", name="History").click()
        button(page, "Undo").click()
        expect(page.get_by_text(f"Reversed change {changes + 1}.")).to_be_visible()


def test_users_text_stays_text_and_no_scheme_shows_no_stages(browser, tmp_path):
    corpus = write(tmp_path / "a.txt", f"The economy collapsed overnight {MARKUP}")
    seeds = write(tmp_path / "s.csv", "word,source,target\ncollapse,<i>war<i> **x**,economy\n")
    Project(tmp_path / "p").build(corpus, seeds, stages="none")
    Project(tmp_path / "p").judge(document="a.txt", start=12, end=21, coder=MARKUP, verdict="m")
    with served(tmp_path / "p") as url:
        texts = list(every_view(browser, url))
        assert sum(MARKUP in text for text in texts) >= 4, texts
        assert not re.findall(
            r"(?i).{0,30}\bstage.{0,30}", "\n".join(texts).replace(tmp_path.name, "")
        )
        with visiting(browser, f"{url}/mappings?source={quote('<i>war<i> **x**')}") as page:
            expect(page.locator("h3")).to_have_text(re.compile(r"^<.?i>war<.?i> \*\*x\*\*$"))
            expect(page.locator(".use")).to_contain_text(MARKUP)
            expect(page.get_by_test_id("stMain").locator("i, script, img")).to_have_count(0)


def test_a_second_tab_does_not_overwrite_what_the_coder_has_judged(browser, study):
    with visiting(browser, f"{study.url}/annotate?coder=D") as page:
        page.locator(".focus").wait_for()
        settled(page)
        shown = study.offers(size=15)[0].item
        expect(page.locator(".focus")).to_have_text(shown.sentence)
        study.judge_all([{"id": shown, "verdict": "doubtful"}], coder="D")
        judge(page, "m")
        assert study.judgements("D")["verdict"].tolist() == ["doubtful"]
