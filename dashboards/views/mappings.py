"""The network, the hierarchy of domains, conceptual metaphors, and the stages as a path."""

from dataclasses import replace

import streamlit as st

from dashboards import sentences
from dashboards.common import heading, project, remember, tabs
from dashboards.widgets import Pick, draw, graph
from kgbuilder.browsing.mappings import hierarchy, mappings
from kgbuilder.browsing.network import network
from kgbuilder.browsing.selection import Selection, commonest_words
from kgbuilder.reporting.material import Material


def show() -> None:
    material = project().material()
    heading(
        "Mappings",
        "How domains, words and their company hang together. Everything leads to its sentences.",
    )
    views = {"Network": _network, "Domains": _domains, "Conceptual metaphors": _metaphors}
    views |= {"Stages": _path} if material.stages else {}
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="bottom"
    ):
        view = tabs(*views)
        selection = sentences.filters()
    views[view](material, selection)


def _chosen(pick: Pick) -> None:
    """A first click opens a node, and a second one closes it."""
    opened, node = st.query_params.get_all("open"), pick.get("node")
    again = all(
        st.query_params.get(name, "") == pick["pick"].get(name, "") for name in sentences.PICKED
    )
    if node:
        opened = [own for own in opened if own != node] + [node] * (node not in opened or not again)
    remember(**dict.fromkeys(sentences.PICKED) | pick["pick"], open=opened)


def _network(material: Material, selection: Selection) -> None:
    opened = st.query_params.get_all("open")
    found = network(material, selection.uses(material), opened)
    left, right = st.columns([5, 3], gap="large")
    with left:
        graph(
            [node | {"open": key in opened} for key, node in found.nodes.items()],
            list(found.edges.values()),
            "network",
            _chosen,
        )
        st.caption(
            "Coloured circles are source domains, squares "
            f"{'stages' if material.stages else 'targets'}, grey circles seeds and hollow "
            "ones collocates. Click to open or close; drag to move; Ctrl and the wheel zoom."
        )
    with right:
        narrowed = replace(sentences.picked(selection), beneath="")
        sentences.show(narrowed.uses(material), sentences.title_of(narrowed), 520)


def _domains(material: Material, selection: Selection) -> None:
    selection = replace(selection, beneath=st.query_params.get("beneath", ""))
    left, right = st.columns([5, 3], gap="large")
    with left:
        role = st.radio(
            "Domains",
            ["source", "target"],
            horizontal=True,
            key="role",
            bind="query-params",
            format_func=str.capitalize,
            label_visibility="collapsed",
        )
        draw("tree", hierarchy(material, role), selection.beneath)
        st.caption(
            "With the number of seeds in and beneath each. Rename, merge and move them on "
            "the Project page."
        )
    with right:
        sentences.show(selection.uses(material), sentences.title_of(selection), 560)


def _metaphors(material: Material, selection: Selection) -> None:
    if not (found := {own.name: own for own in mappings(material)}):
        st.info(
            "No seed has both the source and the target of a conceptual metaphor in the "
            "lexicon. Give the seed sheet `source` and `target` columns."
        )
        return
    left, right = st.columns(2, gap="large")
    with left:
        own = found[
            st.selectbox(
                "Conceptual metaphor, the best attested first",
                list(found),
                key="metaphor",
                bind="query-params",
            )
        ]
        seeds = [seed for seed in material.attested if seed.term in own.seeds]
        draw("mapping", own, seeds[0].sources[0], [seed.word for seed in seeds[:15]])
    with right:
        sentences.show(
            [use for use in selection.uses(material) if use.item.seed in own.seeds],
            "Its words in use",
            560,
        )


def _path(material: Material, selection: Selection) -> None:
    uses, steps = selection.uses(material), []
    for stage in material.view.scheme.stages:
        own = [use for use in uses if stage.name in use.stages]
        steps.append((stage, len(own), commonest_words(own, 6)))
    narrowed = replace(
        selection,
        stage=st.query_params.get("stage", material.stages[0]),
        word=st.query_params.get("word", ""),
    )
    draw("path", steps, narrowed.stage)
    sentences.show(narrowed.uses(material), sentences.title_of(narrowed))
