"""A word's meanings, collocates and sentences."""

from html import escape

import pandas as pd
import streamlit as st

from dashboards.common import ACCENT, download, project, select
from ontology.terms import text

_LINES = 100
_STYLE = f"""<style>
.lines {{ width: 100%; border-collapse: collapse; table-layout: auto }}
.lines td {{ padding: .3em 0; border: 0; border-bottom: 1px solid #8883; vertical-align: top }}
.lines .left {{ text-align: right; width: 42% }}
.lines .match {{ white-space: nowrap; text-align: center; padding: .3em .4em }}
.lines .source {{ opacity: .6; font-size: .75em; padding-left: 1em; overflow-wrap: anywhere }}
.lines b, .use b {{ color: {ACCENT} }}
.use {{ margin: 0 0 .7em }} .use small {{ display: block; opacity: .6 }}
</style>"""


def show() -> None:
    st.html(_STYLE)
    st.title("Words", anchor=False)
    query = (
        "SELECT ?word { [] a mkg:SeedMetaphor ; mkg:form ?word ; mkg:count ?n } ORDER BY DESC(?n)"
    )
    asked = st.session_state.setdefault("first word", st.query_params.get("word"))
    choices = list(dict.fromkeys([*filter(None, [asked]), *select(query)["word"]]))
    with st.container(horizontal=True, gap="large"):
        word = st.selectbox("A seed, or type any word", choices, accept_new_options=True)
        span = st.slider("Words on each side", 1, 10, 5)
    if not word:
        return
    st.query_params["word"] = word
    _meanings(word)
    own = project()
    lines = own.kwic(word, limit=_LINES)
    if lines.empty:
        st.info("The corpus never uses this word.")
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        collocate = _collocates(word, span)
    with right:
        _examples(word, collocate)
    st.subheader("Concordance", anchor=False)
    st.caption(f"{len(lines):,} of {lines.attrs['hits']:,} uses, literal ones included.")
    download("concordance", lambda: own.kwic(word, limit=0))
    st.html(f"<table class='lines'>{''.join(map(_line, lines.to_numpy().tolist()))}</table>")


def _meanings(word: str) -> None:
    senses = select(f"""SELECT ?source ?basic ?figurative {{ [] mkg:form {text(word)} ;
        ontolex:sense [ mkg:sourceDomain/mkg:name ?source ; mkg:basicMeaning ?basic ;
          mkg:figurativeMeaning ?figurative ] }}""")
    for source, basic, figurative in senses.to_numpy().tolist():
        credit = f"{source} · from the model-labelled lexicon"
        st.html(
            f"<p class='use'>{escape(f'{basic} → {figurative}')}<small>{escape(credit)}</small>"
        )


def _collocates(word: str, span: int) -> str | None:
    st.subheader("Collocates", anchor=False)
    frame = project().collocates(word, span=span)
    bars = st.column_config.ProgressColumn("logDice", format="%.2f", min_value=0, max_value=14)
    picked = st.dataframe(
        frame.round(3),
        hide_index=True,
        column_config={"log_dice": bars},
        on_select="rerun",
        selection_mode="single-row",
        key=f"collocates {word} {span}",
    )
    st.caption(frame.attrs["convention"])
    download("collocates", lambda: frame)
    return next((str(frame["collocate"][row]) for row in picked["selection"]["rows"]), None)


def _examples(word: str, collocate: str | None) -> None:
    st.subheader("Sentences", anchor=False)
    beside = f"; mkg:collocation/mkg:collocate {text(collocate)}" if collocate else ""
    uses = select(f"""SELECT ?sentence ?start ?end ?document
        (GROUP_CONCAT(DISTINCT COALESCE(?said, ""); separator="; ") AS ?judged) {{
        ?seed mkg:form {text(word)} . ?use mkg:seed ?seed ; mkg:sentence ?sentence {beside} .
        OPTIONAL {{ ?use mkg:start ?start ; mkg:end ?end }}
        OPTIONAL {{ ?use mkg:document ?document }}
        OPTIONAL {{ ?j mkg:about ?use ; mkg:verdict ?verdict ; mkg:coder ?who . ?who mkg:name ?coder
            OPTIONAL {{ ?j mkg:stage/mkg:name ?stage }}
            BIND (CONCAT(?verdict, COALESCE(CONCAT(", ", ?stage), ""), " (", ?coder,
                IF(EXISTS {{ ?who a mkg:Model }}, ", a model)", ")")) AS ?said) }}
        }} GROUP BY ?sentence ?start ?end ?document ORDER BY DESC(?judged != "") ?sentence""")
    if uses.empty:
        st.info("The graph keeps examples for seeds and their top collocations. See below for all.")
        return
    with st.container(height=400, border=False):
        st.html("".join(map(_use, uses.head(_LINES).to_numpy().tolist())))
    st.caption("Tick a collocate to see only its sentences.")


def _use(row: list[str]) -> str:
    sentence, start, end, document, judged = row
    first, last = (0, 0) if pd.isna(start) else (int(start), int(end))
    before, word, after = map(escape, (sentence[:first], sentence[first:last], sentence[last:]))
    about = f"{judged or 'unjudged'} · {'not in the corpus' if pd.isna(document) else document}"
    return f"<p class='use'>{before}<b>{word}</b>{after}<small>{escape(about)}</small></p>"


def _line(row: list[str]) -> str:
    left, match, right, document, part = map(escape, row)
    source = document if part == "body" else f"{document}, {part}"
    return (
        f"<tr><td class='left'>{left}<td class='match'><b>{match}</b><td>{right}"
        f"<td class='source'>{source}"
    )
