"""Our own components. Users' text reaches them only through escaping templates, or as data."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import jinja2
import streamlit as st

from classifiers.detection.outputs import STAGES
from dashboards import colours
from dashboards.common import project, remember
from kgbuilder.browsing.words import gloss

_ASSETS = Path(__file__).parent / "assets"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters["thousands"] = "{:,.0f}".format
Pick = dict[str, Any]


@cache
def _component(name: str) -> Any:
    css, js = ((_ASSETS / file).read_text(encoding="utf-8") for file in ("parts.css", f"{name}.js"))
    return st.components.v2.component(name, html="<div class='root'></div>", css=css, js=js)


def stage_names() -> list[str]:
    return [stage.name for stage in project().view().scheme.stages] if project().exists else []


def _picked(key: str, then: Callable[[Pick], None]) -> None:
    if pick := st.session_state[key].get("pick"):
        if "page" in pick:
            st.session_state["going"] = pick
        else:
            then(pick)


def _mount(name: str, key: str, data: Any, on_pick: Callable[[Pick], None] | None) -> None:
    key = f"{name} {key}"
    then = on_pick or (lambda pick: remember(**pick))
    _component(name)(key=key, data=data, on_pick_change=partial(_picked, key, then))


def render(macro: str, *arguments: Any) -> str:
    stages = stage_names() or list(STAGES[1:])
    helpers = {
        "gloss": gloss,
        "domain_colour": colours.of_domain,
        "stage_colour": partial(colours.of_stage, stages=stages),
    }
    return str(
        getattr(_TEMPLATES.get_template("parts.html").make_module(helpers), macro)(*arguments)
    )


def draw(
    macro: str, *arguments: Any, key: str = "", on_pick: Callable[[Pick], None] | None = None
) -> None:
    """A macro of parts.html.

    A click on a `data-pick` goes to `on_pick`, or else into the address.
    """
    _mount("markup", key or macro, render(macro, *arguments), on_pick)


def graph(
    nodes: list[dict[str, Any]],
    edges: list[dict[str, Any]],
    key: str,
    on_pick: Callable[[Pick], None],
) -> None:
    stages = stage_names()
    for node in nodes:
        kind, name = node["kind"], node["label"]
        node["colour"] = (
            colours.of_domain(name)
            if kind == "source"
            else colours.of_stage(name, stages * (kind == "stage"))
        )
    _mount("graph", key, {"nodes": nodes, "edges": edges}, on_pick)


def editor(
    query: str, terms: list[str], error: tuple[int, int] | None, on_pick: Callable[[Pick], None]
) -> None:
    _mount("editor", "query", {"query": query, "terms": terms, "error": error}, on_pick)
