"""What every page needs: the open project, and ways to show users' text as text."""

import os
import re
from typing import cast

import pandas as pd
import streamlit as st

from kgbuilder import Project

ACCENT = "#a8324e"


@st.cache_resource(show_spinner=False)
def project() -> Project:
    return Project(os.environ["METAPHORKG_PROJECT"])


def select(query: str) -> pd.DataFrame:
    return cast(pd.DataFrame, project().query(query))


def plain(text: str) -> str:
    """For the places where Streamlit reads Markdown. In code spans it finds no links either."""
    return "  \n".join(_code(line) for line in text.split("\n") if line.strip())


def _code(line: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
