"""Three-way merge: apply what changed in a file since its base, and nothing else."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ontology.schema import single_valued
from ontology.store.axioms import fingerprint, has_blank_nodes
from ontology.store.layers import Edit, Facts, Layers, declaration
from ontology.terms import MKG, RDFS, A, Names, parts

# What makes a derived individual what it is, as opposed to what was counted about it.
_IDENTITY = {
    A, RDFS.label, MKG.form, MKG.seed, MKG.collocate, MKG.collocation, MKG.sentence, MKG.start,
    MKG.end,
}  # fmt: skip


@dataclass(frozen=True)
class Conflict:
    """A statement of the file's that was not applied, because the project changed meanwhile."""

    statement: str
    why: str


@dataclass
class Merge:
    added: set[str]
    removed: set[str]
    deleted: set[str] = field(default_factory=set)
    """Individuals that the file no longer has at all."""
    conflicts: list[Conflict] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    """What merging a file did, with statements as people read them."""

    file: str
    change: int | None
    """The number of its change set, or None if nothing changed."""
    added: list[str]
    removed: list[str]
    conflicts: list[str]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, result: Merge, change: int | None, names: Names, file: str) -> "Outcome":
        added, removed = (sorted(map(names.shorten, x)) for x in (result.added, result.removed))
        conflicts = [f"{names.shorten(c.statement)} ({c.why})" for c in result.conflicts]
        return cls(file, change, added, removed, conflicts)


def difference(left: set[str], right: set[str]) -> set[str]:
    """The statements of `left` that `right` does not have in any spelling."""
    candidates = left - right
    if not candidates:
        return candidates
    subjects = {term for line in candidates for term in parts(line)[::2]}
    others = {
        fingerprint(line)
        for line in right - left
        if line[0] == "_" or line[: line.index(" ")] in subjects
    }
    return {line for line in candidates if fingerprint(line) not in others}


def merge(base: set[str], theirs: set[str], ours: set[str]) -> Merge:
    """Where both sides changed the same thing, the project's version stands."""
    added = difference(difference(theirs, base), ours)
    dropped = difference(base, theirs)
    result = Merge(added, dropped & ours)
    if not added and not dropped:
        return result
    current, remaining = Facts(ours), Facts(theirs)
    result.deleted = {s for s, p, _ in map(parts, dropped) if p == A and not remaining.about(s)}
    _hold_back_changed_twice(result, dropped, base - ours, current, Facts(base))
    return result


def _hold_back_changed_twice(
    result: Merge, dropped: set[str], lost: set[str], current: Facts, base: Facts
) -> None:
    replaced_twice = {parts(x)[:2] for x in dropped & lost if not has_blank_nodes(x)}
    gone = {s for s, p, _ in map(parts, lost) if p == A and not current.about(s)}
    for line in sorted(result.added):
        subject, predicate, value = parts(line)
        start = f"{subject} {predicate} "
        kept = [
            x for x in current.about(subject) if x.startswith(start) and x not in result.removed
        ]
        if subject in gone or value in gone:
            why = "it was removed from the project meanwhile"
        elif (subject, predicate) in replaced_twice and any(x not in base for x in kept):
            why = "the project changed the same value meanwhile"
        elif predicate in single_valued() and kept:
            why = "the project has another value"
        else:
            continue
        result.added.remove(line)
        result.conflicts.append(Conflict(line, why))


def keep_what_is_used(result: Merge, stated: Facts, base: set[str]) -> None:
    """Do not delete an individual that someone has judged or described since the base."""
    users: dict[str, set[str]] = defaultdict(set)
    for line in stated:
        if line not in base:
            subject, _, value = parts(line)
            users[subject].add(value)
    pending = [term for subject, values in users.items() for term in (subject, *values)]
    removed = Facts(result.removed)
    kept = set()
    while pending:
        term = pending.pop()
        pending += [parts(x)[2] for x in stated.about(term) if term not in kept and term[0] == "<"]
        if term not in kept and term in result.deleted:
            pending += [parts(line)[2] for line in removed.about(term)]
        kept.add(term)
    kept &= result.deleted
    result.deleted -= kept
    result.removed = {line for line in result.removed if kept.isdisjoint(parts(line)[::2])}
    result.conflicts += [
        Conflict(declaration(term), "not deleted: the project has used it since")
        for term in sorted(kept)
    ]


def as_edit(result: Merge, layers: Layers) -> Edit:
    """Stated statements are removed; computed ones get an override that outlives a rebuild."""
    edit = Edit(add=set(result.added), unhide=result.added & layers.hidden)
    edit.remove = {line for line in result.removed if line in layers.stated}
    edit.hide = {declaration(term) for term in result.deleted if layers.computed.about(term)}
    edit.hide |= {
        line
        for line in result.removed
        if (line in layers.computed or line not in edit.remove)
        and result.deleted.isdisjoint(parts(line)[::2])
    }
    return edit


def identities(statements: Iterable[str], derived: Facts, visible: set[str]) -> set[str]:
    """What must be stated so that the derived individuals in `statements` outlive a rebuild."""
    pinned: set[str] = set()
    pending = [t for line in statements for x in line.split("\t") for t in parts(x)[::2]]
    while pending:
        for line in derived.about(pending.pop()):
            _, predicate, value = parts(line)
            if predicate in _IDENTITY and line in visible and line not in pinned:
                pinned.add(line)
                pending.append(value)
    return pinned
