"""Renames, merges and moves domains. Each is one change set, and old names go on working."""

from kgbuilder.sheets.known import Known, label
from kgbuilder.sheets.rows import require_word
from kgbuilder.view import View
from ontology.errors import MetaphorKGError
from ontology.exchange.labels import name_of
from ontology.store.layers import Edit, declaration
from ontology.terms import (
    DOMAIN,
    MKG,
    RDFS,
    SKOS,
    A,
    describe,
    local_name,
    parts,
    statement,
    text,
    value_of,
)

_KINDS = {MKG.SourceDomain, MKG.TargetDomain, MKG.Domain}


def find(view: View, name: str) -> str:
    term = Known(view.names, view.layers.stated).domain(name)
    if not _KINDS & set(view.facts.values(term, A)):
        raise MetaphorKGError(f"There is no domain {name!r}.", "`metaphorkg domains` lists them.")
    return term


def ancestors(view: View, term: str) -> list[str]:
    """From the domain itself up to the top."""
    path: list[str] = []
    while term and term not in path:
        path.append(term)
        term = view.facts.value(term, SKOS.broader)
    return path


def _replacing(view: View, old: list[str], new: list[str]) -> Edit:
    layers, gone = view.layers, set(old) - set(new)
    stated, hidden = (
        {x for x in gone if x in layers.stated},
        {x for x in gone if x in layers.computed},
    )
    return Edit(set(new), stated, hidden, set(new) & layers.hidden)


def _kinds(view: View, term: str, of: str) -> list[str]:
    return describe(term, *((A, kind) for kind in view.facts.values(of, A) if kind in _KINDS))


def rename(view: View, name: str, new: str) -> Edit:
    """A label in the other language stays.

    The old one becomes an alias, and the IRI never changes.
    """
    term, new = find(view, name), require_word(new)
    other = Known(view.names, view.layers.stated).domain(new)
    if other != term and view.facts.value(other, A):
        cause = f"{new!r} already names the domain {name_of(view.facts, other)!r}."
        raise MetaphorKGError(cause, "To make one of the two, use --merge-into.")
    labels = view.facts.values(term, RDFS.label)
    old = [own for own in labels if own[-3:] == label(new)[-3:] or len(labels) == 1]
    aliases = ((SKOS.altLabel, text(value_of(own))) for own in old if value_of(own) != new)
    lines = describe(term, (RDFS.label, label(new)), *aliases) + _kinds(view, term, term)
    return _replacing(view, describe(term, *((RDFS.label, own) for own in old)), lines)


def move(view: View, name: str, under: str) -> Edit:
    """`top` takes it out from under any."""
    term, parent = find(view, name), "" if under.lower() == "top" else find(view, under)
    if term in ancestors(view, parent):
        raise MetaphorKGError(f"{name!r} cannot lie beneath itself.", f"Move {under!r} out first.")
    old = describe(term, *((SKOS.broader, own) for own in view.facts.values(term, SKOS.broader)))
    return _replacing(view, old, describe(term, *[(SKOS.broader, parent)] * bool(parent)))


def merge(view: View, name: str, into: str) -> Edit:
    """Whatever was said with or of the one is said with or of the other."""
    term, heir, facts = find(view, name), find(view, into), view.facts
    if term == heir:
        raise MetaphorKGError(f"{name!r} and {into!r} are one domain.")
    old = [line for line in facts if term in line]
    new = _kinds(view, heir, heir)
    for line in old:
        subject, predicate, value = parts(line)
        if subject == term and predicate == RDFS.label:
            new.append(statement(heir, SKOS.altLabel, text(value_of(value))))
        elif subject == term and predicate in (SKOS.broader, SKOS.definition, MKG.credit):
            new += describe(
                heir, *[(MKG.note, text(value_of(value)))] * (predicate == SKOS.definition)
            )
        elif predicate == SKOS.broader and subject in ancestors(view, heir):
            new += describe(
                subject, *((SKOS.broader, up) for up in facts.values(term, SKOS.broader))
            )
        elif predicate != MKG.suggestedStage or line not in view.derived:
            new.append(line.replace(term, heir))
    new.append(
        statement(
            heir, MKG.absorbed, text(local_name(term) if term in DOMAIN else name_of(facts, term))
        )
    )
    edit = _replacing(view, old, new)
    edit.hide |= {declaration(term)} if view.layers.computed.about(term) else set()
    return edit
