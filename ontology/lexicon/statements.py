"""The bundled layer of a project: the schema, its stage scheme and the lexicon."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from ontology.lexicon import tables
from ontology.schema import schema_statements
from ontology.stages import Scheme
from ontology.store.database import Store
from ontology.terms import (
    DOMAIN,
    MKG,
    ONTOLEX,
    RDFS,
    SKOS,
    A,
    Names,
    describe,
    digest,
    statement,
    text,
)

_MODEL_LABELLED = "model-labelled"
_ROLES = {
    "source": [MKG.SourceDomain],
    "target": [MKG.TargetDomain],
    "both": [MKG.SourceDomain, MKG.TargetDomain],
}


@lru_cache(maxsize=4)
def _stamp(scheme: Scheme) -> str:
    package = Path(__file__).parents[1]
    files = sorted(p for kind in ("py", "ttl", "tsv") for p in package.rglob(f"*.{kind}"))
    return digest(repr(scheme), *(path.read_text(encoding="utf-8") for path in files))


def is_current(store: Store, scheme: Scheme) -> bool:
    return bool(store.setting("bundled") == _stamp(scheme))


def update_bundled(store: Store, scheme: Scheme) -> None:
    """Writes the layer, unless it was made from this scheme and these very files."""
    if not is_current(store, scheme):
        store.replace_layer("bundled", bundled_statements(store.names(), scheme))
        store.set_setting("bundled", _stamp(scheme))


def current_bundled(store: Store, scheme: Scheme) -> Iterable[str]:
    """The layer as `update_bundled` would leave it."""
    fresh = is_current(store, scheme)
    return store.layer("bundled") if fresh else bundled_statements(store.names(), scheme)


@lru_cache(maxsize=1)
def bundled_statements(names: Names, scheme: Scheme) -> set[str]:
    return {
        *schema_statements(),
        *scheme.statements(),
        *_domains(),
        *_conceptual_metaphors(names, scheme),
        *_words(names, scheme),
    }


def _suggested(labels: Iterable[str], scheme: Scheme) -> list[tuple[str, str]]:
    return [(MKG.suggestedStage, term) for x in labels for term in scheme.from_levinger(x)]


def _domains() -> Iterator[str]:
    for domain in tables.domains():
        yield from describe(
            DOMAIN[domain.id],
            *((A, kind) for kind in _ROLES[domain.role]),
            *((RDFS.label, text(label, language)) for language, label in domain.labels.items()),
            *((SKOS.altLabel, text(alias)) for alias in domain.aliases),
            *((MKG.literalWord, text(word)) for word in domain.literal_words),
            (SKOS.definition, text(domain.definition, "en")),
            (MKG.credit, text(_MODEL_LABELLED)),
        )
        if domain.broader:
            yield statement(DOMAIN[domain.id], SKOS.broader, DOMAIN[domain.broader])


def _conceptual_metaphors(names: Names, scheme: Scheme) -> Iterator[str]:
    for metaphor in tables.conceptual_metaphors():
        term = names("metaphor", metaphor.labels["en"])
        yield from describe(
            term,
            (A, MKG.ConceptualMetaphor),
            *((RDFS.label, text(label, language)) for language, label in metaphor.labels.items()),
            (MKG.sourceDomain, DOMAIN[metaphor.source]),
            (MKG.targetDomain, DOMAIN[metaphor.target]),
            *_suggested(metaphor.stages, scheme),
            (MKG.credit, text(_MODEL_LABELLED)),
        )
        if metaphor.metanet:
            yield statement(term, SKOS.closeMatch, f"<{metaphor.metanet}>")
        for role in metaphor.roles:
            source, target = role.split("->")
            pair = names("role", metaphor.labels["en"], source)
            yield statement(term, MKG.correspondence, pair)
            yield from describe(
                pair,
                (A, MKG.Correspondence),
                (MKG.sourceRole, text(source)),
                (MKG.targetRole, text(target)),
            )


def _words(names: Names, scheme: Scheme) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for sense in tables.senses():
        word = names("word", sense.form)
        # Named by its domains and not its row, so that a new sense renames no other.
        name = (sense.form, sense.source.replace("_", " "), sense.targets[0].replace("_", " "))
        seen[first := names("sense", *name)] += 1
        term = first if seen[first] == 1 else names("sense", *name, str(seen[first]))
        credit = f"word from {sense.credit}; sense " * bool(sense.credit) + _MODEL_LABELLED
        yield from describe(
            word,
            (A, MKG.LexicalMetaphor),
            (MKG.form, text(sense.form)),
            (RDFS.label, text(sense.form, sense.language)),
            (ONTOLEX.sense, term),
        )
        yield from describe(
            term,
            (A, ONTOLEX.LexicalSense),
            (MKG.partOfSpeech, text(sense.pos)),
            *((MKG.kind, text(kind)) for kind in sense.kinds),
            (MKG.sourceDomain, DOMAIN[sense.source]),
            *((MKG.targetDomain, DOMAIN[target]) for target in sense.targets),
            *_suggested(sense.stages, scheme),
            (MKG.basicMeaning, text(sense.basic)),
            (MKG.figurativeMeaning, text(sense.figurative)),
            (MKG.credit, text(credit)),
        )
