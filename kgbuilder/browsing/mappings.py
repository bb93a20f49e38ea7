"""The conceptual metaphors in a project's graph, and the hierarchy of its domains."""

from dataclasses import dataclass, field
from functools import lru_cache

from kgbuilder.browsing.selection import seeds_beneath
from kgbuilder.judging.vocabulary import domain_name, domain_rows
from kgbuilder.reporting.material import Material
from ontology.exchange.labels import name_of
from ontology.terms import MKG, RDFS, value_of


@dataclass(frozen=True)
class Mapping:
    name: str
    chinese: str
    source: str
    target: str
    roles: list[tuple[str, str]]
    seeds: set[str]


@lru_cache(maxsize=2)
def mappings(material: Material) -> list[Mapping]:
    """Those that the seeds bear out, the best attested first."""
    view, facts, beneath, found = material.view, material.view.facts, seeds_beneath(material), []
    for term in facts.instances(MKG.ConceptualMetaphor):
        source, target = (
            domain_name(view, facts.value(term, p)) for p in (MKG.sourceDomain, MKG.targetDomain)
        )
        if seeds := beneath.get(source, set()) & beneath.get(target, set()):
            pairs = facts.values(term, MKG.correspondence)
            roles = [
                (value_of(facts.value(p, MKG.sourceRole)), value_of(facts.value(p, MKG.targetRole)))
                for p in pairs
            ]
            chinese = next(
                (value_of(own) for own in facts.values(term, RDFS.label) if own.endswith("@zh")), ""
            )
            found.append(Mapping(name_of(facts, term), chinese, source, target, roles, seeds))
    return sorted(found, key=lambda own: (-len(own.seeds), own.name))


@dataclass
class Branch:
    name: str
    chinese: str
    seeds: int
    children: list["Branch"] = field(default_factory=list)


@lru_cache(maxsize=4)
def hierarchy(material: Material, role: str) -> list[Branch]:
    """The `source` or `target` domains that have seeds, the largest first."""
    beneath, branches, tops = seeds_beneath(material), dict[str, Branch](), list[Branch]()
    for name, chinese, roles, broader, *_ in domain_rows(material.view):
        if role in roles and name in beneath:
            branches[name] = branch = Branch(name, chinese, len(beneath[name]))
            (branches[broader].children if broader in branches else tops).append(branch)
    return sorted(tops, key=lambda branch: -branch.seeds)
