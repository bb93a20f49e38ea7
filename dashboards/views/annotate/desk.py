"""One sentence at a time, from the queue or a random sample."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboards.common import doing, explained, plain, project, working
from dashboards.widgets import draw, stage_names
from kgbuilder.building.report import counted
from kgbuilder.judging.queue import Offer, sampled
from kgbuilder.judging.vocabulary import choices
from ontology.schema import VERDICTS

_BATCH, _LOW = 15, 6
_WAYS = {"Most useful next": "queue", "Random sample": "random"}
_BACKGROUND = ThreadPoolExecutor(1)


@dataclass
class Desk:
    offers: list[Offer] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    coming: Future[list[Offer]] | None = None
    """The next batch, which is chosen while the coder works on this one."""
    skipped: set[str] = field(default_factory=set)
    done: int = 0

    def refill(self, judged: set[str]) -> None:
        """`judged` may have grown in another tab."""
        self.offers = [offer for offer in self.offers if offer.item.term not in judged]
        if len(self.offers) <= _LOW and not self.coming:
            self.coming = _BACKGROUND.submit(project().offers, size=_BATCH, skipped=set(self.seen))
        if self.coming and (self.coming.done() or not self.offers):
            coming, self.coming = self.coming, None
            with working("Choosing the sentences that would teach the most"):
                self.offers += [o for o in coming.result() if o.item.term not in judged]
            self.seen |= {offer.item.term for offer in self.offers}


def _desk() -> Desk:
    desk: Desk = st.session_state.setdefault("desk", Desk())
    return desk


def put_back(offers: Sequence[Offer]) -> None:
    _desk().offers[:0] = [offer for offer in offers if offer.suggestion]
    _desk().done -= len(offers)


def save(said: list[dict[str, Any]], offers: Sequence[Offer] = (), *, final: bool = False) -> None:
    done = project().view().judged_by(st.session_state["coder"]) if offers else set()
    if again := [offer for offer in offers if offer.item.term in done]:
        st.toast(f"Already judged by you elsewhere, and left as it was: {len(again)}.")
        said = [own for own in said if own["id"].term not in done]
    with explained():
        if change := project().judge_all(said, coder=st.session_state["coder"], final=final):
            st.session_state.setdefault("saved", []).append((change, offers))
            _desk().done += len(offers)
        for offer in offers:
            _pass(offer)


def _pass(offer: Offer) -> None:
    _desk().offers = [own for own in _desk().offers if own.item.term != offer.item.term]
    _desk().seen.add(offer.item.term)


def _suggested(offer: Offer) -> dict[str, Any]:
    said = offer.suggestion or {}
    return {
        "source": said.get("source"),
        "target": said.get("target"),
        "stages": said.get("stages", [])[:1],
    }


def _request(offer: Offer, verdict: str) -> dict[str, Any]:
    """With what the form holds, or for a sentence that is not on it, with the suggestion."""
    state, term = st.session_state, offer.item.term
    said = {"id": offer.item, "verdict": verdict, "note": state.get(f"note {term}") or None}
    said["fields"] = {
        name: value
        for name in choices(project().view()).fields
        if (value := state.get(f"field {name} {term}"))
    }
    if verdict == "metaphorical":
        said |= {name: state.get(f"{name} {term}", own) for name, own in _suggested(offer).items()}
    if offer.collocation and (answer := state.get(f"collocate {term}")):
        said |= {
            "collocate": offer.collocation.collocate,
            "collocate_is_metaphorical": answer == "yes",
        }
    return said


def _judge(offer: Offer, verdict: str) -> None:
    save([_request(offer, verdict)], [offer])


def _accept_all(offers: list[Offer]) -> None:
    save([_request(own, (own.suggestion or {})["verdict"]) for own in offers], offers)


def show(coder: str) -> None:
    desk, own = _desk(), project()
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        way = st.radio(
            "Sentences",
            list(_WAYS),
            horizontal=True,
            key="way",
            bind="query-params",
            label_visibility="collapsed",
            captions=["What would teach a model most", "For estimating rates"],
        )
        progress = st.empty()
    if _WAYS[way] == "queue":
        desk.refill(judged := own.view().judged_by(coder))
        offers = desk.offers
        progress.caption(
            f"You have judged {counted(len(judged), 'item')}, "
            f"{desk.done:,} of them in this sitting."
        )
    else:
        offers, total = sampled(own.view(), coder, desk.skipped)
        progress.progress(
            1 - len(offers) / max(total, 1),
            f"{total - len(offers):,} of the sample's {total:,} are judged or skipped.",
        )
    if offers:
        _one(offers[0])
        _rest(offers)
    elif _WAYS[way] == "queue":
        st.success("Nothing is left in the queue. Add seeds or text on the Project page.")
    else:
        size = st.number_input("Uses to draw, as many of each seed", 10, 5000, 100, 10, width=260)
        st.button("Draw a sample", type="primary", on_click=doing(own.sample, size=total + size))


def _one(offer: Offer) -> None:
    term, suggested, listed = offer.item.term, _suggested(offer), choices(project().view())
    draw("focus", offer, offer.suggestion)
    with st.container(horizontal=True):
        for verdict in VERDICTS:
            likely = verdict == (offer.suggestion or {}).get("verdict")
            st.button(
                verdict.capitalize(),
                f"{verdict} {term}",
                on_click=_judge,
                args=(offer, verdict),
                shortcut=verdict[0],
                type="primary" if likely else "secondary",
            )
        st.button(
            "Skip", f"skip {term}", on_click=_skip, args=(offer,), shortcut="S", type="tertiary"
        )
    with st.container(horizontal=True):
        for name, names in (("source", listed.sources), ("target", listed.targets)):
            options = list(dict.fromkeys([*filter(None, [suggested[name]]), *names]))
            st.selectbox(
                f"{name.capitalize()}, if metaphorical",
                options,
                0 if suggested[name] else None,
                key=f"{name} {term}",
                accept_new_options=True,
                placeholder="Choose or type",
            )
        if stage_names():
            options = list(project().view().scheme.names.values())
            st.multiselect(
                "Stages or transitions",
                options,
                suggested["stages"],
                lambda own: own.replace("->", " → "),
                f"stages {term}",
            )
    with st.container(horizontal=True):
        if offer.collocation:
            st.segmented_control(
                plain(f"Is “{offer.collocation.collocate}” metaphorical too?"),
                ["yes", "no"],
                key=f"collocate {term}",
            )
        st.text_input("Note", key=f"note {term}")
        for name in listed.fields:
            st.text_input(plain(name), key=f"field {name} {term}")
    with (
        st.expander("Judge other words of this sentence"),
        st.form(f"span {term}", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        words, verdict = (
            st.text_input("The characters, as they stand"),
            st.selectbox("Verdict", VERDICTS),
        )
        if st.form_submit_button("Save") and words:
            save(
                [
                    {
                        "sentence": offer.item.sentence,
                        "word": words,
                        "document": offer.item.document,
                        "verdict": verdict,
                    }
                ]
            )


def _skip(offer: Offer) -> None:
    _pass(offer)
    _desk().skipped.add(offer.item.term)


def _rest(offers: list[Offer]) -> None:
    if suggested := [offer for offer in offers[:_BATCH] if offer.suggestion]:
        with st.expander(f"Review the next {len(suggested)} together"):
            draw("batch", suggested)
            st.button(
                f"Accept these {len(suggested)} as my judgements",
                f"accept {suggested[-1].item.term}",
                on_click=_accept_all,
                args=(suggested,),
            )
