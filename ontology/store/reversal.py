"""Reversing a change set that later ones may have built on. What they said always stands."""

from collections.abc import Callable

from ontology.schema import single_valued
from ontology.store.layers import Edit, Facts
from ontology.terms import DOMAIN, MKG, OWL, PROV, RDFS, A, parts

# What makes an individual what it is, as opposed to what is said of it.
_IDENTITY = {
    A, RDFS.label, MKG.form, MKG.seed, MKG.collocate, MKG.collocation, MKG.sentence, MKG.start,
    MKG.end, MKG.citedDocument, MKG.about, MKG.coder, MKG.final, PROV.generatedAtTime,
}  # fmt: skip


def reversal(
    edit: Edit, stated: Facts, since: set[str], withdrawn: set[str], past: Callable[[], Facts]
) -> Edit:
    """`since`: the statements that have come or gone after it. `withdrawn`: those that it removed
    and whose own change set has been undone. `past`: all that were ever removed, oldest first."""
    undo, revised = edit.reversed(), {parts(line)[:2] for line in since}
    gone = {term for term, predicate in revised if predicate == A and not stated.value(term, A)}
    undo.remove = {line for line in undo.remove if line in stated}
    left = Facts(line for line in stated if line not in undo.remove)

    def superseded(subject: str, predicate: str, _: str) -> bool:
        taken = predicate in single_valued() and left.value(subject, predicate)
        return bool(taken) or (subject, predicate) in revised or subject in gone

    undo.add = {line for line in undo.add - withdrawn if not superseded(*parts(line))}
    left.add(line for line in undo.add if line not in stated)
    for term in {parts(line)[0] for line in edit.add}:
        said = {parts(line)[1] for line in left.about(term)}
        if MKG.about in said and said <= _IDENTITY:  # a judgement that no longer says anything
            undo.remove.update(lines := left.by_subject.pop(term))
            undo.add.difference_update(lines)
    _keep_identities(undo, left, stated, past)
    return undo


def _keep_identities(undo: Edit, left: Facts, stated: Facts, past: Callable[[], Facts]) -> None:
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
            earlier = () if stated.value(term, A) or left.value(term, A) else past().about(term)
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
