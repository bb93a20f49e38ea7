"""The dashboard's frame: its pages, and errors in plain words."""

import streamlit as st

from dashboards.common import plain, project
from dashboards.views import domains, sparql, words
from ontology.errors import MetaphorKGError

st.set_page_config(f"{project().path.name} · MetaphorKG", layout="wide")
st.html("<style>.stMainBlockContainer { padding-top: 4rem }</style>")
pages = [
    st.Page(domains.show, title="Domains", url_path="domains", default=True),
    st.Page(words.show, title="Words", url_path="words"),
    st.Page(sparql.show, title="SPARQL", url_path="sparql"),
]
try:
    st.navigation(pages, position="top").run()
except MetaphorKGError as error:
    st.error(plain(str(error)))
