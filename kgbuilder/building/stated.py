"""The part of a build that people state: the base IRI, the stage scheme, word files and sheets."""

import hashlib
import re
from dataclasses import asdict
from pathlib import Path

from pyoxigraph import NamedNode

from kgbuilder.building.options import Request
from kgbuilder.reading.wordfiles import read_dictionary, read_stopwords
from kgbuilder.settings import Settings, portable
from kgbuilder.sheets.merging import merge_sheet, refuse
from kgbuilder.sheets.rows import Sheet, read_sheet
from kgbuilder.sheets.stages import read_scheme
from ontology.errors import MetaphorKGError
from ontology.stages import BUNDLED_SCHEMES, Scheme
from ontology.store.database import Store
from ontology.store.merge import Outcome
from ontology.terms import MKG, Names, local_name, slug


class Inputs:
    """Read once, and then applied twice: in a rehearsal, and when the build is committed.

    A file that was given to an earlier build and has since gone keeps what it said then.
    """

    def __init__(self, project: Path, settings: Settings, request: Request, store: Store) -> None:
        self._project = project
        self.notes: list[str] = []
        base = _base_iri(project, request.base_iri, store.setting("base"))
        self.scheme = self._scheme(settings.stages, Names(base), store)
        self._settings = {"base": base, "scheme": asdict(self.scheme)}
        for name, reader in (("dictionary", read_dictionary), ("stopwords", read_stopwords)):
            path = getattr(settings, name)
            words = reader(project / path) if path and self._exists(path) else store.setting(name)
            self._settings[name] = words if path else []
        self._hashes: dict[str, str] = store.setting("sheets") or {}
        self._sheets = self._changed_sheets(settings, request)

    def _exists(self, key: str) -> bool:
        if not (exists := (self._project / key).is_file()):
            self.notes.append(f"{key} is no longer there; what it said is kept.")
        return exists

    def _scheme(self, name: str, names: Names, store: Store) -> Scheme:
        if name in BUNDLED_SCHEMES:
            return Scheme.bundled(name)
        if store.setting("scheme") and not self._exists(name):
            return Scheme.from_json(store.setting("scheme"))
        return read_scheme(self._project / name, names)

    def _changed_sheets(self, settings: Settings, request: Request) -> dict[str, Sheet]:
        """One that is neither changed nor named again is left alone, so that `undo` lasts."""
        named = {portable(path, self._project): path for path in request.seeds}
        sheets = {}
        for key in settings.seeds:
            if key in named or self._exists(key):
                path = named.get(key, self._project / key)
                content = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
                if key in named or content != self._hashes.get(key):
                    sheets[key] = read_sheet(path, self.scheme)
                    self._hashes[key] = content
                    self.notes += sheets[key].notes
        refuse([problem for sheet in sheets.values() for problem in sheet.problems])
        return sheets

    def apply(self, store: Store) -> list[Outcome]:
        before = store.setting("scheme")
        for name, value in (*self._settings.items(), ("sheets", self._hashes)):
            store.set_setting(name, value)
        outcomes = [merge_sheet(store, key, sheet) for key, sheet in self._sheets.items()]
        if before and (lost := Scheme.from_json(before).links - self.scheme.links):
            used = {value for _, value in store.layers().stated.pairs(MKG.stage)} & lost
            if used:
                shown = ", ".join(sorted(map(local_name, used))[:6])
                raise MetaphorKGError(
                    f"The new stage scheme lacks stages that seeds or judgements use: {shown}.",
                    "Change those in their sheets in the same build, or start another project.",
                )
        return outcomes


def _base_iri(project: Path, given: str | None, stored: str | None) -> str:
    if given is None:
        return stored or f"https://w3id.org/metaphorkg/project/{slug(project.name)}/"
    base = given.rstrip("/") + "/"
    try:
        NamedNode(base)
    except ValueError:
        base = ""
    if not re.fullmatch(r"https?://[^#?]+", base):
        raise MetaphorKGError(f"{given!r} is no base IRI.", "Try https://example.org/love/.")
    if stored and stored != base:
        raise MetaphorKGError(f"This project's base IRI is {stored}, and IRIs never change.")
    return base
