"""Draws a table's chart as SVG, PDF and PNG, with every glyph embedded."""

import io
import textwrap
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kgbuilder.reporting.parts import Chart, Table

FORMATS: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
"""With the metadata that would differ from run to run."""
_CHINESE = (
    "Noto Sans CJK TC", "Noto Sans CJK JP", "Noto Sans TC", "Source Han Sans TC",
    "Microsoft JhengHei", "Microsoft YaHei", "PingFang TC", "Heiti TC", "Arial Unicode MS",
    "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "PMingLiU", "SimSun",
)  # fmt: skip
_COLOURS = ("#0072B2", "#E69F00")
NO_FONT = (
    "This figure holds Chinese, and no Chinese font was found. Install Noto Sans CJK (on Debian, "
    "fonts-noto-cjk), and run `report` again."
)


@cache
def _families() -> list[str]:
    """Matplotlib's own list of fonts is as old as its first run, so the system is asked again."""
    manager = font_manager.fontManager
    if not {font.name for font in manager.ttflist} & set(_CHINESE):
        manager.ttflist = font_manager.FontManager().ttflist
    return [
        "DejaVu Sans",
        *(name for name in _CHINESE if name in {font.name for font in manager.ttflist}),
    ][:3]


def _short(name: object) -> str:
    return (
        textwrap.shorten(own, 30, placeholder="…")
        if len(own := str(name)) > 30 and " " in own[:28]
        else own[:30]
    )


def _bars(axes: Axes, chart: Chart) -> None:
    data = chart.data.reset_index(drop=True)
    groups = data.groupby("group", sort=False) if "group" in data else [("", data)]
    for colour, (name, own) in zip(_COLOURS, groups, strict=False):
        errors = (
            np.abs(own[["low", "high"]].to_numpy().T - own["value"].to_numpy())
            if "low" in own
            else None
        )
        axes.barh(
            own.index,
            own["value"],
            0.7,
            xerr=errors,
            color=colour,
            label=name,
            error_kw={"lw": 1, "capsize": 2},
        )
    axes.set_yticks(data.index, list(map(_short, data["name"])))
    axes.set(
        xlabel=chart.label,
        ylim=(len(data) - 0.4, -0.6),
        xlim=(0, 1.01) if "low" in data else (0, None),
    )
    for row, words in enumerate(data.get("words", ())):
        axes.annotate(
            words,
            (data["value"][row], row),
            (4, 0),
            textcoords="offset points",
            va="center",
            size=7.5,
        )
        axes.set_xlim(0, 1.45 * data["value"].max())
    axes.grid(axis="x", color="#E5E5E5")
    if len(groups) > 1:
        axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def _grid(axes: Axes, chart: Chart) -> None:
    values = chart.data.to_numpy(float)
    limit = np.abs(values).max() or 1
    mesh = axes.pcolormesh(
        values,
        cmap="RdBu_r" if chart.centred else "Blues",
        vmin=-limit * chart.centred,
        vmax=limit,
        edgecolors="white",
    )
    for (row, column), value in np.ndenumerate(values):
        shown = (
            f"{value:+.1f}"
            if chart.centred
            else f"{value:,.0f}"
            if value >= 100
            else f"{round(value, 2 if limit < 3 else 1):g}"
        )
        axes.text(
            column + 0.5,
            row + 0.5,
            shown,
            ha="center",
            va="center",
            size=8,
            color="white" if abs(value) > 0.6 * limit else "#222222",
        )
    names = list(map(_short, chart.data.columns))
    slanted = max(map(len, names)) * len(names) > 66
    axes.set_xticks(
        np.arange(len(names)) + 0.5,
        names,
        rotation=35 * slanted,
        ha="left" if slanted else "center",
        size=8,
    )
    axes.set_yticks(np.arange(len(values)) + 0.5, list(map(_short, chart.data.index)))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    bar = axes.figure.colorbar(mesh, label=chart.label, aspect=30)
    bar.solids.set(rasterized=False, edgecolor="face")  # type: ignore[union-attr]


def _histogram(axes: Axes, chart: Chart) -> None:
    axes.hist(chart.data["value"], 30, color="#AAAAAA")
    axes.axvline(chart.mark or 0, color=_COLOURS[0], lw=2)
    axes.set(xlabel=chart.label, ylabel="Permutations")


def _can_write(text: str) -> bool:
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in _families()]
    chinese = (ord(c) for c in text if "\u3400" <= c <= "\u9fff")
    return all(any(font.get_char_index(code) for font in fonts) for code in chinese)


def draw(table: Table) -> dict[str, bytes]:
    """By format. Nothing, if its Chinese would come out as boxes."""
    chart = table.chart
    assert chart
    if not _can_write(table.title + chart.data.to_csv()):
        return {}
    style: Any = {
        "font.family": _families(),
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "svg.hashsalt": "0",
        "svg.fonttype": "path",
        "pdf.fonttype": 42,
    }
    style |= {"axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True}
    with mpl.rc_context(style):
        figure = Figure(
            (6.4, 2.8 if chart.kind == "histogram" else 1.5 + 0.24 * len(chart.data)),
            layout="constrained",
        )
        {"bars": _bars, "grid": _grid, "histogram": _histogram}[chart.kind](
            figure.add_subplot(), chart
        )
        figure.supxlabel(
            textwrap.fill(f"Rests on {table.basis}.", 110),
            x=0.01,
            ha="left",
            size=7.5,
            color="#555555",
        )
        files = {}
        for suffix, metadata in FORMATS.items():
            figure.savefig(file := io.BytesIO(), format=suffix, dpi=300, metadata=metadata)
            files[suffix] = file.getvalue()
    return files
