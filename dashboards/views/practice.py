"""Questions for learners, and a sheet to print."""

import secrets

import streamlit as st

from dashboards.common import heading, project
from dashboards.widgets import Pick, draw, render, stage_names
from kgbuilder.practice.course import Course

_LANGUAGES = {"English": "en", "Chinese": "zh"}
_PRINTED = 12


def _new(language: str) -> Course:
    return Course(
        _LANGUAGES[language],
        secrets.randbits(32),
        of_love=bool(stage_names()) or not project().exists,
    )


def _answer(course: Course, pick: Pick) -> None:
    if pick["number"] == len(course.answers) + 1:  # not the second click of a double one
        st.session_state["given"] = pick["choice"]
        course.answer(pick["choice"])


def show() -> None:
    heading(
        "Practice",
        "Spot metaphors and fill gaps. The domains that you miss come up more often. The "
        "sentences are model-written.",
    )
    language = st.segmented_control(
        "Language",
        list(_LANGUAGES),
        default="English",
        required=True,
        key="in",
        bind="query-params",
    )
    if st.session_state.get("practising") != language:
        st.session_state.update(practising=language, course=_new(language), given=None)
    course, given = st.session_state["course"], st.session_state["given"]
    right_ones, count = sum(right for _, right in course.answers), len(course.answers)
    left, right = st.columns([3, 2], gap="large")
    with left:
        if given is not None:
            draw("question", course.answers[-1][0], count, given)
            st.button(
                "Next",
                type="primary",
                shortcut="Enter",
                on_click=st.session_state.update,
                kwargs={"given": None},
            )
        elif course.finished:
            st.success(f"The round is over, with {right_ones} of {count} right.")
            st.button(
                "Another round",
                type="primary",
                on_click=st.session_state.update,
                kwargs={"practising": None},
            )
        else:
            draw(
                "question",
                course.question,
                count + 1,
                None,
                on_pick=lambda pick: _answer(course, pick),
            )
    with right:
        st.subheader(f"{right_ones} of {count} right", anchor=False)
        draw("weights", course.weights)
        st.caption(
            "How likely each source domain is to come next. A round ends when your level "
            "stops changing."
        )
        if st.session_state.get("sheet for") is not course:
            printed = _new(language)
            st.session_state.update(
                {
                    "sheet for": course,
                    "sheet": render("worksheet", [printed.draw() for _ in range(_PRINTED)]),
                }
            )
        st.download_button(
            "A sheet to print, with its key",
            st.session_state["sheet"],
            "practice.html",
            "text/html",
            on_click="ignore",
            icon=":material/print:",
        )
