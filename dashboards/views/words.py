"""Any word: its meanings, collocates, concordance and profile, beside another word or with one."""

from collections import Counter
from functools import partial

import streamlit as st

from dashboards import sentences
from dashboards.common import doing, download, heading, project, remember, tabs, working
from dashboards.widgets import draw
from kgbuilder.browsing import words
from kgbuilder.browsing.selection import Selection
from kgbuilder.detecting.glossaries import keys_of
from kgbuilder.judging.items import seed_named
from kgbuilder.reporting.material import Material

_LINES = 100


def _chooser(label: str, name: str, choices: list[str], default: str | None) -> str | None:
    """A list that also takes any text, which Streamlit's own binding would drop from the
    address."""
    asked = st.query_params.get(name, default)
    if asked != st.session_state.get(key := f"chosen {name}"):
        st.session_state[key] = asked

    def chosen() -> None:
        remember(
            **{name: st.session_state[key]},
            **dict.fromkeys(("collocate", "stage", "target") * (name == "word")),
        )

    options = list(dict.fromkeys([*filter(None, [asked]), *choices]))
    return st.selectbox(
        label,
        options,
        None,
        key=key,
        accept_new_options=True,
        on_change=chosen,
        placeholder="Type a word",
        width=300,
    )


def show() -> None:
    own = project()
    material, seeds = own.material(), [seed.word for seed in own.material().attested]
    heading("Word", "Search for any word or phrase, in either script and in any inflection.")
    left, right = st.columns([1, 2.6], gap="large")
    with left:
        if not (
            word := _chooser("A seed, or type any word", "word", seeds, next(iter(seeds), None))
        ):
            return
        hits, seed = (
            own.kwic(word, limit=1).attrs["hits"],
            material.seeds.get(seed_named(material.view, word)),
        )
        share = (
            f" A model takes about {seed.share:.0%} for metaphorical."
            if seed and seed.share is not None
            else ""
        )
        st.caption(
            f"{hits:,} uses.{share}"
            + " Build again, on the Project page, to bring this seed into the graph."
            * bool(seed and not seed.language)
        )
        if not seed:
            st.button(
                "Add it as a seed", on_click=doing(own.add_seeds, word), icon=":material/add:"
            )
    with right:
        glossary = own.glossary()
        draw(
            "senses",
            word,
            [
                (sense, glossary.path(sense.source))
                for sense in glossary.senses.get(keys_of([word])[0], ())
            ],
        )
    if not hits:
        st.info("The corpus never uses this word.")
        return
    views = {
        "Collocates": _collocates,
        "Concordance": _concordance,
        "Stages" if material.stages else "Targets": _profile,
        "Side by side": _versus,
        "Geometry": _geometry,
    }
    views[tabs(*views)](material, seed.word if seed else word)


def _collocates(material: Material, word: str) -> None:
    left, right = st.columns(2, gap="large")
    chosen = st.query_params.get("collocate", "")
    with left:
        span = st.slider(
            "Words on each side",
            1,
            10,
            min(10, project().lookup().counting.span),
            key="span",
            bind="query-params",
        )
        frame = project().collocates(word, span=span)
        draw("collocates", frame[:50].to_dict("records"), chosen)
        st.caption(frame.attrs["convention"])
        download("collocates", lambda: frame)
    with right:
        if uses := Selection(word=word, collocate=chosen).uses(material):
            sentences.show(uses, " + ".join(filter(None, (word, chosen))), 700)
        else:
            st.caption("Its uses, literal ones included.")
            draw(
                "concordance",
                words.lines_with(project().kwic(word, limit=5000 if chosen else 30), chosen)[
                    :30
                ].to_dict("records"),
            )


def _concordance(_: Material, word: str) -> None:
    lines = project().kwic(word, limit=_LINES)
    st.caption(
        f"{len(lines):,} of {lines.attrs['hits']:,} uses, literal ones included. The download "
        "has them all."
    )
    download("concordance", partial(project().kwic, word, limit=0))
    draw("concordance", lines.to_dict("records"))


def _profile(material: Material, word: str) -> None:
    far, uses = "stage" if material.stages else "target", Selection(word=word).uses(material)
    if not (counts := Counter(name for use in uses for name in getattr(use, f"{far}s"))):
        st.info(
            "A word has a profile once it is a seed, and some of its uses are judged or "
            "suggested to be metaphorical."
        )
        return
    left, right = st.columns(2, gap="large")
    with left:
        draw("profile", [(name, counts[name]) for name in material.stages or counts], far)
        st.caption("Its metaphorical uses, judged and suggested. Click a bar for its sentences.")
    with right:
        narrowed = Selection(word=word, **{far: st.query_params.get(far, "")})
        sentences.show(narrowed.uses(material), sentences.title_of(narrowed), 500)


def _versus(material: Material, word: str) -> None:
    seeds = [
        seed.word
        for seed in material.attested
        if seed.word != word and seed.word.isascii() == word.isascii()
    ]
    if other := _chooser("Beside", "other", seeds, next(iter(seeds), None)):
        first, second = (project().collocates(own, top=300) for own in (word, other))
        both = words.side_by_side(first, second, top=8)
        draw("versus", word, other, both.to_dict("records"))
        st.caption(
            "Bars are logDice, and numbers are counts. What the two words share lies in the middle."
        )


def _geometry(material: Material, word: str) -> None:
    nearby = list(project().collocates(word)["collocate"])
    if partner := _chooser("Paired with", "collocate", nearby, next(iter(nearby), None)):
        with working("Measuring the corpus's space"):
            found = words.geometry(material.corpus, word, partner)
        left, right = st.columns(2, gap="large")
        with left:
            cosine = min(found["cosine NV"], 1)
            draw("angle", word, partner, cosine, (1 - cosine**2) ** 0.5, cosine)
            st.caption(
                "The two words, in a space made of their own strongest contexts. The wider "
                "the angle, the less company they share. In the table, V is the word and N "
                "its partner; M, X and C are that space's mean, maximum and centre."
            )
        with right, st.container(height=420, border=False):
            draw(
                "table",
                ["Feature", "Value"],
                [(name, f"{value:.3f}") for name, value in found.items()],
            )
