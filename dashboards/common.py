"""What every page needs: the open project, its progress, the address bar, and safe text."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from kgbuilder import MetaphorKGError, Project
from kgbuilder.spreadsheets import as_csv

_listener = threading.local()


def _tell(message: str) -> None:
    if hasattr(_listener, "tell"):
        _listener.tell(message)


@st.cache_resource(show_spinner=False)
def project() -> Project:
    return Project(os.environ["METAPHORKG_PROJECT"], _tell)


@contextmanager
def working(label: str) -> Iterator[None]:
    """Shows the project's progress to the tab that asked for the job."""
    with st.spinner(label, show_time=True):
        line = st.empty()
        _listener.tell = line.text
        try:
            yield
        finally:
            del _listener.tell
        line.empty()


@contextmanager
def explained() -> Iterator[None]:
    """An error of the user's is shown where it arose, and the rest of the page goes on."""
    try:
        yield
    except MetaphorKGError as error:
        st.error(plain("\n".join(str(error).split("\n")[:20])))
    except OSError as error:
        st.error(plain(f"{error.filename or 'A file'}: {error.strerror}."))


def doing(
    action: Callable[..., object], *arguments: object, **options: object
) -> Callable[[], None]:
    """For a button's `on_click`, which runs before the page and outside its handling of errors."""

    def run() -> None:
        with explained():
            action(*arguments, **options)

    return run


def plain(text: str) -> str:
    """For the places where Streamlit reads Markdown. A word joiner keeps it from finding links."""
    unlinked = re.sub(r"(?<=[:.@<-])(?=\S)", "\u2060", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked).replace("\n", "  \n")


def heading(title: str, lead: str) -> None:
    st.title(title, anchor=False)
    st.caption(lead)


def tabs(*names: str) -> str:
    """The one that is open, which the address remembers. Only that one is computed."""
    chosen = st.segmented_control(
        "View",
        names,
        default=names[0],
        required=True,
        key="view",
        bind="query-params",
        label_visibility="collapsed",
    )
    return str(chosen)


def remember(**values: Any) -> None:
    """Puts values in the address, so that the view can be bookmarked. An empty one is removed."""
    for name, value in values.items():
        if value:
            st.query_params[name] = value
        else:
            st.query_params.pop(name, None)


def download(name: str, table: Callable[[], pd.DataFrame]) -> None:
    def content() -> bytes:
        frame = table()
        return as_csv(
            list(frame.columns), frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        )

    st.download_button(
        "Download as CSV",
        content,
        f"{name}.csv",
        key=f"csv {name}",
        on_click="ignore",
        icon=":material/download:",
    )
