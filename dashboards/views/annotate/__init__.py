"""Judging: sentences one at a time, triage, and settling disagreements."""

import streamlit as st

from dashboards.common import explained, heading, plain, project, remember, tabs
from dashboards.views.annotate import desk, settling, triage


def _named() -> None:
    st.session_state["coder"] = st.session_state["coder's name"].strip()


def _undo() -> None:
    """Only what this tab saved is undone, whatever others have saved since."""
    with explained():
        change, offers = st.session_state["saved"].pop()
        project().undo(change)
        desk.put_back(offers)


def show() -> None:
    heading("Annotate", "Each judgement is saved at once, under your name.")
    coder = st.session_state.setdefault("coder", st.query_params.get("coder", ""))
    views = {
        "Sentences": desk.show,
        "Collocations": triage.collocations,
        "New seeds": triage.seeds,
        "Agreement": settling.show,
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        view = tabs(*views)
        st.space("stretch")
        st.text_input(
            "Your name",
            coder,
            key="coder's name",
            on_change=_named,
            width=200,
            label_visibility="collapsed",
            placeholder="Your name",
            icon=":material/person:",
        )
        st.button("Undo", on_click=_undo, shortcut="U", disabled=not st.session_state.get("saved"))
    remember(coder=coder)
    if coder:
        views[view](coder)
        return
    known = sorted({each.coder for each in project().view().judgements if not each.by_model})
    st.info(
        "Type your name above, and press Enter."
        + plain(f" Coders so far: {', '.join(known)}.") * bool(known)
    )
