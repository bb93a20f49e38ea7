"""Loads what the other pages need while the first one is being read."""

import threading
from contextlib import suppress
from importlib import import_module

import streamlit as st

from dashboards.common import project
from kgbuilder import MetaphorKGError, Project
from kgbuilder.practice.questions import entries


def _warm(own: Project) -> None:
    with suppress(MetaphorKGError):
        own.detect(["a spark", "火花"])
        own.query("ASK {}")
        entries("en", of_love=True)
        for module in (
            "classifiers.active",
            "kgbuilder.learning.resources",
            "kgbuilder.judging.coefficients",
        ):
            import_module(module)


@st.cache_resource(show_spinner=False)
def start() -> None:
    threading.Thread(target=_warm, args=(project(),), daemon=True).start()
