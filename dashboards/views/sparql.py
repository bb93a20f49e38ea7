"""A SPARQL editor, with saved queries, the schema, and three views of an answer."""

import json
import re

import pandas as pd
import streamlit as st

from dashboards.common import download, explained, heading, project, remember, working
from dashboards.widgets import Pick, draw, editor, graph, stage_names
from kgbuilder import MetaphorKGError
from kgbuilder.browsing.schema import completions, reference
from ontology.sparql.messages import Request
from ontology.sparql.results import as_rows, as_w3c
from ontology.sparql.saved import question

_SHOWN, _BARS, _EDGES, _IN_ADDRESS = 10_000, 40, 80, 4000


def _run(pick: Pick) -> None:
    st.session_state["query"] = pick["query"]
    remember(query=pick["query"] if len(pick["query"]) <= _IN_ADDRESS else "")


def _saved_queries() -> str:
    own = project().queries()
    saved = {
        name: text for name, text in own.items() if stage_names() or "stage" not in text.lower()
    }
    first = saved["seeds" if "seeds" in saved else "top-collocations"]

    def chosen() -> None:
        if name := st.session_state["saved query"]:
            _run({"query": saved[name]})

    def title(name: str) -> str:
        return f"{name}: {question(saved[name])}" if saved[name].startswith("# ") else name

    st.selectbox(
        "Saved queries",
        list(saved),
        None,
        title,
        "saved query",
        on_change=chosen,
        placeholder="Start from a question",
        label_visibility="collapsed",
    )
    return str(st.session_state.setdefault("query", st.query_params.get("query", first)))


def show() -> None:
    heading(
        "SPARQL",
        "Ask the graph anything. Queries only read, and the usual prefixes need no PREFIX line.",
    )
    left, right = st.columns([5, 2], gap="large")
    with left:
        query, results, message = _saved_queries(), None, ""
        place = st.container()
        try:
            with working("Running"):
                results = as_w3c(project().answer(Request(query)))
        except MetaphorKGError as error:
            st.error("The query was not answered.")
            st.code(message := str(error), language=None, wrap_lines=True)
        with place:
            fault = re.search(r"line (\d+), column (\d+)", message)
            editor(query, completions(), (int(fault[1]), int(fault[2])) if fault else None, _run)
    with right:
        with st.container(height=390):
            draw("terms", reference(with_stages=bool(stage_names())))
        with st.popover("Save the query that last ran"), st.form("save", border=False), explained():
            name = st.text_input("Name", placeholder="my-query")
            if st.form_submit_button("Save"):
                project().save_query(name, query)
                st.success("Saved. It is in the list from the next run on.")
    if results:
        _answer(results)


def _answer(results: dict[str, object]) -> None:
    table, whole = as_rows(results, project().names), as_rows(results)
    frame = pd.DataFrame(table.rows[:_SHOWN], columns=table.columns)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "As",
            ["Table", "Chart", "Graph"],
            default="Table",
            required=True,
            key="as",
            bind="query-params",
            label_visibility="collapsed",
        )
        st.caption(
            f"Rows: {len(table.rows):,}."
            + f" The first {_SHOWN:,} are shown." * (len(table.rows) > _SHOWN)
        )
        download("answer", lambda: pd.DataFrame(whole.rows, columns=whole.columns, dtype=object))
        st.download_button(
            "Download as JSON",
            lambda: json.dumps(results, ensure_ascii=False),
            "answer.json",
            on_click="ignore",
        )
    numbers = list(frame.select_dtypes("number"))
    names = frame.drop(columns=numbers).fillna("").astype(str)
    if view == "Table":
        mixed = [name for name in frame if frame[name].dtype == object]
        st.dataframe(frame.astype(dict.fromkeys(mixed, "string")), hide_index=True)
    elif view == "Chart" and numbers and len(frame):
        column = st.selectbox("Bars", numbers, width=240)
        labels = [" · ".join(row[:2]) for row in names.to_numpy().tolist()]
        draw("bars", list(zip(labels, frame[column].fillna(0), strict=True))[:_BARS])
        st.caption(f"The first {_BARS} rows.")
    elif view == "Graph" and names.shape[1] > 1:
        _as_graph(names[:_EDGES])
    else:
        st.info("A chart needs a column of numbers, and a graph two columns of names.")


def _as_graph(names: pd.DataFrame) -> None:
    triples = list(names) == ["subject", "predicate", "object"]
    pairs = [
        (row[0], row[2 if triples else 1], row[1] * triples)
        for row in names.to_numpy().tolist()
        if row[0] and row[1]
    ]
    ends = dict.fromkeys(name for pair in pairs for name in pair[:2])
    nodes = [
        {"id": f"n{name}", "kind": "word", "label": name, "gloss": "", "size": 1} for name in ends
    ]
    graph(
        nodes,
        [{"from": f"n{a}", "to": f"n{b}", "weight": 1, "label": label} for a, b, label in pairs],
        "answer",
        lambda _: None,
    )
    st.caption(f"The first {_EDGES} rows, each as a link between its first two names.")
