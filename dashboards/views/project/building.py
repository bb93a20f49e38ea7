"""Uploading a corpus and seeds, seeing how they would be read, and building."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from dashboards.common import explained, plain, project, working
from dashboards.widgets import draw
from kgbuilder.browsing import uploads
from kgbuilder.building.report import BuildReport
from ontology.stages import Scheme

_SCHEMES = {
    "levinger": "Levinger's five relationship stages",
    "knapp": "Knapp's ten",
    "none": "None: another topic",
}
_SPLITS = {"file": "each file", "paragraph": "each paragraph", "line": "each line"}


def _preview(upload: Any, read: Callable[[Path], None]) -> None:
    with TemporaryDirectory() as folder, explained():
        read(uploads.keep(Path(folder), upload.name, upload.getvalue()))


def _corpus() -> tuple[list[Any], dict[str, Any]]:
    st.subheader("Corpus", anchor=False)
    files = st.file_uploader(
        "Text, CSV, Excel, JSON, Word, TEI or PTT pages", accept_multiple_files=True, key="corpus"
    )
    if not files:
        return [], {}
    with st.container(horizontal=True):
        column = (
            st.text_input("In a table, the text is the column", placeholder="found by its name")
            or None
        )
        split = st.selectbox(
            "In plain text, a document is", list(_SPLITS), format_func=_SPLITS.__getitem__
        )

    def shown(path: Path) -> None:
        table = uploads.corpus_preview(path, column, split)
        st.caption(
            plain(
                f"The first documents of {path.name}, as they would be read."
                if len(table)
                else f"{path.name} holds no text."
            )
        )
        st.dataframe(
            table,
            hide_index=True,
            column_order=sorted(table.columns, key=lambda name: ("(" in name, name != "text")),
        )

    _preview(files[0], shown)
    options: dict[str, Any] = {"text_column": column, "split": split}
    if known := [
        own.name
        for own in files
        if uploads.place(project().path / "uploads/corpus", own.name).exists()
    ]:
        ways = {True: "Replace its text", False: "Keep both"}
        options["replace"] = st.radio(
            plain(f"The project already has {known[0]}."), list(ways), None, ways.__getitem__
        )
    return list(files), options


def _seeds() -> tuple[Any, str | None]:
    st.subheader("Seeds", anchor=False)
    sheet = st.file_uploader(
        "A sheet with the columns word, source and target, or a list of words", key="seeds"
    )
    name = (
        None
        if project().exists
        else st.selectbox("Stages", list(_SCHEMES), format_func=_SCHEMES.__getitem__)
    )

    def shown(path: Path) -> None:
        table, count = uploads.sheet_preview(
            path, Scheme.bundled(name) if name else project().view().scheme
        )
        st.caption(f"Words: {count:,}. This is how its columns would be read.")
        draw("table", list(table), table.to_numpy().tolist())

    if sheet:
        _preview(sheet, shown)
    elif name:
        st.caption("With no sheet, the 8,600 words of the bundled lexicon are the seeds.")
    return sheet, name


def _built(job: Callable[[], BuildReport]) -> None:
    with explained():
        with working("Building"):
            st.session_state["built"] = str(job())
        st.session_state["going"] = {"page": "project"}
        st.rerun()


def show() -> None:
    own = project()
    if built := st.session_state.pop("built", None):
        st.success("The project is built. See what it holds on the Overview page.")
        st.code(built, language=None, wrap_lines=True)
    left, right = st.columns(2, gap="large")
    with left:
        files, options = _corpus()
    with right:
        sheet, scheme = _seeds()
    with st.container(horizontal=True, vertical_alignment="center"):
        build = st.button(
            "Build again" if own.exists else "Build",
            type="primary",
            disabled=not (files or own.exists) or options.get("replace", False) is None,
        )
        example = not own.exists and st.button("Or try the bundled example")
        if own.exists:
            st.caption(
                "Adds what you upload, takes up new seeds and changed files, and leaves "
                "every judgement alone."
            )
    if example:
        _built(own.demo)
    if build:
        _built(lambda: _build(files, sheet, stages=scheme, **options))


def _build(files: list[Any], sheet: Any, *, replace: bool = False, **options: Any) -> BuildReport:
    folder = project().path / "uploads"
    with ExitStack() as trial:

        def kept(own: Any, where: Path, replacing: bool) -> Path:
            return trial.enter_context(
                uploads.on_trial(where, own.name, own.getvalue(), replace=replacing)
            )

        paths = [kept(own, folder / "corpus", replace) for own in files]
        return project().build(paths, [kept(sheet, folder, True)] if sheet else (), **options)
