"""Reversing a change set that later ones may have built on. What they said always stands."""

from collections.abc import Callable, Iterable
from itertools import chain, groupby

from ontology.schema import single_valued
from ontology.store.layers import Edit, Facts
from ontology.terms import DOMAIN, MKG, OWL, PROV, RDFS, A, parts

# What makes an individual what it is, as opposed to what is said of it.
_IDENTITY = {
    A, RDFS.label, MKG.form, MKG.seed, MKG.collocate, MKG.collocation, MKG.sentence, MKG.start,
    MKG.end, MKG.citedDocument, MKG.about, MKG.coder, MKG.final, PROV.generatedAtTime,
}  # fmt: skip


Step = tuple[int, str, str]
"""A change set's number, `add` or `remove`, and a statement."""


def _replayed(steps: list[Step], in_force: Callable[[int], bool], single: bool) -> set[str]:
    """The values of one property of one subject, had only the change sets in force been made."""
    actual, values = set[str](), set[str]()
    for change, own in groupby(steps, lambda step: step[0]):
        edit = Edit()
        for _, action, line in own:
            getattr(edit, action).add(line)
        actual = actual - edit.remove | edit.add
        if in_force(change):
            # If it replaced a value that is now undone, it replaces whatever took that one's place.
            values = (
                actual if single or not edit.remove <= values else values - edit.remove | edit.add
            )
    return values


def reversal(
    edit: Edit, stated: Facts, steps: Iterable[Step], in_force: Callable[[int], bool]
) -> Edit:
    """`steps` is the whole history, and `in_force` is as it will be once `edit` is undone."""
    touched: dict[tuple[str, str], list[Step]] = {
        parts(line)[:2]: [] for line in edit.add | edit.remove
    }
    past, undo = Facts(), Edit(hide=edit.unhide, unhide=edit.hide)
    for step in steps:
        if (own := touched.get(parts(step[2])[:2])) is not None:
            own.append(step)
        past.add([step[2]] * (step[1] == "remove"))
    for (subject, predicate), own in touched.items():
        wanted = _replayed(
            own, in_force, predicate in single_valued() or predicate == PROV.generatedAtTime
        )
        present = {line for line in stated.about(subject) if parts(line)[1] == predicate}
        undo.add |= wanted - present
        undo.remove |= present - wanted
    left = Facts(chain((line for line in stated if line not in undo.remove), undo.add))
    for term in {subject for subject, _ in touched}:
        said = {parts(line)[1] for line in left.about(term)}
        if "/judgement/" in term and said and said <= _IDENTITY:  # it no longer says anything
            undo.remove.update(lines := left.by_subject.pop(term))
            undo.add.difference_update(lines)
    _keep_identities(undo, left, stated, past)
    return undo


def _keep_identities(undo: Edit, left: Facts, stated: Facts, past: Facts) -> None:
    """Whatever the remaining statements speak of stays an individual, or becomes one again."""
    removed, seen = Facts(undo.remove), set[str]()
    lost = {s for s, p, o in map(parts, undo.remove) if p == A and (o in MKG or o in OWL)}
    pending = [term for line in left for term in parts(line) if term in lost]
    pending += [term for line in undo.add for term in parts(line)[::2]]
    pending += [
        s for s, p, _ in map(parts, undo.remove) if p == PROV.generatedAtTime and left.about(s)
    ]
    while pending:
        term = pending.pop()
        if term not in seen and term[0] == "<" and term not in DOMAIN:
            seen.add(term)
            earlier = () if stated.value(term, A) or left.value(term, A) else past.about(term)
            latest = {parts(line)[1]: line for line in (*earlier, *removed.about(term))}
            individual = A in latest or (
                left.value(term, MKG.about) and PROV.generatedAtTime in latest
            )
            needed = [
                x
                for p, x in latest.items()
                if individual and p in _IDENTITY and not left.value(term, p)
            ]
            undo.remove -= set(needed)
            undo.add |= {line for line in needed if line not in stated}
            pending += [parts(line)[2] for line in needed]
