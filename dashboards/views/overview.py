"""The corpus at a glance, and where its source domains lead."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from dashboards import sentences
from dashboards.common import heading, plain, project, remember
from dashboards.widgets import draw
from kgbuilder.reporting.material import crossed

_SHOWN, _HEIGHT, _GAP = 12, 330, 12


@dataclass(frozen=True)
class Flow:
    """Each end is a name, its top and its height."""

    height: float
    sources: list[tuple[str, float, float]]
    ends: list[tuple[str, float, float]]
    bands: list[dict[str, object]]

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Flow":
        widths = table.to_numpy() * _HEIGHT / table.to_numpy().sum()
        gaps = _GAP * (max(table.shape) - 1)
        sizes = widths.sum(1), widths.sum(0)
        tops = [8 + np.cumsum(own) - own + np.linspace(0, gaps, len(own)) for own in sizes]
        lefts, rights = (
            tops[0][:, None] + widths.cumsum(1) - widths / 2,
            tops[1] + widths.cumsum(0) - widths / 2,
        )
        bands = [
            {
                "source": table.index[a],
                "end": table.columns[b],
                "left": lefts[a, b],
                "right": rights[a, b],
                "width": width,
                "uses": table.iat[a, b],
            }
            for (a, b), width in np.ndenumerate(widths)
            if width
        ]
        sides = (
            list(zip(*side, strict=True))
            for side in zip((table.index, table.columns), tops, sizes, strict=True)
        )
        return cls(_HEIGHT + gaps + 16, next(sides), next(sides), bands)


def show() -> None:
    material = project().material()
    far = "stage" if material.stages else "target"
    heading(
        plain(project().path.name),
        f"Which source domains the corpus draws on, and for which {far}s. Click any band or "
        "cell for its sentences.",
    )
    parts = material.corpus.languages.values()
    figures = [
        (sum(part.document_count for part in parts), "documents"),
        (sum(material.words.values()), "words"),
        (len(material.attested), f"seeds found, of {len(material.seeds):,}"),
        (sum(seed.count for seed in material.attested), "uses of them"),
        (len(material.by_people), "items judged by people"),
    ]
    draw("totals", figures)
    selection = sentences.filters()
    table = crossed(selection.uses(material), lambda use: getattr(use, f"{far}s"))
    if table.empty:
        st.info(
            f"Nothing here has both a source domain and a {far} yet. Widen the filters, judge "
            "some sentences on the Annotate page, or add seeds on the Project page."
        )
        return
    order = material.stages or table.sum().nlargest(8).index
    table, narrowed = table[[name for name in order if name in table]], sentences.picked(selection)
    chosen, whole = (
        (narrowed.source, getattr(narrowed, far)),
        st.query_params.get("domains") == "all",
    )
    left, right = st.columns(2, gap="large")
    with left:
        draw("flow", Flow.of(table[:_SHOWN]), far, chosen)
    with right:
        draw("heat", table if whole else table[:_SHOWN], far, chosen)
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        transitions = " A transition counts where it leads." * bool(material.stages)
        st.caption(
            "Metaphorical uses: those judged, and a model's examples for each "
            f"collocation.{transitions}",
            width="content",
        )
        if len(table) > _SHOWN:
            st.button(
                "The main domains" if whole else f"All {len(table)} domains",
                type="tertiary",
                on_click=remember,
                kwargs={"domains": "" if whole else "all"},
            )
    sentences.show(narrowed.uses(material), sentences.title_of(narrowed))
