"""The layers of one revision, and which of their statements can be seen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ontology.schema import single_valued
from ontology.terms import MKG, OWL, RDFS, A, parts, statement


@dataclass
class Edit:
    """What a change set does. `hide` overrides computed statements, and `unhide` lifts that."""

    add: set[str] = field(default_factory=set)
    remove: set[str] = field(default_factory=set)
    hide: set[str] = field(default_factory=set)
    unhide: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.add or self.remove or self.hide or self.unhide)

    def reversed(self) -> "Edit":
        return Edit(self.remove, self.add, self.unhide, self.hide)


def declaration(individual: str) -> str:
    """The statement that declares an individual. To hide it is to delete the individual."""
    return statement(individual, A, OWL.NamedIndividual)


class Facts:
    """Statements by subject."""

    def __init__(self, statements: Iterable[str] = ()) -> None:
        self.by_subject: dict[str, list[str]] = defaultdict(list)
        self.add(statements)

    def __iter__(self) -> Iterator[str]:
        return (line for lines in self.by_subject.values() for line in lines)

    def __contains__(self, line: str) -> bool:
        return line in self.about(line[: line.index(" ")])

    def add(self, statements: Iterable[str]) -> None:
        for line in statements:
            self.by_subject[line[: line.index(" ")]].append(line)

    def remove(self, statements: Iterable[str]) -> None:
        for line in statements:
            self.by_subject[parts(line)[0]].remove(line)

    def fork(self, subjects: Iterable[str]) -> "Facts":
        """A copy in which these subjects' statements may be changed."""
        copy = Facts()
        copy.by_subject.update(self.by_subject)
        copy.by_subject.update({subject: [*self.about(subject)] for subject in subjects})
        return copy

    def about(self, subject: str) -> list[str]:
        return self.by_subject.get(subject, [])

    def values(self, subject: str, predicate: str) -> list[str]:
        start = f"{subject} {predicate} "
        return sorted(parts(line)[2] for line in self.about(subject) if line.startswith(start))

    def value(self, subject: str, predicate: str) -> str:
        return next(iter(self.values(subject, predicate)), "")

    def pairs(self, predicate: str) -> list[tuple[str, str]]:
        """Every subject and object that a property joins."""
        triples = (parts(line) for line in self if predicate in line)
        return sorted((s, o) for s, p, o in triples if p == predicate)

    def instances(self, kind: str) -> list[str]:
        return self.subjects(A, kind)

    def subjects(self, predicate: str, value: str) -> list[str]:
        ending = f" {predicate} {value} ."
        return sorted(s for s, lines in self.by_subject.items() if s + ending in lines)


@dataclass
class Layers:
    """What was computed (bundled, derived, inferred), what people stated, and what they hid."""

    computed: Facts
    stated: Facts
    hidden: set[str]

    def apply(self, edit: Edit) -> None:
        self.stated.remove([line for line in edit.remove if line in self.stated])
        self.stated.add([line for line in edit.add if line not in self.stated])
        self.hidden = (self.hidden - edit.unhide) | edit.hide

    def visible(self, subjects: Iterable[str] | None = None) -> Iterator[str]:
        """The stated statements, and the computed ones that no person has overridden."""
        if subjects is None:
            subjects = self.computed.by_subject.keys() | self.stated.by_subject.keys()
        deleted = self._deleted()
        overridden = {parts(line)[0] for line in self.hidden}
        for subject in subjects:
            stated, computed = self.stated.about(subject), self.computed.about(subject)
            yield from stated
            if subject in deleted:
                continue
            if stated or subject in overridden:
                computed = self._not_overridden(subject, computed, stated)
            if deleted:
                computed = [x for x in computed if x[x.rfind(" ", 0, -2) + 1 : -2] not in deleted]
            yield from computed

    def _not_overridden(self, subject: str, computed: list[str], stated: list[str]) -> list[str]:
        replaced = {parts(line)[1] for line in stated} & single_valued()
        if MKG.form in replaced and self.stated.value(subject, RDFS.label):
            replaced.add(RDFS.label)  # a word of the lexicon, in the user's spelling
        return [
            line
            for line in computed
            if line not in self.hidden and line not in stated and parts(line)[1] not in replaced
        ]

    def _deleted(self) -> set[str]:
        """Deleted individuals, unless stated again, with a deleted seed's collocations."""
        marked = {s for s, _, o in map(parts, self.hidden) if o == OWL.NamedIndividual}
        if marked:
            marked = {subject for subject in marked if not self.stated.value(subject, A)}
            marked |= {s for s, seed in self.computed.pairs(MKG.seed) if seed in marked}
        return {subject for subject in marked if not self.stated.value(subject, A)}
