"""The list of sentences that every node, edge and cell leads to, and a sentence's source."""

from dataclasses import fields, replace

import streamlit as st

from dashboards.common import plain, project
from dashboards.widgets import Pick, draw
from kgbuilder.browsing.selection import Selection, metadata
from kgbuilder.browsing.sources import source_of
from kgbuilder.judging.items import by_id, item_id
from kgbuilder.reporting.material import LANGUAGES, Use
from kgbuilder.reporting.parts import MODEL, PEOPLE

_PAGE = 30
_BASES = {"All": "", "Judged": PEOPLE, "Suggested": MODEL}
PICKED = ("source", "target", "stage", "word", "collocate", "beneath")


def filters() -> Selection:
    corpus = project().material().corpus
    columns, language, column, value = metadata(corpus), "Both", None, None
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom", width="content"):
        basis = st.segmented_control(
            "Rests on",
            list(_BASES),
            default="All",
            required=True,
            key="basis",
            bind="query-params",
            help="Judged: by people. Suggested: by a model, for the examples that the build kept.",
        )
        if len(corpus.languages) > 1:
            choices = ["Both", *LANGUAGES.values()]
            language = st.segmented_control(
                "Language",
                choices,
                default="Both",
                required=True,
                key="language",
                bind="query-params",
            )
        if columns:
            column = st.selectbox(
                "Only where",
                list(columns),
                None,
                key="column",
                bind="query-params",
                placeholder="any metadata",
                width=170,
            )
        if column:
            value = st.selectbox("is", columns[column], key="value", bind="query-params", width=220)
    code = next((code for code, name in LANGUAGES.items() if name == language), "")
    return Selection(code, _BASES[basis], column or "", value or "")


def picked(selection: Selection) -> Selection:
    """Narrowed by what was clicked, which the address holds."""
    own = {
        f.name: st.query_params[f.name]
        for f in fields(Selection)
        if f.name in PICKED and f.name in st.query_params
    }
    return replace(selection, **own)


def title_of(selection: Selection) -> str:
    return (
        " · ".join(filter(None, (getattr(selection, name) for name in PICKED))) or "All sentences"
    )


def show(uses: list[Use], title: str, height: int | None = None) -> None:
    st.subheader(plain(title), anchor=False)
    if not uses:
        st.info("No metaphorical use fits. Widen the filters, or judge some on the Annotate page.")
        return
    count = st.session_state.get(key := f"shown {title}", _PAGE)
    view, shown = project().view(), uses[:count]
    st.caption(
        f"{len(shown):,} of {len(uses):,}. Click a word for its page, or a document for its "
        "whole text and its coders."
    )
    with st.container(height=height or "content", border=False):
        draw("sentences", shown, [item_id(view, use.item) for use in shown], on_pick=_open)
        if len(uses) > count:
            st.button("Show more", on_click=st.session_state.__setitem__, args=(key, count + 100))
    if opened := st.session_state.pop("use", None):
        _source(opened)


def _open(pick: Pick) -> None:
    st.session_state["use"] = pick["use"]


@st.dialog("Source and coders", width="large")
def _source(use: str) -> None:
    material = project().material()
    item = by_id(material.view, use)
    draw("source", item, *source_of(material, item))
