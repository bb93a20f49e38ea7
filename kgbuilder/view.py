"""The project's statements in memory, brought up to date by change sets and not read anew."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from kgbuilder.judging.records import Item, Judgement, judgements
from ontology.stages import Scheme
from ontology.store.database import Revision, Store
from ontology.store.layers import Facts, Layers
from ontology.terms import MKG, Names, parts


@dataclass(frozen=True, eq=False)
class View:
    """One revision. It is never changed, so threads may share it."""

    revision: Revision
    names: Names
    scheme: Scheme
    layers: Layers
    facts: Facts
    """What is visible: no entailments, and no gathered links."""
    derived: Facts

    @classmethod
    def of(cls, store: Store) -> "View":
        layers, derived = store.layers("bundled"), Facts(store.layer("derived"))
        layers.computed.add(derived)
        scheme = Scheme.from_json(store.setting("scheme"))
        return cls(
            store.revision(), store.names(), scheme, layers, Facts(layers.visible()), derived
        )

    def followed(self, store: Store) -> "View":
        revision = store.revision()
        if (
            revision.change < self.revision.change
            or revision.layers[:2] != self.revision.layers[:2]
        ):
            return View.of(store)
        edits = [store.edit(n) for n in range(self.revision.change + 1, revision.change + 1)]
        touched = {parts(line)[0] for edit in edits for line in edit.add | edit.remove}
        layers = replace(self.layers, stated=self.layers.stated.fork(touched))
        for edit in edits:
            layers.apply(edit)
        overridden = {parts(line)[0] for line in layers.hidden}
        if layers.hidden != self.layers.hidden or touched & overridden:
            facts = Facts(layers.visible())
        else:
            facts = self.facts.fork(touched)
            facts.remove([line for subject in touched for line in facts.about(subject)])
            facts.add(layers.visible(touched))
        return replace(self, revision=revision, layers=layers, facts=facts) if edits else self

    @cached_property
    def judgements(self) -> list[Judgement]:
        return judgements(self.facts, self.layers.stated)

    @cached_property
    def seeds(self) -> list[str]:
        found = {*self.layers.stated.instances(MKG.SeedMetaphor)}
        found |= {subject for subject, _ in derived_pairs(self.derived, MKG.language)}
        return sorted(term for term in found if self.facts.value(term, MKG.form))

    def judged_by(self, coder: str) -> set[str]:
        """The terms of their items. It reads no judgement, and so is quick after each change."""
        stated, term = self.layers.stated, self.names("coder", coder.casefold())
        said = (own for own in stated.subjects(MKG.coder, term) if stated.value(own, MKG.verdict))
        return {stated.value(own, MKG.about) for own in said}

    @cached_property
    def stated_uses(self) -> list[Item]:
        return [Item.of(self.facts, term) for term in self.layers.stated.instances(MKG.Occurrence)]


@lru_cache(maxsize=8)
def derived_pairs(derived: Facts, predicate: str) -> list[tuple[str, str]]:
    """The derived layer is large, and changes only with a build."""
    return derived.pairs(predicate)


class Viewer:
    def __init__(self) -> None:
        self._view: View | None = None
        self._lock = threading.Lock()

    def __call__(self, store: Store) -> View:
        """Call it before anything is written in the store's transaction."""
        with self._lock:
            self._view = self._view.followed(store) if self._view else View.of(store)
            return self._view
