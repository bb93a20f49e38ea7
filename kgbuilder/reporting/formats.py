"""A report's tables as text, LaTeX and a workbook. Users' words stay words in each."""

import io
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd
import xlsxwriter

from kgbuilder.reporting.parts import Example, Table

_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
    | {
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\n": " ",
        "χ": r"$\chi$",
        "²": r"\textsuperscript{2}",
        "→": r"$\rightarrow$",
        "±": r"$\pm$",
    }
)
_LONG = 40
"""Characters from which a column of a LaTeX table wraps."""


def rows_of(frame: pd.DataFrame) -> list[list[Any]]:
    rows: list[list[Any]] = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return rows


def as_text(frame: pd.DataFrame) -> tuple[list[bool], list[list[str]]]:
    """Which columns are numbers, and every cell as it is printed."""

    def printed(column: "pd.Series[Any]") -> list[str]:
        if not pd.api.types.is_numeric_dtype(column):
            return ["" if pd.isna(value) else str(value) for value in column]
        given = column.dropna()
        digits = next(
            (n for n in (0, 1) if (given.round(n) == given).all()),
            3 if given.abs().max() <= 1 else 2,
        )
        digits = (
            max(digits, 2)
            if pd.api.types.is_float_dtype(column) and given.abs().max() <= 1 and digits
            else digits
        )
        return ["" if pd.isna(value) else f"{value:,.{digits}f}" for value in column]

    columns = [frame.iloc[:, at] for at in range(frame.shape[1])]
    return list(map(pd.api.types.is_numeric_dtype, columns)), [
        list(row) for row in zip(*map(printed, columns), strict=True)
    ]


def latex(text: object) -> str:
    return re.sub(r"[\x00-\x1f]", " ", str(text).translate(_ESCAPES))


def table_as_latex(table: Table) -> str:
    numeric, rows = as_text(table.frame)
    long = [any(len(row[at]) > _LONG for row in rows) for at in range(len(numeric))]
    alignment = "".join(
        "r" if right else "p{0.3\\linewidth}" if wraps else "l"
        for right, wraps in zip(numeric, long, strict=True)
    )
    header, *body = (
        " & ".join(map(latex, row)) + r" \\" for row in (list(table.frame.columns), *rows)
    )
    caption = latex(f"{table.title}. Rests on {table.basis}.")
    return "\n".join(
        [
            "% Needs booktabs, and for Chinese xeCJK or ctex.",
            r"\begin{table}\centering\small",
            rf"\caption{{{caption}}}\label{{tab:{table.name}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            "\\end{tabular}\n\\end{table}\n",
        ]
    )


def examples_as_latex(examples: Sequence[Example]) -> str:
    lines = (
        rf"\item[({n})] {latex(e.before)}\textbf{{{latex(e.word)}}}{latex(e.after)} "
        f"({latex(e.about)})"
        for n, e in enumerate(examples, 1)
    )
    return "\n".join([r"\begin{itemize}", *lines, "\\end{itemize}\n"])


def as_workbook(tables: Sequence[Table]) -> bytes:
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that two runs give one file
        bold = book.add_format({"bold": True})
        for table in tables:
            sheet = book.add_worksheet(table.name[:31])
            sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))
            sheet.write_row(0, 0, list(map(str, table.frame.columns)), bold)
            for number, row in enumerate(rows_of(table.frame), 1):
                sheet.write_row(number, 0, row)
            sheet.autofit(400)
            sheet.write(
                len(table.frame) + 2, 0, f"{table.title}. Rests on {table.basis}. {table.note}"
            )
            sheet.freeze_panes(1, 0)
    return file.getvalue()
