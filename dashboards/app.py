"""The dashboard's frame: its pages, links between them, and errors in plain words."""

import streamlit as st

from dashboards import warming
from dashboards.common import explained, project
from dashboards.views import annotate, detect, mappings, models, overview, practice, sparql, words
from dashboards.views import project as project_page

_STYLE = """<style>
.stMainBlockContainer { padding: 4.2rem 3rem 4rem; max-width: 96rem }
h1 { font-size: 1.9rem !important; padding: 0 !important }
h3 { font-size: 1.2rem !important; padding-bottom: 0 !important }
</style>"""
# They have no icons: Streamlit would fetch a page's from Google, to show it in the tab.
_PAGES = {
    "overview": ("", overview, "Overview"),
    "annotate": ("", annotate, "Annotate"),
    "detect": ("", detect, "Detect"),
    "project": ("", project_page, "Project"),
    "mappings": ("Explore", mappings, "Mappings"),
    "words": ("Explore", words, "Word"),
    "sparql": ("Explore", sparql, "SPARQL"),
    "models": ("More", models, "Models"),
    "practice": ("More", practice, "Practice"),
}
_WITHOUT_PROJECT = ("detect", "practice", "project")

st.set_page_config(f"{project().path.name} · MetaphorKG", layout="wide")
st.html(_STYLE)
exists, pages, groups = project().exists, {}, dict[str, list[st.Page]]()
for name, (group, view, title) in _PAGES.items():
    show = view.show if exists or name in _WITHOUT_PROJECT else project_page.show
    pages[name] = st.Page(show, title=title, url_path=name, default=name == "overview")
    groups.setdefault(group, []).append(pages[name])
page = st.navigation(groups, position="top")
if going := st.session_state.pop("going", None):
    st.switch_page(pages[going.pop("page")], query_params=going)
with explained():
    page.run()
warming.start()
