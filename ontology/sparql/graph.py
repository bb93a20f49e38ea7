"""The graph in memory: visible statements and what the rules add, kept up to date by edits."""

from collections.abc import Container, Iterable

from pyoxigraph import NamedNode, Store

from ontology.sparql.rules import LINKS, Rule, entailments, select
from ontology.store.axioms import as_quads, has_blank_nodes
from ontology.store.layers import Edit, Layers
from ontology.terms import MKG, OWL, PREFIXES, RDFS, SKOS, parts, value_of

_FEW = 2000
"""Beyond so many statements, loading afresh is quicker than following an edit."""
_RESHAPING = {
    RDFS.subClassOf, RDFS.subPropertyOf, OWL.equivalentClass, OWL.equivalentProperty,
    OWL.inverseOf, SKOS.broader, MKG.involves, MKG.fromStage, MKG.toStage,
}  # fmt: skip


class Graph:
    def __init__(self, layers: Layers, only: Container[str] | None = None) -> None:
        """`only`: the properties to load, when the rest will not be asked for."""
        self.layers, self._only = layers, only
        self._load()

    def _load(self) -> None:
        self.store = Store()
        lines, only = self.layers.visible(), self._only
        self.store.bulk_extend(
            as_quads(lines if only is None else (x for x in lines if x.split(" ", 2)[1] in only))
        )
        self._run(LINKS)
        self._entailments = list(entailments(self.store))
        self._entailed = False

    def links(self) -> set[str]:
        """Every stage and domain link of the kinds that the rules gather."""
        return self._statements(LINKS)

    def entail(self) -> None:
        """Add the entailments, and keep them up to date from now on."""
        self._entailed = True
        self._run(self._entailments)

    def entailed(self) -> set[str]:
        """Every statement with a property that entailment adds to."""
        self.entail()
        return self._statements(self._entailments)

    def _statements(self, rules: Iterable[Rule]) -> set[str]:
        predicates = (NamedNode(value_of(p)) for p in {rule.predicate for rule in rules})
        quads = (quad for p in predicates for quad in self.store.quads_for_pattern(None, p, None))
        return {line for quad in quads if not has_blank_nodes(line := f"{quad} .")}

    def follow(self, edit: Edit) -> None:
        changed = edit.add | edit.remove
        self.layers.apply(edit)
        if edit.hide or edit.unhide or len(changed) > _FEW or any(map(self._reshapes, changed)):
            entailed = self._entailed
            self._load()
            if entailed:
                self.entail()
            return
        edited = {parts(line)[0] for line in changed}
        stale = self._dependents(edited)
        self._reload(edited)
        stale |= self._dependents(edited) | {o for *_, o in map(parts, changed) if o[0] == "<"}
        self._reload(stale)
        self._run([*LINKS, *(self._entailments if self._entailed else [])], stale)

    def _reshapes(self, line: str) -> bool:
        """Whether a statement can change conclusions about subjects far from its own."""
        subject, predicate, value = parts(line)
        return (
            has_blank_nodes(line)
            or predicate in _RESHAPING
            or value == MKG.Model
            or bool(self.layers.hidden and f"{subject} " in "".join(self.layers.hidden))
        )

    def _dependents(self, subjects: set[str]) -> set[str]:
        """Every subject about which a rule may conclude something from these."""
        up = "(mkg:about|mkg:collocation|mkg:seed|^ontolex:sense)*"
        found = self._reach(subjects, up)
        found |= self._reach(
            subjects, "mkg:about/^mkg:about/mkg:collocation"
        )  # one overrules others
        found |= self._reach(found, "^mkg:seed")
        domains = "ontolex:sense?/(mkg:sourceDomain|mkg:targetDomain)/skos:broader*"
        return subjects | found | self._reach(found, domains)

    def _reach(self, subjects: set[str], path: str) -> set[str]:
        query = f"SELECT DISTINCT ?o {{ VALUES ?s {{ {' '.join(subjects)} }} ?s {path} ?o }}"
        return subjects | {term for (term,) in select(self.store, query) if term[0] == "<"}

    def _reload(self, subjects: set[str]) -> None:
        for subject in subjects:
            for quad in list(
                self.store.quads_for_pattern(NamedNode(value_of(subject)), None, None)
            ):
                self.store.remove(quad)
        self.store.extend(as_quads(self.layers.visible(subjects)))

    def _run(self, rules: Iterable[Rule], subjects: set[str] | None = None) -> None:
        scope = "" if subjects is None else f"VALUES ?s {{ {' '.join(subjects)} }}"
        hidden = [quad for quad in as_quads(self.layers.hidden) if quad not in self.store]
        for rule in rules:
            update = f"INSERT {{ ?s {rule.predicate} ?o }} WHERE {{ {scope} {rule.body} }}"
            self.store.update(update, prefixes=PREFIXES)
            for quad in hidden:
                self.store.remove(quad)
