"""Shared by the tests. Every text here is model-written."""

import os
import re
import subprocess
import sys
import threading
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect

from ontology.exchange.snapshot import Snapshot
from ontology.store.database import transaction

COMMAND = str(Path(sys.executable).with_name("metaphorkg"))
POSTS = """id,board,author,text
1,marriage,amy123,婚後經濟重擔落在我身上，他卻說房貸的重擔是兩個人的事。
2,marriage,bob456,我們已經冷戰三天了。每次吵架就冷戰，真的很累。
3,breakup,cat789,他出軌之後，我扛起家裡的重擔。經濟壓力很大。
4,news,dan000,火車在山區出軌，所幸乘客平安。
5,dating,eve111,We drifted apart after college. The spark was gone and we kept drifting apart.
6,dating,fay222,There was a real spark on our first date.
"""
SEEDS = """word,source,target,stage
重擔,burden,marriage,Continuation
冷戰,war,marriage,Deterioration
出軌,train,betrayal,Continuation → Deterioration
drift apart,journey,love,Deterioration
spark,fire,love,Attraction
"""
BASE = "https://w3id.org/metaphorkg/project/love/"


def require(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def cli(*arguments, **options):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def rows(project, query):
    frame = project.query(query)
    return set(frame.itertuples(index=False, name=None))


def column(project, query):
    return {value for (value,) in rows(project, query)}


def snapshot(project):
    with transaction(project.path / "graph.sqlite") as store:
        return Snapshot(store)


def asserted(project):
    """The stated and derived statements, with prefixed names."""
    with transaction(project.path / "graph.sqlite") as store:
        return set(map(store.names().shorten, store.layers("derived").visible()))


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@contextmanager
def running(*arguments, program=COMMAND):
    """A command that serves, and the address that it prints."""
    command = [program, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stderr)
            address = next(filter(None, found))[0]
            threading.Thread(target=process.stderr.buffer.raw.readall, daemon=True).start()
            yield address
        finally:
            process.kill()


def listening_on(address):
    """The interfaces on which the tests' own processes listen at an address's port."""
    found = set()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found |= {c.laddr for c in child.net_connections() if c.status == "LISTEN"}
    return {ip for ip, port in found if port == urlsplit(address).port}


def fill(sheet, answer, saved_as=None, order=lambda rows: rows):
    """Fills in a coder's workbook, as a spreadsheet program would save it."""
    book = openpyxl.load_workbook(sheet)
    page = book["Judgements"]
    header, *cells = page.values
    records = order([dict(zip(header, row, strict=True)) for row in cells])
    page.delete_rows(2, len(cells))
    for number, record in enumerate(records, 2):
        record |= answer(record) or {}
        for at, name in enumerate(header, 1):
            cell = page.cell(number, at, record[name])
            cell.data_type = "s" if isinstance(record[name], str) else cell.data_type
    book.save(saved_as or sheet)
    return saved_as or sheet


def errors(project):
    findings = project.check()
    return findings[findings["level"] == "error"].to_numpy().tolist()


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
    assert not outside, outside
    page.close()


NOTE = r"=cmd|x <script>alert(1)</script> \input{/etc/x} 50% $a_b$"


def stand_in(name, stages):
    """A stand-in for a person, who differs from the other on one use in eight."""

    def answer(row):
        lot = zlib.crc32(row["sentence"].encode())
        literal = (lot % 3 == 0) != (name == "B" and lot % 8 == 1)
        said = {
            "verdict": "literal" if literal else "metaphorical",
            "note": NOTE * (row["no."] == 1),
        }
        said |= {"stage": stages[lot % len(stages)]} if stages and not literal else {}
        return said | (
            {"collocate is metaphorical": ["yes", "no"][lot % 2]} if row["collocate"] else {}
        )

    return answer
