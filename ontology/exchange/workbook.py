"""The graph as an Excel workbook. Every text is written as text, so none becomes a formula."""

import io
from collections.abc import Iterator

from xlsxwriter import Workbook

from ontology.errors import MetaphorKGError
from ontology.exchange.labels import ABOUT, as_number, name_of
from ontology.store.layers import Facts
from ontology.terms import MKG, OWL, PROV, RDFS, SKOS, XSD, A, parts

_MAX_ROWS = 1_048_575
_STAGES = {
    "stated stages": [MKG.stage],
    "judged stages": [MKG.judgedStage],
    "suggested stages": [MKG.suggestedStage],
}
_DOMAINS = {"source domains": [MKG.sourceDomain], "target domains": [MKG.targetDomain]}
_COUNTS = {"count": [MKG.count], "documents": [MKG.documents]}
_REMARKS = {"note": [MKG.note], "origin": [MKG.origin]}
# For each worksheet, the classes that give its rows, and each column's path of properties.
_SHEETS: dict[str, tuple[list[str], dict[str, list[str]]]] = {
    "Seeds": ([MKG.SeedMetaphor], {"seed": []} | _DOMAINS | _STAGES | _COUNTS | _REMARKS),
    "Collocations": (
        [MKG.Collocation],
        {"seed": [MKG.seed], "rank": [MKG.rank], "collocate": [MKG.collocate]}
        | _COUNTS
        | {"log_dice": [MKG.logDice], "pmi": [MKG.pmi], "t_score": [MKG.tScore]}
        | {"log_likelihood": [MKG.logLikelihood], "delta_p": [MKG.deltaP]}
        | {"metaphoricity": [MKG.metaphoricity]}
        | _STAGES
        | _REMARKS,
    ),
    "Judgements": (
        [MKG.Judgement],
        {"seed": [MKG.about, MKG.seed], "collocate": [MKG.collocation, MKG.collocate]}
        | {"about collocate": [MKG.about, MKG.collocate], "sentence": [MKG.about, MKG.sentence]}
        | {"verdict": [MKG.verdict], "stages": [MKG.stage]}
        | {"collocate is metaphorical": [MKG.collocateIsMetaphorical]}
        | _DOMAINS
        | {"coder": [MKG.coder], "coder type": [MKG.coder, A], "time": [PROV.generatedAtTime]}
        | _REMARKS,
    ),
    "Occurrences": (
        [MKG.Occurrence],
        {"seed": [MKG.seed], "collocates": [MKG.collocation, MKG.collocate]}
        | {"sentence": [MKG.sentence], "document": [MKG.document], "unit": [MKG.unit]}
        | _STAGES
        | _REMARKS,
    ),
    "Domains": (
        [MKG.SourceDomain, MKG.TargetDomain],
        {"domain": [], "labels": [RDFS.label], "broader": [SKOS.broader]}
        | {"definition": [SKOS.definition], "credit": [MKG.credit]}
        | _STAGES,
    ),
}
_EXPLANATION = (
    "Stated stages come from a seed sheet or Protégé, and judged ones from people's judgements.",
    "Suggested stages come from the model-labelled lexicon or a model, or are those of the seed.",
    "Counts are raw: literal uses are counted too.",
    "This workbook is for reading. To change the project, edit its sheets or an OWL export.",
)


def as_workbook(facts: Facts, *, compact: bool) -> bytes:
    file = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file, options) as book:
        for name, (kinds, columns) in _SHEETS.items():
            if not (compact and name == "Occurrences"):
                terms = {term for kind in kinds for term in facts.instances(kind)}
                _write(book, name, facts, terms, columns | _own_columns(facts, terms))
        book.add_worksheet(ABOUT).write_column(0, 0, _EXPLANATION)
    return file.getvalue()


def _own_columns(facts: Facts, terms: set[str]) -> dict[str, list[str]]:
    used = {parts(line)[1] for term in terms for line in facts.about(term)}
    return {f"own: {name_of(facts, p)}": [p] for p in sorted(used) if "/column/" in p}


def _write(
    book: Workbook, name: str, facts: Facts, terms: set[str], columns: dict[str, list[str]]
) -> None:
    if len(terms) > _MAX_ROWS:
        raise MetaphorKGError(f"{name} has more rows than Excel allows.", "Try --compact.")
    rows = [[_cell(facts, term, path) for path in columns.values()] for term in sorted(terms)]
    rows.sort(key=lambda row: (str(row[0]), row[1] if isinstance(row[1], float) else 1e9))
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, list(columns), book.add_format({"bold": True}))
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row):
            if cell != "":
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                write(number, place, cell)
    for place, heading in enumerate(columns):
        wide = heading in ("sentence", "definition")
        sheet.set_column(place, place, 70 if wide else 28 if "stages" in heading else 16)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)


def _cell(facts: Facts, term: str, path: list[str]) -> str | float:
    found = list(_follow(facts, term, path))
    if len(found) == 1 and found[0].endswith((XSD.integer, XSD.decimal)):
        return as_number(found[0]) or 0.0
    return "; ".join(sorted(name_of(facts, each) for each in found if each != OWL.NamedIndividual))


def _follow(facts: Facts, term: str, path: list[str]) -> Iterator[str]:
    if not path:
        yield term
    for value in facts.values(term, path[0]) if path else ():
        yield from _follow(facts, value, path[1:])
