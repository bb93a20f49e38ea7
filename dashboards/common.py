"""What every page needs: the open project, and ways to show users' text as text."""

import os
import re
from collections.abc import Callable
from typing import cast

import pandas as pd
import streamlit as st

from kgbuilder import Project
from kgbuilder.spreadsheets import as_csv

ACCENT = "#a8324e"


@st.cache_resource(show_spinner=False)
def project() -> Project:
    return Project(os.environ["METAPHORKG_PROJECT"])


def select(query: str) -> pd.DataFrame:
    return cast(pd.DataFrame, project().query(query))


def download(name: str, table: Callable[[], pd.DataFrame]) -> None:
    def content() -> bytes:
        frame = table()
        return as_csv(list(frame.columns), frame.to_numpy().tolist())

    st.download_button("Download as CSV", content, f"{name}.csv", key=name, on_click="ignore")


def plain(text: str) -> str:
    """For the places where Streamlit reads Markdown. In code spans it finds no links either."""
    return "  \n".join(_code(line) for line in text.split("\n") if line.strip())


def _code(line: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
