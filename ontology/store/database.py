"""`graph.sqlite`: stated statements with their history, computed layers, and merge bases."""

import getpass
import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ontology.errors import MetaphorKGError
from ontology.store.layers import Edit, Facts, Layers
from ontology.store.reversal import reversal
from ontology.terms import Names

FORMAT = 1
_WAIT_FOR_WRITER = 120  # seconds

_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    """CREATE TABLE changes (id INTEGER PRIMARY KEY, time TEXT NOT NULL, author TEXT NOT NULL,
        reason TEXT NOT NULL, undoes INTEGER REFERENCES changes)""",
    """CREATE TABLE edits (change INTEGER NOT NULL REFERENCES changes, action TEXT NOT NULL,
        statement TEXT NOT NULL, file TEXT, row INTEGER)""",
    "CREATE INDEX edits_by_change ON edits (change)",
    "CREATE TABLE stated (statement TEXT PRIMARY KEY, file TEXT, row INTEGER) WITHOUT ROWID",
    "CREATE TABLE hidden (statement TEXT PRIMARY KEY) WITHOUT ROWID",
    # A set of statements that is only ever read or replaced whole: sorted lines, compressed.
    "CREATE TABLE sets (hash TEXT PRIMARY KEY, lines BLOB NOT NULL)",
    "CREATE TABLE layers (name TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES sets)",
    """CREATE TABLE bases (name TEXT NOT NULL, hash TEXT NOT NULL REFERENCES sets,
        change INTEGER REFERENCES changes)""",
)

Origin = tuple[str, int | None]
"""The file and row that a statement came from."""


@dataclass(frozen=True)
class Revision:
    change: int
    layers: tuple[str, ...]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def refuse_newer(version: int, file: Path) -> None:
    if version > FORMAT:
        raise MetaphorKGError(
            f"This project has format {version}, and this MetaphorKG reads up to {FORMAT}.",
            "Upgrade MetaphorKG; the project was left untouched.",
            file,
        )


