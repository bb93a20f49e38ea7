"""RDF terms and statements as N-Triples text, which is how the store keeps and compares them."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from pyoxigraph import Literal

PREFIXES = {
    "mkg": "https://w3id.org/metaphorkg/ontology#",
    "stage": "https://w3id.org/metaphorkg/stage/",
    "domain": "https://w3id.org/metaphorkg/domain/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "frac": "http://www.w3.org/ns/lemon/frac#",
    "prov": "http://www.w3.org/ns/prov#",
}
# The namespaces under a project's base IRI that have a prefix of the same name.
PROJECT_KINDS = ("word", "collocation", "occurrence", "judgement", "metaphor", "coder", "column")

# XML 1.0 cannot hold these at all, so no RDF/XML export could.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
# Letters that are legal both in an IRI and in an XML name, which an RDF/XML property must end in.
_NOT_NAME = re.compile(r"[^\w]|[\xaa-\xbe\u2070-\u2bff\ufff0-\uffff]")
_TERM = re.compile(r'("(?:[^"\\]|\\.)*")(?:\^\^<[^>]*>)?|<([^>]*[/#])([^>/#]*)>')


class Namespace:
    """`MKG.seed` is the term `<https://w3id.org/metaphorkg/ontology#seed>`."""

    def __init__(self, iri: str) -> None:
        self._iri = iri

    def __getitem__(self, name: str) -> str:
        return f"<{self._iri}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        self.__dict__[name] = term = self[name]
        return term

    def __contains__(self, term: str) -> bool:
        return term.startswith(self._iri, 1)


MKG, STAGE, DOMAIN, RDF, RDFS, OWL, XSD, SKOS, ONTOLEX, FRAC, PROV = map(
    Namespace, PREFIXES.values()
)
A = RDF.type


def text(value: str, language: str | None = None) -> str:
    return str(Literal(_UNWRITABLE.sub(" ", value), language=language))


def number(value: float) -> str:
    if isinstance(value, int):
        return f'"{value}"^^{XSD.integer}'
    digits = f"{Decimal(f'{value:.6g}') + 0:f}"
    # Without a point, OWLAPI would save it in Turtle as an integer.
    return f'"{digits}{"" if "." in digits else ".0"}"^^{XSD.decimal}'


def boolean(value: bool) -> str:
    return f'"{str(value).lower()}"^^{XSD.boolean}'


def value_of(term: str) -> str:
    """A literal's characters, or an IRI without its brackets."""
    if term.startswith('"'):
        if "\\" not in term:
            return term[1 : term.rindex('"')]
        # Every escape that canonical N-Triples writes is also a JSON escape.
        return str(json.loads(term[: term.rindex('"') + 1], strict=False))
    return term.removeprefix("<").removesuffix(">")


def statement(subject: str, predicate: str, value: str) -> str:
    return f"{subject} {predicate} {value} ."


def parts(line: str) -> tuple[str, str, str]:
    """Subject, predicate and object. An axiom of several triples gives those of its first."""
    subject, predicate, rest = line.partition("\t")[0].split(" ", 2)
    return subject, predicate, rest[:-2]


def describe(subject: str, *pairs: tuple[str, str]) -> list[str]:
    return [f"{subject} {predicate} {value} ." for predicate, value in pairs]


def digest(*pieces: str) -> str:
    return hashlib.blake2b("\0".join(pieces).encode(), digest_size=6).hexdigest()


def slug(name: str) -> str:
    """A readable local name. One that lost more than spaces gets a hash, so that none collide."""
    name = unicodedata.normalize("NFC", name)
    plain = _NOT_NAME.sub("_", name)
    if plain.replace("_", " ") == name and "_" not in name and len(name) <= 60:
        return plain
    return f"{plain[:60]}.{digest(name)[:6]}"


@dataclass(frozen=True)
class Names:
    """Mints the IRIs of a project's own individuals, with a namespace for each kind."""

    base: str

    def __call__(self, kind: str, *names: str) -> str:
        return f"<{self.base}{kind}/{'-'.join(map(slug, names))}>"

    def column(self, name: str) -> str:
        """A property for a user's own column. An XML name cannot start with a digit."""
        return f"<{self.base}column/{'' if name[0].isalpha() else '_'}{slug(name)}>"

    def dependent(self, kind: str, owner: str, *names: str) -> str:
        """An IRI that starts with its owner's local name, as a collocation does with its seed's."""
        local = value_of(owner).removeprefix(f"{self.base}word/")
        if ":" in local:  # not one of ours: it was named in Protégé
            local = f"{slug(local_name(owner))}.{digest(owner)[:6]}"
        return f"<{self.base}{kind}/{'-'.join([local, *map(slug, names)])}>"

    @property
    def ontology(self) -> str:
        return f"<{self.base.rstrip('/#')}>"

    @cached_property
    def prefixes(self) -> dict[str, str]:
        return PREFIXES | {kind: f"{self.base}{kind}/" for kind in PROJECT_KINDS}

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        return {iri: prefix for prefix, iri in self.prefixes.items()}

    def shorten(self, line: str) -> str:
        """Terms or statements with prefixed names, for people to read."""

        def short(match: re.Match[str]) -> str:
            prefix = self._abbreviations.get(match[2])
            return match[1] or (f"{prefix}:{match[3]}" if prefix else match[0])

        return _TERM.sub(short, _nested(line) if "\t" in line else line).removesuffix(" .")


def _nested(axiom: str) -> str:
    """Blank nodes in brackets and lists in parentheses, as Turtle has them. Each is told once."""
    said: dict[str, list[tuple[str, str]]] = {}
    for subject, predicate, value in map(parts, axiom.split("\t")):
        said.setdefault(subject, []).append((predicate, value))

    def told(subject: str, depth: int) -> str:
        return " ; ".join(f"{p} {written(o, depth + 1)}" for p, o in said.pop(subject))

    def written(term: str, depth: int) -> str:
        if not term.startswith("_:") or term not in said or depth > 20:
            return "[…]" if term.startswith("_:") else term
        items = []
        while RDF.first in (cell := dict(said.get(term, ()))):
            del said[term]
            items.append(written(cell[RDF.first], depth + 1))
            term = cell.get(RDF.rest, "")
        return f"( {' '.join(items)} )" if items else f"[ {told(term, depth)} ]"

    inner = {value for pairs in said.values() for _, value in pairs if value.startswith("_:")}
    subjects = sorted(said, key=inner.__contains__)
    return " . ".join(f"{s if s[0] == '<' else '[]'} {told(s, 0)}" for s in subjects if s in said)


def local_name(term: str) -> str:
    return re.split("[/#:]", value_of(term).rstrip("/#"))[-1]
