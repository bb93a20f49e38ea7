"""Where a use came from, and who said what of it."""

from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from kgbuilder.corpus.anchoring import unit_text
from kgbuilder.judging.records import Item
from kgbuilder.judging.vocabulary import JUDGEMENT_COLUMNS, judgement_row
from kgbuilder.reporting.material import Material

_SIDE = 1500


def source_of(material: Material, item: Item) -> tuple[Item, dict[str, str], list[dict[str, Any]]]:
    """The use within its whole body or comment, its document's metadata, and its judgements."""
    view, whole = material.view, item
    if item.offset is not None and (text := unit_text(material.corpus, item.document, item.unit)):
        begin, size = max(0, item.offset - _SIDE), len(item.pieces[1])
        start = item.offset - begin
        whole = replace(
            item, sentence=text[begin : item.offset + _SIDE], start=start, end=start + size
        )
    tables = (
        shard.documents.filter(pc.field("name") == item.document)
        for shard in material.corpus.shards
    )
    metadata = next((dict(own["metadata"][0].as_py()) for own in tables if len(own)), {})
    said = (
        judgement_row(view, each) for each in view.judgements if each.item.keys[0] == item.keys[0]
    )
    return whole, metadata, [dict(zip(JUDGEMENT_COLUMNS, row, strict=True)) for row in said]
