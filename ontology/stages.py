"""Stage schemes: ordered stages, the transitions between them, and their statements."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

from ontology.store.axioms import from_turtle
from ontology.tables import read_table, values
from ontology.terms import MKG, OWL, RDFS, SKOS, A, describe, local_name, number, statement, text
from ontology.terms import STAGE as BUNDLED

BUNDLED_SCHEMES = ("levinger", "knapp", "none")


@dataclass(frozen=True)
class Stage:
    term: str
    name: str
    chinese: str = ""
    aliases: tuple[str, ...] = ()
    definition: str = ""
    levinger: str = ""
    """The stage of Levinger's, if any, whose words in the lexicon are suggested for this one."""


def link(*stages: Stage) -> str:
    """The term of one stage, or of the transition between two."""
    if len(stages) == 1:
        return stages[0].term
    return f"{stages[0].term[:-1]}-{local_name(stages[1].term)}>"


@dataclass(frozen=True)
class Scheme:
    name: str
    stages: tuple[Stage, ...]

    @classmethod
    def bundled(cls, name: str) -> "Scheme":
        rows = [] if name == "none" else read_table(Path(__file__).parent / f"schemes/{name}.tsv")
        stages = (
            Stage(
                BUNDLED[row["stage"]],
                row["stage"],
                row["chinese"],
                values(row["aliases"]),
                row["definition"],
                row["levinger"],
            )
            for row in rows
        )
        return cls(name, tuple(stages))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Scheme":
        stages = (Stage(**stage | {"aliases": tuple(stage["aliases"])}) for stage in data["stages"])
        return cls(data["name"], tuple(stages))

    @property
    def links(self) -> set[str]:
        """Every term that a stage link may point to."""
        return set(self.names)

    @cached_property
    def names(self) -> dict[str, str]:
        """The name of each of those terms, such as `Building->Continuation`."""
        ends = [*((stage,) for stage in self.stages), *permutations(self.stages, 2)]
        return {link(*own): "->".join(stage.name for stage in own) for own in ends}

    def from_levinger(self, label: str) -> list[str]:
        """This scheme's terms for a label of the lexicon, such as `Building->Continuation`."""
        ends = [[s for s in self.stages if s.levinger == end] for end in label.split("->")]
        if len(ends) == 2 and all(ends):
            return [link(ends[0][-1], ends[1][0])]
        return [stage.term for end in ends for stage in end]

    def statements(self) -> Iterator[str]:
        for order, stage in enumerate(self.stages, 1):
            yield from _stage_statements(stage, order)
        # Every ordered pair, since relationships also mend and skip.
        for first, second in permutations(self.stages, 2):
            yield from describe(
                link(first, second),
                (A, MKG.StageTransition),
                (RDFS.label, text(f"{first.name} → {second.name}", "en")),
                (MKG.fromStage, first.term),
                (MKG.toStage, second.term),
            )
            if first.chinese and second.chinese:
                label = text(f"{first.chinese} → {second.chinese}", "zh")
                yield statement(link(first, second), RDFS.label, label)


def _stage_statements(stage: Stage, order: int) -> Iterator[str]:
    bundled = stage.term in BUNDLED
    yield from describe(
        stage.term,
        (A, MKG.RelationshipStage if bundled else MKG.Stage),
        (MKG.order, number(order)),
        (MKG.involves, stage.term),
        *((SKOS.altLabel, text(alias)) for alias in stage.aliases),
    )
    if stage.name != stage.chinese:
        yield statement(stage.term, RDFS.label, text(stage.name, "en"))
    if stage.chinese:
        yield statement(stage.term, RDFS.label, text(stage.chinese, "zh"))
    if stage.definition:
        yield statement(stage.term, SKOS.definition, text(stage.definition))
    defined = MKG[f"{stage.name}Metaphor"] if bundled else f"{stage.term[:-1]}.Metaphor>"
    yield from from_turtle(f"""
        {defined} a {OWL.Class} ;
            {RDFS.label} {text(f"metaphor of {stage.name.lower()}", "en")} ;
            {OWL.equivalentClass} [ a {OWL.Class} ; {OWL.intersectionOf} ( {MKG.LexicalMetaphor}
                [ a {OWL.Restriction} ; {OWL.onProperty} {MKG.atStage} ;
                  {OWL.hasValue} {stage.term} ] ) ] .
    """)
