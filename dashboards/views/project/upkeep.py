"""Changing domains, and undoing any change."""

import streamlit as st

from dashboards.common import explained, project, working
from dashboards.widgets import Pick, draw

_ACTIONS = {"rename": "Rename it to", "merge_into": "Merge it into", "move_under": "Move it under"}
_CHANGES, _LINES = 50, 300


def domains() -> None:
    own = project()
    left, right = st.columns([2, 3], gap="large")
    with left, explained():
        names = list(own.domains()["domain"])
        name = st.selectbox("Domain", names, None, placeholder="Choose or type")
        action = st.radio(
            "Change", list(_ACTIONS), format_func=_ACTIONS.__getitem__, label_visibility="collapsed"
        )
        others = ["top"] * (action == "move_under") + names
        other = (
            st.text_input("New name")
            if action == "rename"
            else st.selectbox("Other domain", others, None)
        )
        if st.button("Apply", type="primary", disabled=not (name and other)):
            own.domains(name, **{action: other})
            st.success("Done. Seeds and judgements have followed, and History can undo it.")
    with right:
        st.dataframe(own.domains(), hide_index=True, height=520)


def _asked(pick: Pick) -> None:
    st.session_state["change"] = pick


def history() -> None:
    own, asked = project(), st.session_state.pop("change", {})
    with explained():
        if "undo" in asked:
            with working("Undoing"):
                st.success(
                    f"Reversed change {own.undo(asked['undo'])}. To redo it, undo the newest "
                    "change."
                )
    if "show" in asked:
        lines = [
            f"{'+' if row.action in ('add', 'unhide') else '-'} {row.statement}"
            for row in own.history(asked["show"])[:_LINES].itertuples()
        ]
        st.code("\n".join(lines), "diff", height=260)
    changes = own.history()
    pages = -(-len(changes) // _CHANGES)
    first = (
        _CHANGES * (st.number_input(f"Page, of {pages}", 1, pages, width=160) - 1)
        if pages > 1
        else 0
    )
    draw("changes", changes[first : first + _CHANGES].to_dict("records"), on_pick=_asked)
    st.caption(
        "Any change can be undone. What later ones said stays."
        if len(changes)
        else "Nothing has been stated yet."
    )
