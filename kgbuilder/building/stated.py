"""The part of a build that people state: the base IRI, the stage scheme, word files and sheets."""

import hashlib
import re
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

from pyoxigraph import NamedNode

from kgbuilder.building.options import Request
from kgbuilder.reading.wordfiles import read_dictionary, read_stopwords
from kgbuilder.settings import Settings, portable
from kgbuilder.sheets.merging import merge_sheet, move_sheet, refuse, resembles
from kgbuilder.sheets.rows import Sheet, read_sheet
from kgbuilder.sheets.stages import read_scheme
from ontology.errors import MetaphorKGError
from ontology.stages import BUNDLED_SCHEMES, Scheme
from ontology.store.database import Store
from ontology.store.merge import Outcome
from ontology.terms import MKG, Names, digest, local_name, slug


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
        self._force = request.force
        self._retired = [key for key in settings.seeds if request.removes(project / key)]
        self._sheets = self._changed_sheets(settings, request)
        self._moves = self._moved_sheets(store)
        gone = {*self._retired, *self._moves}
        self.settings = replace(settings, seeds=tuple(k for k in settings.seeds if k not in gone))
        self._hashes = {key: value for key, value in self._hashes.items() if key not in gone}
        for key in self.settings.seeds:
            self._exists(key)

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
            if key not in self._retired and (key in named or (self._project / key).is_file()):
                path = named.get(key, self._project / key)
                content = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
                content += digest(*sorted(self.scheme.links))
                if key in named or content != self._hashes.get(key):
                    sheets[key] = read_sheet(path, self.scheme)
                    self._hashes[key] = content
                    self.notes += sheets[key].notes
        refuse([problem for sheet in sheets.values() for problem in sheet.problems])
        return sheets

    def _moved_sheets(self, store: Store) -> dict[str, str]:
        """A new sheet carries on from one that is gone if it has its name and most of its rows."""
        moves = {}
        gone = [
            k for k in self._hashes if k not in self._retired and not (self._project / k).exists()
        ]
        for (key, sheet), old in product(self._sheets.items(), gone):
            if not store.base(f"sheet:{key}") and resembles(store, old, sheet):
                if Path(old).name == Path(key).name:
                    moves[old] = key
                elif (
                    sheet.needs_coder and old in (store.setting("coders") or {}) and not self._force
                ):
                    raise MetaphorKGError(
                        f"It judges the same sentences as {old}, which is no longer there.",
                        "If it is that sheet renamed, add --remove with the old path. "
                        "If it is another coder's, add --force.",
                        sheet.path,
                    )
        return moves

    def apply(self, store: Store) -> list[Outcome]:
        before = Scheme.from_json(store.setting("scheme") or asdict(self.scheme))
        for name, value in (*self._settings.items(), ("sheets", self._hashes)):
            store.set_setting(name, value)
        for old, new in self._moves.items():
            move_sheet(store, old, new)
        outcomes = [merge_sheet(store, k, Sheet(Path(k)), force=True) for k in self._retired]
        if not self.scheme.stages:  # sheets are read without their stages, which would be lost
            _refuse_orphans(store, before.links)
        outcomes += [merge_sheet(store, *pair, force=self._force) for pair in self._sheets.items()]
        _refuse_orphans(store, before.links - self.scheme.links)
        return outcomes


def _refuse_orphans(store: Store, lost: set[str]) -> None:
    if lost and (used := {value for _, value in store.layers().stated.pairs(MKG.stage)} & lost):
        shown = ", ".join(sorted(map(local_name, used))[:6])
        raise MetaphorKGError(
            f"The new stage scheme lacks stages that seeds or judgements use: {shown}.",
            "Change those in their sheets in the same build, or start another project.",
        )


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
