"""The uses and collocations that can be judged: found by id, by their words, or in the corpus."""

from collections.abc import Iterator
from dataclasses import replace

from kgbuilder.corpus.anchoring import unit_text
from kgbuilder.corpus.concordance import Quotation, quote_span
from kgbuilder.corpus.index import Corpus
from kgbuilder.judging.records import Item
from kgbuilder.sheets.known import Known, collocation_label
from kgbuilder.sheets.rows import require_word
from kgbuilder.sheets.spans import SpanFinder
from kgbuilder.text.search import collocate_key, word_key
from kgbuilder.view import View, derived_pairs
from ontology.errors import MetaphorKGError
from ontology.exchange.labels import name_of
from ontology.terms import MKG, RDFS, A, describe, digest, number, text, value_of


def item_id(view: View, item: Item) -> str:
    return value_of(view.names.shorten(item.term))


def by_id(view: View, given: str) -> Item:
    """A prefixed name, or a whole IRI."""
    prefix, _, local = value_of(given.strip()).partition(":")
    term = f"<{view.names.prefixes.get(prefix, f'{prefix}:')}{local}>"
    if not {MKG.Occurrence, MKG.Collocation} & set(view.facts.values(term, A)):
        cause = f"The project has no use or collocation {given[:80]!r}."
        raise MetaphorKGError(cause, "Is this the project that it came from?")
    return Item.of(view.facts, term)


def seed_named(view: View, word: str) -> str:
    """Its term, or nothing if the word is no seed."""
    keys = {word_key(word), collocate_key(word)}
    return next((s for s in view.seeds if word_key(name_of(view.facts, s)) in keys), "")


def require_seed(view: View, word: str) -> str:
    if not (seed := seed_named(view, require_word(word))):
        raise MetaphorKGError(f"{word!r} is not a seed.", "Add it with `metaphorkg add-seeds`.")
    return seed


def collocation(view: View, word: str, collocate: str) -> Item:
    seed, collocate = require_seed(view, word), require_word(collocate)
    for term, own in derived_pairs(view.derived, MKG.seed):
        counted = value_of(view.derived.value(term, MKG.collocate)) if own == seed else ""
        if counted and collocate_key(counted) == collocate_key(collocate):
            return Item.of(view.facts, term)
    term = Known(view.names, view.layers.stated).collocation(seed, collocate)
    return Item(term, seed, name_of(view.facts, seed), collocate=collocate)


class Quoter:
    """Makes items of quotations. A place that the graph already has keeps its individual."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._known = {key: use for use in view.stated_uses for key in use.keys}

    def __call__(self, seed: str, quotation: Quotation) -> Item:
        view, sentence = self._view, value_of(text(quotation.sentence))
        span, word = (quotation.start, quotation.end), sentence[quotation.start : quotation.end]
        key = digest(quotation.sentence, str(quotation.start), quotation.document)
        term = view.names.dependent("occurrence", seed or view.names("word", word), key)
        offset = quotation.offset if quotation.unit else None
        name = name_of(view.facts, seed) if seed else word
        item = Item(
            term, seed, name, sentence, *span, "", quotation.document, quotation.unit, offset
        )
        if view.facts.value(term, MKG.end) not in ("", number(quotation.end)):
            item = replace(item, term=f"{term[:-1]}-{quotation.end}>")
        return next((self._known[key] for key in item.keys if key in self._known), item)


def in_sentence(
    view: View, sentence: str, word: str | None, start: int | None, end: int | None, document: str
) -> Item:
    """Any span of any text: by its offsets, or by its word if the text has that once."""
    if start is None or end is None:
        finder = SpanFinder([(word := require_word(word or ""), sentence)])
        if not (span := finder.span(word, sentence, [], start)) or start not in (None, span[0]):
            raise MetaphorKGError(
                f"The sentence does not have {word!r}{f' at {start}' * (start is not None)}.",
                "Give --start and --end.",
            )
        if start is None and finder.span(word, sentence, [], len(sentence)) != span:
            raise MetaphorKGError(
                f"The sentence has {word!r} more than once.", "Give more characters, or the offset."
            )
        start, end = span
    _require_span(sentence, start, end)
    return Quoter(view)(
        seed_named(view, word or sentence[start:end]),
        Quotation(sentence, start, end, document, "", 0),
    )


def in_corpus(view: View, corpus: Corpus, document: str, part: str, start: int, end: int) -> Item:
    if (whole := unit_text(corpus, document, part)) is None:
        raise MetaphorKGError(
            f"The corpus has no {part} of a document {document!r}.", "`kwic` shows their names."
        )
    _require_span(whole, start, end)
    return Quoter(view)(
        seed_named(view, whole[start:end]), quote_span(whole, start, end, document, part)
    )


def _require_span(whole: str, start: int, end: int) -> None:
    if not 0 <= start < end <= len(whole) or not whole[start:end].strip():
        cause = f"{start} to {end} is no span of a text of {len(whole):,} characters."
        raise MetaphorKGError(cause, "Count from 0; the end is the place after the last character.")


def statements(view: View, item: Item) -> Iterator[str]:
    """What makes an item outlive a rebuild, unless that is stated already."""
    stated = view.layers.stated
    if item.seed and not stated.value(item.seed, MKG.form):  # a word of the lexicon
        yield from describe(item.seed, (A, MKG.LexicalMetaphor), (MKG.form, text(item.word)))
    if stated.value(item.term, A):
        return
    yield from describe(item.term, *[(MKG.seed, item.seed)] * bool(item.seed))
    if item.start is None or item.end is None:
        label = collocation_label(item.word, item.collocate)
        yield from describe(
            item.term,
            (A, MKG.Collocation),
            (MKG.collocate, text(item.collocate)),
            (RDFS.label, label),
        )
        return
    yield from describe(
        item.term,
        (A, MKG.Occurrence),
        (MKG.sentence, text(item.sentence)),
        (MKG.start, number(item.start)),
        (MKG.end, number(item.end)),
        *[(MKG.citedDocument, text(item.document))] * bool(item.document),
    )
