"""Files out and in: Protégé, coders' sheets, and the report."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from dashboards.common import download, explained, plain, project, working
from kgbuilder.browsing.selection import metadata
from kgbuilder.browsing.uploads import keep

_FORMATS = {
    "owl": "OWL, for Protégé",
    "ttl": "Turtle",
    "graphml": "GraphML, for Gephi",
    "xlsx": "Excel",
}
_METHODS = {
    "random": "A random sample, with no suggestions",
    "queue": "The most useful next, with suggestions",
    "collocations": "Collocations",
}
_LINES = 300


def _prepared(label: str, name: str, write: Callable[[Path], object], *options: object) -> bool:
    """Made on one click and downloaded on the next, so that a failure can be explained.

    It is on offer only for as long as the project and the options stay as they were.
    """
    with st.container(horizontal=True):
        if st.button(label, type="primary"):
            with explained(), working("Writing"), TemporaryDirectory() as folder:
                write(path := Path(folder) / name)
                st.session_state[label] = (
                    (name, options, project().view().revision),
                    path.read_bytes(),
                )
        made_of, content = st.session_state.get(label, (None, b""))
        if current := made_of == (name, options, project().view().revision):
            st.download_button(
                plain(f"Download {name}"),
                content,
                name,
                on_click="ignore",
                icon=":material/download:",
            )
    return bool(current)


def export() -> None:
    own = project()
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("The graph", anchor=False)
        suffix = st.radio("Format", list(_FORMATS), format_func=_FORMATS.__getitem__)
        compact = st.checkbox("Leave out sentences, and words that are not seeds")
        _prepared(
            "Export",
            f"{own.path.name}.{suffix}",
            lambda path: own.export(path, compact=compact),
            compact,
        )
        st.caption(
            "Edit an OWL or Turtle file in Protégé and import it again: only your changes "
            "are applied."
        )
    with right:
        st.subheader("A sheet for a coder", anchor=False)
        method = st.radio("Of", list(_METHODS), format_func=_METHODS.__getitem__)
        size = st.number_input("Rows", 1, 20_000, 200, 50, width=160)
        _prepared(
            "Make the sheet",
            f"{method}-{size}.xlsx",
            lambda path: own.sample(path, method=method, size=size),
        )
        st.subheader("Every judgement", anchor=False)
        download("judgements", own.judgements)


def take_in() -> None:
    own = project()
    upload = st.file_uploader("An ontology saved by Protégé, a coder's sheet, or a sheet of seeds")
    if not upload:
        st.caption("You will see what would change before anything does.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        coder = st.text_input("For a coder's sheet, their name", width=280) or None
        force = st.checkbox("Go ahead although work may be lost")
    path = keep(own.path / "imports", upload.name, upload.getvalue())
    asked = upload.file_id, coder, force, own.view().revision
    if st.session_state.get("previewed") != asked:
        with working("Comparing"):
            st.session_state["preview"] = own.import_file(
                path, coder=coder, force=force, dry_run=True
            )
        st.session_state["previewed"] = asked
    outcome = st.session_state["preview"]
    lines = [*(f"- {line}" for line in outcome.removed), *(f"+ {line}" for line in outcome.added)]
    for remark in (
        *(f"Will not be applied: {line}" for line in outcome.conflicts[:10]),
        *outcome.notes,
    ):
        st.caption(plain(remark))
    if not outcome.change:
        st.success("The project has everything that this file says.")
        return
    if st.button(
        f"Apply: {len(outcome.added):,} added, {len(outcome.removed):,} removed", type="primary"
    ):
        own.import_file(path, coder=coder, force=force)
        st.rerun()
    st.code("\n".join(lines[:_LINES] + ["…"] * (len(lines) > _LINES)), "diff", height=360)


def report() -> None:
    own = project()
    st.write(
        "One page that answers the research questions, with its tables for Excel and LaTeX "
        "and its figures for print."
    )
    by = st.selectbox(
        "Compare across",
        list(metadata(own.material().corpus)),
        None,
        placeholder="the first suitable metadata",
        width=300,
    )

    def write(path: Path) -> None:
        st.session_state["page"] = own.report(folder := path.with_suffix(""), by=by).read_text(
            encoding="utf-8"
        )
        shutil.make_archive(str(folder), "zip", folder)

    if _prepared("Write the report", "report.zip", write, by):
        st.iframe(st.session_state["page"], height=900)
