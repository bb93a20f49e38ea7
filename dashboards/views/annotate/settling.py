"""Agreement between coders, and the disagreements to settle."""

import pandas as pd
import streamlit as st

from dashboards.common import download, project
from dashboards.views.annotate import desk
from dashboards.widgets import draw
from kgbuilder.judging import agreement
from kgbuilder.judging.items import item_id

_ROWS = 15


def _interval(row: "pd.Series[float]", name: str) -> str:
    value, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
    return (
        "not estimable"
        if pd.isna(value)
        else f"{value:.2f}" + ("" if pd.isna(low) else f" ({low:.2f} to {high:.2f})")
    )


def show(_: str) -> None:
    view = project().view()
    disputes = agreement.disputes(rated := agreement.layers(view))
    # Adjudicating changes no coefficient, so they are not computed again after each decision.
    said = [(name, [each.said for each in own]) for name, own in rated.items()]
    if st.session_state.get("rated") != said:
        st.session_state["rated"], st.session_state["agreement"] = said, agreement.as_frame(rated)
    table = st.session_state["agreement"].drop(columns="to_settle")
    if not table["n"].any():
        st.info(
            "No item has been judged by two people yet. Let a second coder judge the same "
            "random sample, here or in a sheet from the Project page."
        )
        return
    rows = [
        [
            row["layer"],
            row["n"],
            f"{row['observed']:.0%}",
            f"{_interval(row, 'kappa')}, {row['kappa_kind']}'s",
            _interval(row, "alpha"),
        ]
        for _, row in table[table["n"] > 0].iterrows()
    ]
    draw(
        "table",
        ["Layer", "Items", "Observed", "Kappa (95% interval)", "Krippendorff's alpha"],
        rows,
    )
    download("agreement", lambda: table)
    st.subheader(f"To settle: {len(disputes):,}", anchor=False)
    st.caption(
        "Your choice overrules the coders. Their own judgements, and the figures above, stay "
        "as they are."
    )
    decisions = [
        (
            (each.item.word, *filter(None, [agreement.collocate(view, each)])),
            each.item if each.item.sentence else "",
            [
                (
                    f"{coder}: {', '.join(sorted(values))}".replace("->", " → "),
                    {"id": item_id(view, each.item)}
                    | agreement.as_request(view, layer, each, values),
                )
                for coder, values in sorted(each.said.items())
            ],
        )
        for layer, each in disputes[:_ROWS]
    ]
    draw("triage", decisions, on_pick=lambda pick: desk.save([pick], final=True))
