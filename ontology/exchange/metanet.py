"""MetaNet's RDF, as Framester publishes it, in our vocabulary. Its individuals keep their IRIs."""

from collections import defaultdict
from collections.abc import Iterator

from ontology.store.axioms import Triple
from ontology.terms import MKG, RDFS, SKOS, A, Namespace, local_name, text, value_of

_METANET = Namespace("https://w3id.org/framester/metanet/schema/")
_FRAMES = Namespace("https://w3id.org/framester/metanet/frames/")
_METAPHORS = Namespace("https://w3id.org/framester/metanet/metaphors/")
_CREDIT = text("MetaNet (ICSI), CC BY-SA 4.0")
_ROLES = {
    _METANET.hasSourceFrame: (MKG.sourceDomain, MKG.SourceDomain),
    _METANET.hasTargetFrame: (MKG.targetDomain, MKG.TargetDomain),
}
_TEXTS = {
    _METANET.hasDescription: SKOS.definition,
    _METANET.hasExample: MKG.note,
    _METANET.hasExperientialBasis: MKG.note,
    _METANET.hasEntailmentDescription: MKG.note,
}
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "adj": "ADJ", "adv": "ADV", "prep": "ADP"}
NOTE = (
    "MetaNet's frames became domains, its metaphors mappings, and its lexical units words. "
    "Its other relations between frames, metaphors and roles were left out."
)


def is_metanet(triples: list[Triple]) -> bool:
    """Whether this is MetaNet's data or its list of types, and not a file that mentions them."""
    own = sum(p in _METANET or (p == A and o in _METANET) for _, p, o in triples)
    return 3 * own > len(triples)


def converted(triples: list[Triple]) -> Iterator[Triple]:
    pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for subject, predicate, value in sorted(set(triples)):
        pairs[predicate].append((subject, value))
    individuals = {t for triple in triples for t in triple[::2] if t in _FRAMES or t in _METAPHORS}
    for term in individuals:
        yield term, A, MKG.Domain if term in _FRAMES else MKG.ConceptualMetaphor
        yield term, RDFS.label, text(_words(term), "en")
        yield term, MKG.credit, _CREDIT
    for predicate, (link, kind) in _ROLES.items():
        for metaphor, frame in pairs[predicate]:
            yield from ((metaphor, link, frame), (frame, A, kind))
    for predicate, ours in _TEXTS.items():
        yield from ((term, ours, value) for term, value in pairs[predicate] if term in individuals)
    yield from ((s, SKOS.closeMatch, o) for s, o in pairs[SKOS.closeMatch] if s in individuals)
    frames = ((s, o) for s, o in pairs[_METANET.subsumedUnder] if s in _FRAMES and o in _FRAMES)
    yield from ((child, SKOS.broader, parent) for child, parent in frames if child != parent)
    yield from _correspondences(pairs)
    yield from _lexical_units(pairs)


def _words(term: str) -> str:
    return value_of(term).rpartition("/")[2].replace("_", " ").strip()


def _correspondences(pairs: dict[str, list[tuple[str, str]]]) -> Iterator[Triple]:
    sources, targets = dict(pairs[_METANET.sourceRole]), dict(pairs[_METANET.targetRole])
    for metaphor, node in pairs[_METANET.hasMapping]:
        if node in sources and node in targets:
            source, target = sources[node], targets[node]
            term = f"{metaphor[:-1]}/{local_name(source)}-{local_name(target)}>"
            yield from ((metaphor, MKG.correspondence, term), (term, A, MKG.Correspondence))
            yield term, MKG.sourceRole, text(_words(source))
            yield term, MKG.targetRole, text(_words(target))


def _lexical_units(pairs: dict[str, list[tuple[str, str]]]) -> Iterator[Triple]:
    """A word of a frame that some metaphor draws on can be used figuratively."""
    sources = {frame for _, frame in pairs[_METANET.hasSourceFrame]}
    for frame, unit in pairs["<https://w3id.org/framester/framenet/tbox/hasLexUnit>"]:
        form, dot, tag = _words(unit).rpartition(".")
        form = form if dot and form else tag
        yield frame, MKG.literalWord, text(form)
        if frame in sources and unit[0] == "<":
            yield from ((unit, A, MKG.LexicalMetaphor), (unit, MKG.sourceDomain, frame))
            yield from ((unit, MKG.form, text(form)), (unit, RDFS.label, text(form, "en")))
            yield unit, MKG.credit, _CREDIT
            if dot and tag in _TAGS:
                yield unit, MKG.partOfSpeech, text(_TAGS[tag])
