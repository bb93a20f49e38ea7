"""Finds the individual that a name in a sheet means, or mints its IRI."""

from kgbuilder.reading.tables import name_key
from kgbuilder.text.script import has_han, spelling_keys
from kgbuilder.text.search import collocate_key, lexicon_keys, word_key
from ontology.lexicon import tables
from ontology.store.layers import Facts
from ontology.terms import DOMAIN, MKG, RDFS, SKOS, A, Names, describe, local_name, text, value_of


def label(name: str) -> str:
    return text(name, "zh" if has_han(name) else "en")


def stated_collocations(stated: Facts) -> dict[tuple[str, str], str]:
    """Each one's IRI, by its seed and its collocate's key."""
    pairs = reversed(stated.pairs(MKG.collocate))
    return {(stated.value(s, MKG.seed), collocate_key(value_of(word))): s for s, word in pairs}


def collocation_label(form: str, collocate: str) -> str:
    return label(f"{form} + {collocate}")


class Known:
    def __init__(self, names: Names, stated: Facts) -> None:
        self.names, self.stated = names, stated
        self._in_lexicon = {key: form for form, key in lexicon_keys().items()}
        forms = ((stated.value(s, MKG.form), s) for s in stated.instances(MKG.SeedMetaphor))
        self._words = {word_key(value_of(form)): seed for form, seed in forms if form}
        self._collocations = stated_collocations(stated)
        own = {s for kind in (MKG.SourceDomain, MKG.TargetDomain) for s in stated.instances(kind)}
        called = [
            (value_of(name), term)
            for term in sorted(own)
            for name in stated.values(term, SKOS.altLabel) + stated.values(term, RDFS.label)
        ]
        # Later entries win: a bundled domain's own name comes before any alias.
        called += [(alias, DOMAIN[d.id]) for d in tables.domains() for alias in d.aliases]
        called += [(n, DOMAIN[d.id]) for d in tables.domains() for n in (*d.labels.values(), d.id)]
        # A domain that was merged away lends its names to its heir.
        heirs = {value_of(name): term for term, name in stated.pairs(MKG.absorbed)}
        called = [
            (name, heirs.get(local_name(term), term) if term in DOMAIN else term)
            for name, term in called
        ]
        called += heirs.items()
        keys = spelling_keys([name for name, _ in called])
        self._domains = {name_key(key): term for key, (_, term) in zip(keys, called, strict=True)}

    def word(self, form: str) -> str:
        key = word_key(form)
        return self._words.setdefault(key, self.names("word", self._in_lexicon.get(key, form)))

    def has_domain(self, name: str) -> bool:
        return name_key(name) in self._domains

    def domain(self, name: str) -> str:
        return self._domains.setdefault(name_key(name), self.names("domain", name.upper()))

    def declared(self, name: str, kind: str) -> list[str]:
        """What must be stated for a domain to serve as a source or a target."""
        term = self.domain(name)
        unnamed = term not in DOMAIN and not self.stated.value(term, RDFS.label)
        return describe(term, (A, kind), *[(RDFS.label, label(name))] * unnamed)

    def collocation(self, seed: str, collocate: str) -> str:
        key = collocate_key(collocate)
        minted = self.names.dependent("collocation", seed, collocate if has_han(key) else key)
        return self._collocations.setdefault((seed, key), minted)