@contextmanager
def transaction(path: Path, *, write: bool = False, rehearsal: bool = False) -> Iterator["Store"]:
    """One consistent view of the store. What is written in it is saved whole or not at all.

    A rehearsal writes and then takes it all back, to show what would happen.
    """
    try:
        # The default rollback journal keeps the store one file, safe to copy or to sync.
        with closing(sqlite3.connect(path, _WAIT_FOR_WRITER, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            version = database.execute("PRAGMA user_version").fetchone()[0]
            refuse_newer(version, path)
            if version == 0:
                for table in _TABLES:
                    database.execute(table)
                database.execute(f"PRAGMA user_version = {FORMAT}")
            yield Store(database)
            database.execute("COMMIT" if write and not rehearsal else "ROLLBACK")
    except sqlite3.DatabaseError as error:
        raise MetaphorKGError(
            f"The graph could not be {'saved' if write else 'read'}: {error}.",
            "Nothing was changed. Check that the disk has room and the file can be written.",
            path,
        ) from error


class Store:
    """The store, inside a transaction."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute
        self._run_many = database.executemany

    def setting(self, name: str) -> Any:
        row = self._run("SELECT json FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def set_setting(self, name: str, value: object) -> None:
        self._run("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def names(self) -> Names:
        return Names(self.setting("base"))

    def revision(self) -> Revision:
        change = self._run("SELECT coalesce(max(id), 0) FROM changes").fetchone()[0]
        return Revision(change, tuple(self._column("SELECT hash FROM layers ORDER BY name")))

    def layers(self, *computed: str) -> Layers:
        """The stated layer over the named computed ones."""
        return Layers(
            Facts(line for name in computed for line in self.layer(name)),
            self.stated(),
            set(self._column("SELECT statement FROM hidden")),
        )

    def stated(self) -> Facts:
        return Facts(self._column("SELECT statement FROM stated"))

    def stated_hash(self) -> str:
        lines = (
            self._column(f"SELECT statement FROM {own} ORDER BY 1") for own in ("stated", "hidden")
        )
        return hashlib.sha256("\0".join(map("\n".join, lines)).encode()).hexdigest()

    def origins(self) -> list[tuple[str, str, int]]:
        """Each statement that came from a row of a sheet, with its file and that row."""
        return self._run("SELECT statement, file, row FROM stated WHERE row NOT NULL").fetchall()

    def layer(self, name: str) -> list[str]:
        keys = self._column("SELECT hash FROM layers WHERE name = ?", name)
        return self._read_set(keys[0]) if keys else []

    def replace_layer(self, name: str, statements: Iterable[str]) -> None:
        self._run("REPLACE INTO layers VALUES (?, ?)", [name, self._write_set(statements)])
        self._drop_unused_sets()

    def base(self, name: str) -> set[str] | None:
        """What a file held when it was last exported or merged. An undone merge does not count."""
        rows = self._run(
            "SELECT hash, change FROM bases WHERE name = ? ORDER BY rowid DESC", [name]
        )
        for key, change in rows.fetchall():
            if change is None or not self.is_undone(change):
                return set(self._read_set(key))
        return None

    def base_names(self, prefix: str) -> list[str]:
        names = self._column("SELECT DISTINCT name FROM bases ORDER BY name")
        return [name for name in names if name.startswith(prefix)]

    def rename_base(self, old: str, new: str) -> None:
        self._run("UPDATE bases SET name = ? WHERE name = ?", [new, old])

    def set_base(
        self, name: str, statements: Iterable[str], change: int | None = None, same_as: str = ""
    ) -> None:
        """A merge that changed nothing stands or falls with the one before it.

        `same_as` names a base that was just given these statements, which saves hashing them.
        """
        if change is None:
            earlier = self._column("SELECT change FROM bases WHERE name = ? ORDER BY rowid", name)
            change = next((c for c in reversed(earlier) if c and not self.is_undone(c)), None)
            self._run("DELETE FROM bases WHERE name = ? AND change IS ?", [name, change])
        known = self._column("SELECT hash FROM bases WHERE name = ? ORDER BY rowid DESC", same_as)
        key = known[0] if known else self._write_set(statements)
        self._run("INSERT INTO bases VALUES (?, ?, ?)", [name, key, change])
        self._drop_unused_sets()

    def commit(
        self,
        edit: Edit,
        reason: str,
        origins: Mapping[str, Origin] | None = None,
        *,
        undoes: int | None = None,
    ) -> int | None:
        """Record one change set, of the parts of `edit` that change something."""
        origins = origins or {}
        rows: list[tuple[object, ...]] = []
        for line in sorted(edit.remove):
            gone = self._run("DELETE FROM stated WHERE statement = ? RETURNING file, row", [line])
            rows += [("remove", line, *origin) for origin in gone.fetchall()]
        for line in sorted(edit.add):
            row = (line, *origins.get(line, (None, None)))
            if self._run("INSERT OR IGNORE INTO stated VALUES (?, ?, ?)", row).rowcount:
                rows.append(("add", *row))
        for action, lines, sql in (
            ("unhide", edit.unhide, "DELETE FROM hidden WHERE statement = ?"),
            ("hide", edit.hide, "INSERT OR IGNORE INTO hidden VALUES (?)"),
        ):
            rows += [(action, x, None, None) for x in sorted(lines) if self._run(sql, [x]).rowcount]
        # Rows move in a sheet without anything being said anew.
        moved = ((*origin, line) for line, origin in origins.items())
        self._run_many("UPDATE stated SET file = ?, row = ? WHERE statement = ?", moved)
        if not rows and undoes is None:  # an undo counts, even where later changes left it nothing
            return None
        change = self._run(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", [now(), _author(), reason, undoes]
        ).lastrowid
        self._run_many("INSERT INTO edits VALUES (?, ?, ?, ?, ?)", [(change, *r) for r in rows])
        self.replace_layer("inferred", ())  # it may rest on what was just changed
        return change

    def edits(self, change: int) -> list[tuple[str, str, str | None, int | None]]:
        """Action, statement, file and row of everything that a change set did."""
        sql = "SELECT action, statement, file, row FROM edits WHERE change = ? ORDER BY rowid"
        return self._run(sql, [change]).fetchall()

    def edit(self, change: int) -> Edit:
        edit = Edit()
        for action, line, _, _ in self.edits(change):
            getattr(edit, action).add(line)
        return edit

    def history(self) -> list[tuple[int, str, str, str, int, int]]:
        """Number, time, author, reason, and statements added and removed, newest first."""
        return self._run("""
            SELECT id, time, author, reason,
                count(*) FILTER (WHERE action IN ('add', 'unhide')),
                count(*) FILTER (WHERE action IN ('remove', 'hide'))
            FROM changes LEFT JOIN edits ON change = id GROUP BY id ORDER BY id DESC
        """).fetchall()

    def is_undone(self, change: int) -> bool:
        undoers = self._column("SELECT id FROM changes WHERE undoes = ?", change)
        return any(not self.is_undone(undoer) for undoer in undoers)

    def undo(self, change: int | None) -> int:
        """Reverse a change set with a new one. By default, the latest that is still in force."""
        if change is None:
            own = self._column("SELECT id FROM changes WHERE undoes IS NULL ORDER BY id DESC")
            change = next((number for number in own if not self.is_undone(number)), None)
        if change is None or not self._column("SELECT 1 FROM changes WHERE id = ?", change):
            raise MetaphorKGError("There is no such change to undo.", "See `metaphorkg history`.")
        if self.is_undone(change):
            raise MetaphorKGError(f"Change {change} has already been reversed.")
        edit = reversal(
            self._with_its_origin(change),
            self.stated(),
            self._steps(),
            self._in_force_without(change),
        )
        origins = {
            line: (file, row)
            for _, line, file, row in self.edits(change)
            if file and line in edit.add
        }
        self.commit(edit, f"Undo {change}", origins, undoes=change)
        return change

    def _steps(self) -> Iterable[tuple[int, str, str]]:
        sql = "SELECT change, action, statement FROM edits WHERE action IN ('add', 'remove')"
        return self._run(f"{sql} ORDER BY rowid")

    def _with_its_origin(self, change: int) -> Edit:
        """An undo is reversed together with all that the change behind it touched."""
        edit = self.edit(change)
        for origin in filter(None, self._column("SELECT undoes FROM changes WHERE id = ?", change)):
            behind = self._with_its_origin(origin)
            edit.add |= behind.add | behind.remove
        return edit

    def _in_force_without(self, change: int) -> Callable[[int], bool]:
        """Of the change sets that are no undo."""
        undone, undoes = (
            {change},
            dict(self._run("SELECT id, undoes FROM changes ORDER BY id DESC")),
        )
        for number, target in undoes.items():
            undone |= {target} if number not in undone else set()
        return lambda number: number not in undone and undoes[number] is None

    def _column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._run(sql, parameters)]

    def _read_set(self, key: str) -> list[str]:
        data = zlib.decompress(self._column("SELECT lines FROM sets WHERE hash = ?", key)[0])
        return data.decode().split("\n") if data else []

    def _write_set(self, statements: Iterable[str]) -> str:
        data = "\n".join(dict.fromkeys(sorted(statements))).encode()
        key = hashlib.sha256(data).hexdigest()
        if not self._column("SELECT 1 FROM sets WHERE hash = ?", key):
            self._run("INSERT INTO sets VALUES (?, ?)", [key, zlib.compress(data, 2)])
        return key

    def _drop_unused_sets(self) -> None:
        used = "SELECT hash FROM layers UNION SELECT hash FROM bases"
        self._run(f"DELETE FROM sets WHERE hash NOT IN ({used})")


def _author() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container may run as a user without a name
        return "unknown"
