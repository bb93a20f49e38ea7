"""Stages as people write them in a cell, and a user's own scheme as a sheet."""

import re
from itertools import pairwise
from pathlib import Path

from kgbuilder.reading.cleaning import printable
from kgbuilder.reading.files import require_file
from kgbuilder.reading.tables import name_key, read_tables
from kgbuilder.text.script import has_han
from ontology.errors import MetaphorKGError, Problem
from ontology.stages import Scheme, Stage, link
from ontology.terms import Names

MAX_STAGES = 50
_ARROW = re.compile(r"[-–—－=＝]*[>＞]|[→⟶➔➜➝➞➡⇒⇨￫\uf0e0\uf0e8]\ufe0f?")
_BETWEEN_LABELS = re.compile(r"[\n、,，;；/／|&+]| and ")
_COLUMNS = {
    "stage": ("stage", "stages", "name", "阶段", "名称"),
    "chinese": ("chinese", "中文"),
    "aliases": ("aliases", "alias", "别名"),
    "definition": ("definition", "description", "定义"),
    "levinger": ("levinger",),
}


class StageReader:
    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._stages = {
            name_key(name): stage
            for stage in scheme.stages
            for name in (stage.name, stage.chinese, *stage.aliases)
            if name
        }

    def links(self, cell: str) -> list[str]:
        """`A → B → C` is two transitions, and `A、B` two stages."""
        if name_key(cell) in self._stages and not _ARROW.search(cell):
            return [link(self.stage(cell))]
        terms = []
        for label in _BETWEEN_LABELS.split(re.sub(r"\s*→\s*", "→", _ARROW.sub("→", cell))):
            if name_key(label):
                stages = [self.stage(name) for name in label.split("→")]
                steps = [link(a, b) for a, b in pairwise(stages) if a != b]
                terms += steps or [link(stages[0])]
        return terms

    def stage(self, name: str) -> Stage:
        key = name_key(name)
        bare = re.sub(r"^(stage)?\d*|(stage|phase|阶段)$", "", key)
        if stage := self._stages.get(key) or self._stages.get(bare):
            return stage
        known = ", ".join(stage.name for stage in self._scheme.stages)
        cause = f"{name.strip()!r} is not a stage." if key else "An arrow lacks one of its stages."
        raise MetaphorKGError(cause, f"The stages are: {known}.")


def read_scheme(path: Path, names: Names) -> Scheme:
    """One stage a row, in order: a bare list, or a table with a `stage` column."""

    def score(cells: list[str]) -> int:
        return sum(bool(_role(cell)) for cell in cells)

    stages: list[Stage] = []
    problems: list[Problem] = []
    for table in read_tables(require_file(path), score):
        roles = [_role(name) for name in table.header or ["stage"]]
        if "stage" not in roles:
            raise MetaphorKGError("No column holds the stages.", "Call it `stage`.", path)
        for number, cells in table.rows:
            try:
                stages.append(
                    _stage(dict(zip(roles, map(printable, cells), strict=False)), names, stages)
                )
            except MetaphorKGError as error:
                problems.append(Problem(str(error), "", str(path), number))
            if len(stages) > MAX_STAGES:
                raise MetaphorKGError(
                    f"It has more than the limit of {MAX_STAGES} stages.", "", path
                )
    if problems:
        raise MetaphorKGError.from_problems("The stage scheme cannot be used.", problems)
    if not stages:
        raise MetaphorKGError("It lists no stages.", "For no scheme, use --stages none.", path)
    return Scheme(path.stem, tuple(stages))


def _role(name: str) -> str:
    return next((role for role, keys in _COLUMNS.items() if name_key(name) in keys), "")


def _stage(row: dict[str, str], names: Names, earlier: list[Stage]) -> Stage:
    name = " ".join(row.get("stage", "").split())
    aliases = tuple(filter(None, map(str.strip, _BETWEEN_LABELS.split(row.get("aliases", "")))))
    chinese = row.get("chinese") or (name if has_han(name) else "")
    if not name_key(name) or _ARROW.search(name):
        raise MetaphorKGError("A stage needs a name, without an arrow in it.")
    taken = {name_key(n) for s in earlier for n in (s.name, s.chinese, *s.aliases) if n}
    if twice := [own for own in (name, chinese, *aliases) if own and name_key(own) in taken]:
        raise MetaphorKGError(f"{twice[0]!r} already names another stage.")
    levinger = ""
    if row.get("levinger"):
        levinger = StageReader(Scheme.bundled("levinger")).stage(row["levinger"]).name
    return Stage(names("stage", name), name, chinese, aliases, row.get("definition", ""), levinger)
