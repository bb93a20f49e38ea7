"""A SPARQL box, with the saved queries to start from."""

import pandas as pd
import streamlit as st

from dashboards.common import download, project
from ontology.errors import MetaphorKGError
from ontology.sparql.messages import Request
from ontology.sparql.results import as_rows, as_w3c
from ontology.sparql.saved import question, saved_queries

_SHOWN = 10_000


def show() -> None:
    st.title("SPARQL", anchor=False)
    saved = saved_queries()
    name = st.selectbox(
        "Start from a question",
        list(saved),
        list(saved).index("seeds"),
        format_func=lambda name: question(saved[name]),
    )
    st.html("<style>textarea { font-family: monospace !important }</style>")
    with st.form("query", border=False):
        query = st.text_area("Query", saved[name], height=280, key=f"query {name}")
        st.form_submit_button("Run", type="primary")
    try:
        results = as_w3c(project().answer(Request(query)))
    except MetaphorKGError as error:
        st.error("The query was not answered.")
        st.code(str(error), language=None)
        return
    table = as_rows(results, project().names)
    st.dataframe(pd.DataFrame(table.rows[:_SHOWN], columns=table.columns), hide_index=True)
    cut = f" The first {_SHOWN:,} are shown." * (len(table.rows) > _SHOWN)
    st.caption(f"Rows: {len(table.rows):,}.{cut}")
    whole = as_rows(results)
    download(name, lambda: pd.DataFrame(whole.rows, columns=whole.columns, dtype=object))
