"""The map from domains to stages."""

from urllib.parse import quote

import altair as alt
import pandas as pd
import streamlit as st

from dashboards.common import ACCENT, project, select

_BASES = {
    "Any link": "mkg:linkedStage",
    "Stated": "mkg:stage",
    "Judged by people": "mkg:judgedStage",
    "Suggested": "mkg:suggestedStage",
}
_EXPLAINED = {
    "Any link": "Stages that are stated, judged by people, or suggested by a model.",
    "Stated": "Stages stated in a seed sheet or in Protégé.",
    "Judged by people": "Stages gathered from people's judgements of sentences.",
    "Suggested": "Stages from the model-labelled lexicon, or from a model's judgements.",
}
_DOMAINS = {
    "Source": "?seed mkg:sourceDomain/skos:broader* ?d FILTER NOT EXISTS { ?d skos:broader [] }",
    "Finer source": "?seed mkg:sourceDomain ?d",
    "Target": "?seed mkg:targetDomain ?d",
}
_NO_STAGE = "no stage"


def show() -> None:
    stages = list(select("SELECT ?name { [] mkg:order ?n ; mkg:name ?name } ORDER BY ?n")["name"])
    st.title("Domains and stages" if stages else "Domains", anchor=False)
    _totals()
    with st.container(horizontal=True, gap="large"):
        level = st.segmented_control("Domains", list(_DOMAINS), default="Source", required=True)
        basis = "Any link"
        if stages:
            basis = st.segmented_control("Stages", list(_BASES), default=basis, required=True)
    links = select(f"""SELECT DISTINCT ?domain ?stage ?word ?uses {{
        ?seed a mkg:SeedMetaphor ; mkg:form ?word ; mkg:count ?uses . {_DOMAINS[level]} .
        ?d mkg:name ?domain OPTIONAL {{ ?seed {_BASES[basis]}/mkg:involves/mkg:name ?stage }} }}""")
    if links.empty:
        st.info(
            "No seed has such a domain yet. Add the columns `source` and `target` to its sheet."
        )
        return
    links["stage"] = links["stage"].fillna(_NO_STAGE if stages else "seeds")
    left, right = st.columns([3, 2], gap="large")
    with left:
        chart = _map(links, [*stages, _NO_STAGE] if stages else ["seeds"])
        picked = st.altair_chart(chart, on_select="rerun", key=f"map {level} {basis}")
        transitions = " A transition counts at both its ends."
        st.caption("Seeds in each cell. " + (_EXPLAINED[basis] + transitions if stages else ""))
    with right:
        for cell in picked["selection"].get("cell", ()):
            links = links[(links["domain"] == cell["domain"]) & (links["stage"] == cell["stage"])]
        _words(links)


def _totals() -> None:
    kinds = {"Seeds": "SeedMetaphor", "Collocations": "Collocation", "Judgements": "Judgement"}
    with st.container(horizontal=True):
        for name, kind in kinds.items():
            st.metric(name, f"{select(f'SELECT (COUNT(*) AS ?n) {{ ?s a mkg:{kind} }}').n[0]:,}")
    if project().query("ASK { [] mkg:coder [ a mkg:Model ] }"):
        st.caption("Some or all of the judgements are a model's. Those give suggestions only.")


def _map(links: pd.DataFrame, stages: list[str]) -> alt.LayerChart:
    cells = links.groupby(["domain", "stage"], as_index=False).agg(
        seeds=("word", "size"), uses=("uses", "sum")
    )
    sizes = links.groupby("domain")["word"].nunique()
    domains = list(sizes.sort_values(ascending=False, kind="stable").index)
    shown = [stage for stage in stages if stage != _NO_STAGE or stage in set(cells["stage"])]
    picked = alt.selection_point("cell", fields=["domain", "stage"], toggle=False)
    axis = alt.Axis(orient="top", labelAngle=0 if len(shown) < 8 else -40, labelFlush=False)
    base = alt.Chart(cells, height=alt.Step(26)).encode(
        x=alt.X("stage:N", title=None, scale=alt.Scale(domain=shown), axis=axis),
        y=alt.Y(
            "domain:N", title=None, sort=domains, axis=alt.Axis(labelLimit=200, labelFlush=False)
        ),
        tooltip=["domain", "stage", "seeds", "uses"],
    )
    shade = alt.Scale(range=["#fbeef1", ACCENT], domainMin=0, interpolate="rgb")
    squares = base.mark_rect(cornerRadius=3, stroke="white", cursor="pointer").encode(
        color=alt.Color("seeds:Q", scale=shade, legend=None),
        opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35)),
    )
    dark = alt.when(alt.datum.seeds > int(cells["seeds"].max()) * 0.55)
    numbers = base.mark_text(cursor="pointer").encode(
        text="seeds:Q", color=dark.then(alt.value("white")).otherwise(alt.value("#333"))
    )
    return alt.LayerChart(layer=[squares.add_params(picked), numbers])


def _words(links: pd.DataFrame) -> None:
    words = links.groupby(["word", "uses"], as_index=False).agg(
        domains=("domain", lambda names: ", ".join(sorted(set(names))))
    )
    words["open"] = [f"words?word={quote(word)}" for word in words["word"]]
    st.dataframe(
        words.sort_values("uses", ascending=False, kind="stable"),
        hide_index=True,
        height=min(560, 35 * len(words) + 38),
        column_config={"open": st.column_config.LinkColumn("", display_text="sentences")},
    )
    st.caption("Click a cell to see only its seeds. Uses are raw counts, literal ones included.")
