"""Reads the lexicon's tables. They are model-written and model-labelled."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ontology.tables import read_table, values

DATA = Path(__file__).parent / "data"
LANGUAGES = ("zh", "en")


@dataclass(frozen=True)
class Domain:
    id: str
    broader: str
    role: str
    labels: dict[str, str]
    aliases: tuple[str, ...]
    definition: str
    literal_words: tuple[str, ...]


@dataclass(frozen=True)
class ConceptualMetaphor:
    labels: dict[str, str]
    source: str
    target: str
    stages: tuple[str, ...]
    roles: tuple[str, ...]
    metanet: str


@dataclass(frozen=True)
class Sense:
    form: str
    language: str
    pos: str
    kinds: tuple[str, ...]
    source: str
    targets: tuple[str, ...]
    stages: tuple[str, ...]
    basic: str
    figurative: str
    credit: str


@cache
def domains() -> tuple[Domain, ...]:
    return tuple(
        Domain(
            row["id"],
            row["broader"],
            row["role"],
            {language: row[f"label_{language}"] for language in LANGUAGES},
            values(row["aliases"]),
            row["definition"],
            values(row["literal_zh"]) + values(row["literal_en"]),
        )
        for row in read_table(DATA / "domains.tsv")
    )


@cache
def conceptual_metaphors() -> tuple[ConceptualMetaphor, ...]:
    return tuple(
        ConceptualMetaphor(
            {"en": row["name"], "zh": row["name_zh"]},
            row["source"],
            row["target"],
            values(row["stages"]),
            values(row["roles"]),
            row["metanet"],
        )
        for row in read_table(DATA / "metaphors.tsv")
    )


@cache
def senses() -> tuple[Sense, ...]:
    return tuple(
        Sense(
            row["form"],
            language,
            row["pos"],
            values(row["kind"]),
            row["source"],
            values(row["target"]),
            values(row["stages"]),
            row["basic"],
            row["figurative"],
            row["credit"],
        )
        for language in LANGUAGES
        for path in sorted((DATA / language).glob("*.tsv"))
        for row in read_table(path)
    )
