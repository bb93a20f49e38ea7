"""What a project studies: its seeds, and the collocations and sentences that people have stated."""

from dataclasses import dataclass

from kgbuilder.detecting.glossaries import domain_id
from kgbuilder.sheets.known import stated_collocations
from kgbuilder.text.overlay import Protected
from kgbuilder.text.search import lexicon_keys, word_key
from ontology.store.database import Store
from ontology.store.layers import Facts
from ontology.terms import MKG, RDFS, Names, local_name, value_of


@dataclass(frozen=True)
class Seed:
    term: str
    form: str
    key: str
    given: bool
    """False for a word of the lexicon, which is a seed only if the corpus has it."""


@dataclass(frozen=True)
class Study:
    names: Names
    stated: Facts
    seeds: list[Seed]
    collocations: dict[tuple[str, str], str]
    origins: list[tuple[str, str, int]]
    studies_lexicon: bool
    dictionary: list[str]
    stopwords: list[str]

    @classmethod
    def of(cls, store: Store) -> "Study":
        names, stated = store.names(), store.stated()
        lexicon = {names("word", form): form for form in lexicon_keys()}
        seeds = [_seed(t, _form(t, stated, lexicon.get(t)), True) for t in _seed_terms(stated)]
        # A project that was never given seeds studies the bundled lexicon.
        studies_lexicon = not any(store.base(f"sheet:{key}") for key in store.setting("sheets"))
        if studies_lexicon:
            own = {each for seed in seeds for each in (seed.key, seed.term)}
            found = (_seed(term, form, False) for term, form in lexicon.items())
            seeds += [seed for seed in found if own.isdisjoint((seed.key, seed.term))]
        words = store.setting("dictionary"), store.setting("stopwords")
        collocations = stated_collocations(stated)
        return cls(
            names,
            stated,
            seeds,
            collocations,
            store.origins(),
            studies_lexicon,
            *words,
        )

    def own_domains(self) -> dict[str, str]:
        kinds = (MKG.SourceDomain, MKG.TargetDomain, MKG.Domain)
        terms = {term for kind in kinds for term in self.stated.instances(kind)}
        return {domain_id(self.stated, term): term for term in sorted(terms)}

    def protected(self) -> Protected:
        keys = [seed.key for seed in self.seeds]
        # A collocate must not swallow a seed of one character, which nothing else protects.
        single = {key for key in keys if len(key) == 1}
        collocates = [key for _, key in self.collocations if single.isdisjoint(key)]
        return Protected.of([*(seed.form for seed in self.seeds), *self.dictionary], collocates)


def _seed(term: str, form: str, given: bool) -> Seed:
    return Seed(term, form, lexicon_keys().get(form) or word_key(form), given)


def _seed_terms(stated: Facts) -> list[str]:
    """The individuals of mkg:SeedMetaphor, and of the user's own classes beneath it."""
    kinds, subclasses = [MKG.SeedMetaphor], stated.pairs(RDFS.subClassOf)
    for kind in kinds:
        kinds += [child for child, parent in subclasses if parent == kind and child not in kinds]
    return sorted({term for kind in kinds for term in stated.instances(kind) if term[0] == "<"})


def _form(term: str, stated: Facts, in_lexicon: str | None) -> str:
    """An individual made in Protégé may have only a label, or only a name."""
    form, label = (value_of(stated.value(term, p)) for p in (MKG.form, RDFS.label))
    return form or in_lexicon or label or local_name(term).replace("_", " ")
