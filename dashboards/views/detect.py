"""Metaphors in a pasted or uploaded text, highlighted and explained."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import streamlit as st

from dashboards.common import download, heading, project, remember, working
from dashboards.widgets import draw, stage_names
from kgbuilder import detect
from kgbuilder.browsing.uploads import keep
from kgbuilder.reading.files import read_text_lines

_EXAMPLES = {
    True: (
        "The old bridge collapsed in the storm. By summer our marriage had collapsed too.\n"
        "火車出軌造成十人受傷。她發現老公出軌了。我們的婚姻像一艘破船。"
    ),
    False: (
        "The old bridge collapsed in the storm. By summer the economy had collapsed too.\n"
        "物價一路飆升，房貸成了沉重的負擔。"
    ),
}
_SHOWN, _CARDS, _IN_ADDRESS = 30_000, 24, 400
Row = dict[str, Any]


def _pieces(row: Row, numbers: Iterator[int]) -> Iterator[tuple[str, int | None]]:
    reached = 0
    for metaphor, number in zip(row["metaphors"], numbers, strict=False):
        if metaphor["start"] >= reached:
            yield row["text"][reached : metaphor["start"]], None
            yield metaphor["text"], number
            reached = metaphor["end"]
    yield row["text"][reached:], None


def _text() -> str:
    default = _EXAMPLES[bool(stage_names()) or not project().exists]
    first = st.session_state.setdefault("first text", st.query_params.get("text", default))
    with st.form("text", border=False):
        text = st.text_area("Text, in Chinese or English", first, height=130)
        st.form_submit_button("Find metaphors", type="primary")
    remember(text=text if text != default and len(text) <= _IN_ADDRESS else "")
    if upload := st.file_uploader("Or a file", ["txt", "md", "docx"]):
        with TemporaryDirectory() as folder:
            return "\n".join(read_text_lines(keep(Path(folder), upload.name, upload.getvalue())))
    return str(text)


def show() -> None:
    own = project()
    heading(
        "Detect",
        "A model marks the metaphors in any text. It runs on this computer, and it makes "
        "mistakes: check what matters.",
    )
    left, right = st.columns([2, 3], gap="large")
    with left:
        text = _text()
        model = st.selectbox(
            "Model",
            own.detectors(),
            key="model",
            bind="query-params",
            help="bert is more accurate and slower. Its first use downloads about 450 MB.",
        )
    asked = text, model, own.view().revision if own.exists else None
    if st.session_state.get("asked") != asked:
        with working("Reading"):
            st.session_state["rows"] = (own.detect if own.exists else detect)(text, model=model)
        st.session_state["asked"], st.session_state["card"] = asked, None
    rows = st.session_state["rows"]
    found = [metaphor for row in rows for metaphor in row["metaphors"]]
    with right:
        _results(rows, found)


def _results(rows: list[Row], found: list[Row]) -> None:
    numbers, size, lines = count(), 0, []
    for row in rows:
        if size < _SHOWN:
            lines.append(list(_pieces(row, numbers)))
        size += len(row["text"]) + 1
    chosen = st.session_state["card"]
    with st.container(height=320 if size > 900 else "content", border=False):
        draw("detected", lines, found, chosen, on_pick=st.session_state.update)
    cut = (
        f" The first {len(lines):,} of {len(rows):,} lines are shown, and the download has all."
        * (len(lines) < len(rows))
    )
    st.caption(
        f"Metaphors: {len(found):,}, coloured by source domain. Click one to bring its card "
        f"to the top.{cut}"
    )
    draw("explanations", list(enumerate(found))[chosen or 0 :][:_CARDS], chosen)
    if found:
        flat = [{"line": n} | m for n, row in enumerate(rows, 1) for m in row["metaphors"]]
        download("metaphors", lambda: pd.DataFrame(flat))
