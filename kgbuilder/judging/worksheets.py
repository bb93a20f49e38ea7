"""The workbook that a coder fills in: the word highlighted, and drop-down lists."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import xlsxwriter

from kgbuilder.judging.items import item_id
from kgbuilder.judging.queue import Offer
from kgbuilder.judging.records import Item
from kgbuilder.judging.vocabulary import domain_names, own_fields
from kgbuilder.text.script import width
from kgbuilder.view import View
from ontology.schema import VERDICTS
from ontology.terms import MKG

ID, FINAL, AGREE = "item id", "final verdict", "agree"
SUGGESTED = "suggested "
SAID = "said by "
"""With `SUGGESTED`, the openings of headings that are there to be read, and are not imported."""
_WIDTHS = {"word": 13, "sentence": 70, "example": 70, "note": 30, ID: 12, "no.": 5}
_GUIDE = (
    "Read each sentence, and judge the highlighted word as it is used there.",
    "metaphorical: it has a more basic, concrete meaning, and is understood here by comparison.",
    "literal: it has that basic meaning, or another that is not figurative.",
    "doubtful: you cannot tell. off-topic: the text is outside the study.",
    "Only the verdict is needed. For several values in one cell, type them with a comma between.",
    "To take back an answer that you have already handed in, type a dash in its cell.",
    "You may sort, filter, add columns and stop halfway. Leave the last column as it is.",
)


@dataclass(frozen=True)
class Worksheet:
    view: View
    offers: Sequence[Offer]
    final: bool = False
    """For an adjudicator."""
    opinions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What each coder said of each item, to be shown."""

    def choices(self) -> dict[str, list[str]]:
        stages = self.view.scheme.stages
        steps = [f"{a.name} → {b.name}" for a, b in pairwise(stages)]
        suggests = any(offer.suggestion for offer in self.offers)
        return {
            FINAL if self.final else "verdict": [*[AGREE] * suggests, *VERDICTS],
            "source": domain_names(self.view, MKG.SourceDomain),
            "target": domain_names(self.view, MKG.TargetDomain),
            **({"stage": [*(stage.name for stage in stages), *steps]} if stages else {}),
        }

    def rows(self) -> list[dict[str, Any]]:
        """An `Item` stands for its sentence, with the word highlighted."""
        answers, with_collocates = (
            dict.fromkeys(self.choices(), ""),
            any(o.collocation for o in self.offers),
        )
        rest = dict.fromkeys(("note", *own_fields(self.view)), "")
        suggests, rows = any(offer.suggestion for offer in self.offers), []
        only_pairs = not any(offer.item.sentence for offer in self.offers)
        for number, offer in enumerate(self.offers):
            item, said = offer.item, offer.suggestion or {}
            row: dict[str, Any] = {"no.": number + 1, "word": item.word}
            pair = {"collocate": offer.collocation.collocate if offer.collocation else ""}
            row |= pair | {"example": offer.example or ""} if only_pairs else {"sentence": item}
            row |= {f"{SAID}{coder}": cells[number] for coder, cells in self.opinions.items()}
            if suggests:
                figurative = said if said.get("verdict") == "metaphorical" else {}
                row[f"{SUGGESTED}verdict"] = said.get("verdict", "")
                row |= {
                    f"{SUGGESTED}{name}": figurative.get(name) or ""
                    for name in ("source", "target")
                }
                if "stage" in answers:
                    row[f"{SUGGESTED}stage"] = "".join(figurative.get("stages", [])[:1]).replace(
                        "->", " → "
                    )
            row |= answers | (pair | {"collocate is metaphorical": ""} if with_collocates else {})
            rows.append(row | rest | {ID: item_id(self.view, item)})
        return rows

    def as_xlsx(self) -> bytes:
        book = xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True})
        sheet, guide, lists = (
            book.add_worksheet(name) for name in ("Judgements", "Guide", "Lists")
        )
        rows, choices = self.rows(), self.choices() | {"collocate is metaphorical": ["yes", "no"]}
        # As text, a note that starts with = or looks like a date stays what was typed.
        base = {
            "valign": "top",
            "text_wrap": True,
            "num_format": "@",
            "bottom": 1,
            "bottom_color": "#DDDDDD",
        }
        shown, asked = book.add_format(base), book.add_format(base | {"bg_color": "#FFFBEA"})
        quiet = book.add_format(base | {"font_color": "#777777", "text_wrap": False})
        heading = book.add_format(base | {"bold": True, "bg_color": "#E8E8E8"})
        marked = book.add_format({"bold": True, "font_color": "#B3122F", "underline": 1})
        for column, name in enumerate(rows[0]):
            is_answer = name in (*choices, "note", *own_fields(self.view))
            style = asked if is_answer else quiet if name == ID else shown
            sheet.set_column(
                column, column, _WIDTHS.get(name, 28 if "stage" in name or SAID in name else 16)
            )
            sheet.write_string(0, column, name, heading)
            for number, row in enumerate(rows, 1):
                _write(sheet, number, column, row[name], style, marked)
            if name in choices:
                at = list(choices).index(name)
                for number, value in enumerate(choices[name]):
                    lists.write_string(number, at, value)
                source = f"=Lists!${chr(65 + at)}$1:${chr(65 + at)}${len(choices[name])}"
                strict = name in ("verdict", FINAL, "collocate is metaphorical")
                sheet.data_validation(
                    1,
                    column,
                    len(rows),
                    column,
                    {"validate": "list", "source": source, "show_error": strict},
                )
        for number, row in enumerate(rows, 1):
            quoted = row.get("sentence") or row.get("example")
            sheet.set_row(
                number, min(400, 6 + 15 * (1 + width(quoted.sentence if quoted else "") // 66))
            )
        sheet.freeze_panes(1, 2)
        sheet.autofilter(0, 0, len(rows), len(rows[0]) - 1)
        agree = [f"{AGREE}: take the suggestion, but for the cells that you fill in yourself."]
        definitions = [f"{s.name} {s.chinese}: {s.definition}" for s in self.view.scheme.stages]
        for number, line in enumerate(
            [*_GUIDE, *agree * (AGREE in next(iter(choices.values()))), "", *definitions]
        ):
            guide.write_string(number, 0, line)
        lists.hide()
        book.close()
        return file.getvalue()


def _write(
    sheet: Any, row: int, column: int, value: str | int | Item, style: Any, marked: Any
) -> None:
    if isinstance(value, int):
        sheet.write_number(row, column, value, style)
    elif not isinstance(value, Item):
        sheet.write_string(row, column, value, style)
    elif value.start is None or value.end is None or value.end - value.start == len(value.sentence):
        sheet.write_string(row, column, value.sentence, style)
    else:
        before, word, after = value.pieces
        sheet.write_rich_string(row, column, *filter(None, (before, marked, word, after)), style)
