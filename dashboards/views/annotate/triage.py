"""Quick decisions on collocations, and on the seeds that `discover` proposes."""

import streamlit as st

from dashboards.common import doing, explained, plain, project, working
from dashboards.views.annotate import desk
from dashboards.widgets import Pick, draw
from kgbuilder.judging.items import item_id
from kgbuilder.judging.seeds import NewSeed, metaphorical_collocates, not_yet_seeds

_ROWS = 12
_ANSWERS: dict[str, Pick] = {
    "Literal": {"verdict": "literal"},
    "Seed only": {"verdict": "metaphorical", "collocate_is_metaphorical": False},
    "Both": {"verdict": "metaphorical", "collocate_is_metaphorical": True},
    "Off-topic": {"verdict": "off-topic"},
}


def collocations(_: str) -> None:
    own = project()
    view, offers = own.view(), own.offers("collocations", _ROWS)
    st.caption("Each seed's best collocations come first. Which of the two words is metaphorical?")
    rows = [
        (
            (o.item.word, o.item.collocate),
            o.example or "A model found none of its sentences metaphorical.",
            [(label, {"id": item_id(view, o.item)} | said) for label, said in _ANSWERS.items()],
        )
        for o in offers
    ]
    draw("triage", rows, on_pick=lambda pick: desk.save([pick]))
    if not offers:
        st.success("Every collocation has been judged or handed out.")
    if waiting := not_yet_seeds(view, metaphorical_collocates(view)):
        st.button(
            plain(f"Make seeds of {', '.join(waiting[:8])}" + "…" * (len(waiting) > 8)),
            on_click=doing(own.add_seeds, waiting),
        )


def _decide(pick: Pick) -> None:
    table = st.session_state["discovered"]
    with explained():
        for row in (
            table[table["word"] == pick["word"]].to_dict("records") if pick["accept"] else ()
        ):
            project().add_seeds([NewSeed.proposed(row)])
            st.toast(plain(f"{row['word']} is a seed. Build again to count it."))
        st.session_state["discovered"] = table[table["word"] != pick["word"]]


def seeds(_: str) -> None:
    st.caption(
        "A model reads the corpus for words that are used metaphorically, and are not yet seeds."
    )
    if st.button("Look for new seeds", type="primary"):
        with working("Reading the corpus"):
            st.session_state["discovered"] = project().discover(top=100)
    if (table := st.session_state.get("discovered")) is not None:
        rows = [
            (
                (row.word,),
                f"{row.examples[0]} — {row.source or 'unknown source'}, {row.hits:,} uses",
                [
                    (label, {"word": row.word, "accept": label == "Accept"})
                    for label in ("Accept", "Pass")
                ],
            )
            for row in table.fillna("")[:_ROWS].rename(columns={"count": "hits"}).itertuples()
        ]
        draw("triage", rows, on_pick=_decide)
        if not rows:
            st.info("There are no more proposals.")
