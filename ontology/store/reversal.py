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
    edit: Edit,
    stated: Facts,
    revised: set[tuple[str, str]],
    once_stated: Callable[[str], list[str]],
) -> Edit:
    """`revised`: the subjects and properties that later change sets, still in force, have changed.

    `once_stated` gives what was ever stated of a term, oldest first.
    """
    undo = edit.reversed()
    # A value that has been replaced again is not put back, nor is one of a judgement that is gone.
    gone = {term for term, predicate in revised if predicate == A and not stated.value(term, A)}
    undo.add = {x for x in undo.add if parts(x)[:2] not in revised and parts(x)[0] not in gone}
    undo.remove = {line for line in undo.remove if line in stated}
    left = Facts(line for line in stated if line not in undo.remove)
    undo.add = {
        x for x in undo.add if parts(x)[1] not in single_valued() or not left.value(*parts(x)[:2])
    }
    left.add(undo.add)
    removed = Facts(undo.remove)
    lost = {
        s
        for s, p, o in map(parts, undo.remove)
        if p == A and (o in MKG or o in OWL) and s not in DOMAIN
    }
    pending = [term for line in left for term in parts(line) if term in lost]
    pending += [parts(line)[2] for line in undo.add if parts(line)[2][0] == "<"]
    seen: set[str] = set()
    while pending:
        if (term := pending.pop()) not in seen and term not in DOMAIN and not left.value(term, A):
            seen.add(term)
            latest = {parts(line)[1]: line for line in (*once_stated(term), *removed.about(term))}
            needed = [
                x for p, x in latest.items() if p in _IDENTITY and not left.value(term, p)
            ] * (A in latest)
            undo.remove -= set(needed)
            undo.add |= {line for line in needed if line not in stated}
            pending += [parts(line)[2] for line in needed]
    return undo
