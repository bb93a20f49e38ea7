"""Gathers the sections, and writes the page with its tables and figures."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import astuple
from pathlib import Path

import jinja2
import pandas as pd

from kgbuilder.detecting.detector import Detector
from kgbuilder.judging.vocabulary import JUDGEMENT_COLUMNS, judgement_row
from kgbuilder.lookup import Lookup
from kgbuilder.reporting import collocates, figures, formats, judged, vocabulary
from kgbuilder.reporting.material import Material
from kgbuilder.reporting.methods import methods
from kgbuilder.reporting.parts import Section, Table
from kgbuilder.spreadsheets import as_csv
from ontology.errors import MetaphorKGError

PAGE = "index.html"
_LIST = ".report-files"
"""Names what the last report wrote, which alone may be replaced or removed."""


def sections(
    project: Path,
    material: Material,
    lookup: Lookup,
    detector: Detector,
    by: str | None,
    progress: Callable[[str], None],
) -> Iterator[Section]:
    progress("Counting")
    compared = vocabulary.comparison(material, by or vocabulary.usual_column(material))
    yield vocabulary.corpus(material)
    yield vocabulary.supply(material)
    yield collocates.metaphorical_collocates(material, detector)
    yield judged.expression_list(project, progress)
    progress("Clustering")
    yield collocates.clusters(material, lookup)
    yield judged.mappings(material)
    yield compared
    progress("Trying other stopword thresholds")
    yield collocates.threshold(material, lookup)
    yield judged.agreement(material)
    yield judged.examples(material)
    yield methods(material, lookup)


def _appendices(material: Material, found: list[Section]) -> Iterator[Table]:
    """These are too long for the page."""
    rows = [astuple(example) for section in found for example in section.examples]
    frame = pd.DataFrame(rows, columns=["before", "word", "after", "about"])
    yield Table(
        "examples",
        "Examples",
        "what each says",
        frame.rename_axis("number").rename(index=lambda n: n + 1).reset_index(),
    )
    view = material.view
    frame = pd.DataFrame(
        [judgement_row(view, each) for each in view.judgements], columns=JUDGEMENT_COLUMNS
    )
    frame["fields"] = ["; ".join(f"{k}: {v}" for k, v in own.items()) for own in frame["fields"]]
    yield Table(
        "judgements",
        "Every judgement",
        "the project's record",
        frame.drop(columns=[] if material.stages else ["stages"]),
    )


def files(
    title: str, material: Material, found: list[Section], progress: Callable[[str], None]
) -> dict[str, bytes]:
    made, images = dict[str, bytes](), dict[str, str]()
    tables, appendices = (
        [table for section in found for table in section.tables],
        list(_appendices(material, found)),
    )
    for section in found:
        for table in (own for own in section.tables if own.chart):
            progress(f"Drawing {table.name}")
            drawn = figures.draw(table)
            made |= {f"figures/{table.name}.{suffix}": content for suffix, content in drawn.items()}
            images |= {table.name: base64.b64encode(drawn["svg"]).decode()} if drawn else {}
            section.missing += [figures.NO_FONT] * (not drawn)
        if section.examples:
            made["tables/examples.tex"] = formats.examples_as_latex(section.examples).encode()
    for table in tables + appendices:
        made[f"tables/{table.name}.csv"] = as_csv(
            list(table.frame.columns), formats.rows_of(table.frame)
        )
    made |= {f"tables/{table.name}.tex": formats.table_as_latex(table).encode() for table in tables}
    made["tables.xlsx"] = formats.as_workbook(tables + appendices)
    template = jinja2.Template(
        Path(__file__).with_name("page.html").read_text(encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
    )
    return made | {
        PAGE: template.render(
            title=title, sections=found, images=images, as_text=formats.as_text
        ).encode()
    }


def save(folder: Path, made: dict[str, bytes]) -> None:
    """A file that the user made or changed there is never touched."""
    lines = (
        (folder / _LIST).read_text(encoding="utf-8").splitlines()
        if (folder / _LIST).is_file()
        else []
    )
    before = {name: stamp for stamp, _, name in (line.partition(" ") for line in lines)}
    present = {
        name: (folder / name).read_bytes()
        for name in (*made, *before)
        if ".." not in name and (folder / name).is_file()
    }
    ours = {name for name, content in present.items() if before.get(name) == _stamp(content)}
    if clash := [
        name for name in made if name in present.keys() - ours and present[name] != made[name]
    ]:
        raise MetaphorKGError(
            "The report would replace a file that you made or changed.",
            "Choose another folder, or move that file.",
            folder / clash[0],
        )
    for name in ours - made.keys():
        (folder / name).unlink()
    for name, content in made.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / _LIST).write_text(
        "".join(f"{_stamp(made[name])} {name}\n" for name in sorted(made)), encoding="utf-8"
    )


def _stamp(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
