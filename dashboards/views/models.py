"""Training and comparing classifiers on the project's judgements."""

import pandas as pd
import streamlit as st

from dashboards.common import download, explained, heading, plain, project, working
from dashboards.widgets import Pick, draw, stage_names
from kgbuilder.judging.records import Item

_FOR_VERDICTS = ["maxent", "cascade", "rules", "crf", "naive-bayes", "adaboost", "geometry", "bert"]
_FOR_SETS = [
    "svm-rest",
    "svm-pairwise",
    "svm-kmeans",
    "svm-sphere",
    "svm-dag",
    "maxent",
    "mlp",
    "tree",
]
_MISTAKES = 40


def show() -> None:
    own = project()
    heading(
        "Models",
        "Classifiers learn from this project's judgements. Each is scored on documents that "
        "it has not seen.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox(
            "Predict",
            ["verdict", "source", "target", *["stage"] * bool(stage_names())],
            key="predict",
            bind="query-params",
            width=140,
        )
        choices = _FOR_VERDICTS if label == "verdict" else _FOR_SETS
        names = st.multiselect(
            "Models; the first is the one that is saved, and taken apart",
            choices,
            choices[:1],
            key=f"models {label}",
        )
        compare = st.button("Compare", type="primary", disabled=not names)
        train = st.button("Train and save", disabled=not names)
    ablation = st.checkbox("Also try the first without each group of features", True)
    with explained():
        if compare:
            with working("Comparing"):
                table = own.evaluate(model=names, label=label, ablation=ablation, details=True)
            details = pd.DataFrame(table.attrs.pop("details"))
            st.session_state.update(compared=table, details=details, cell=None)
        if train:
            with working("Training"):
                st.success(
                    plain(
                        str(
                            own.train(
                                model=names[0],
                                label=label,
                                name=names[0] if label == "verdict" else f"{names[0]}-{label}",
                            )
                        )
                    )
                )
    if "compared" not in st.session_state:
        st.info(
            "Press Compare to see scores, what each group of features adds, and the "
            "sentences that a model gets wrong."
        )
        return
    table = st.session_state["compared"]
    draw("scores", table.to_dict("records"))
    st.caption(plain(table.attrs["method"]))
    download("comparison", lambda: table)
    _errors(
        st.session_state["details"], [name for name in table["model"] if " without " not in name]
    )


def _cell(pick: Pick) -> None:
    st.session_state["cell"] = pick


def _errors(details: pd.DataFrame, names: list[str]) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.subheader("Confusion", anchor=False)
        name = st.selectbox("Of the model", names)
        usual = details["label"].value_counts().index[:8]
        pairs = details[["label", name]].where(details[["label", name]].isin(list(usual)), "other")
        draw("confusion", pd.crosstab(pairs["label"], pairs[name]), on_pick=_cell)
        st.caption("Click a cell for its sentences.")
    cell = st.session_state["cell"]
    rows = (
        details[(pairs["label"] == cell["label"]) & (pairs[name] == cell["predicted"])]
        if cell
        else details[details["label"] != details[name]]
    )
    with right:
        st.subheader(f"{'In this cell' if cell else 'Errors'}: {len(rows):,}", anchor=False)
        with st.container(height=420, border=False):
            draw(
                "mistakes",
                [
                    (_item(row["text"], row["word"], row["start"]), row["label"], row[name])
                    for row in rows[:_MISTAKES].to_dict("records")
                ],
            )


def _item(text: str, word: str, start: int) -> Item:
    return Item("", "", word, text, start, start + len(word))
