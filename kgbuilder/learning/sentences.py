"""Texts as the classifiers take them, with our own keys and tags."""

from collections.abc import Sequence
from dataclasses import replace

from classifiers.examples import Sentence, Use
from classifiers.tagger import tag_english
from kgbuilder.text import chinese, english
from kgbuilder.text.script import language_of, spelling_keys
from kgbuilder.text.search import word_keys
from kgbuilder.text.segment import Token, segment

Span = tuple[int, int]


def keys_of(words: Sequence[str]) -> list[str]:
    """The keys by which sentences, the graph, vectors and norms all name a word."""
    return [
        " ".join(map(english.lemma, key.split(" "))) if key.isascii() else key
        for key in word_keys(words)
    ]


def from_tokens(rows: Sequence[Sequence[str]], documents: Sequence[str]) -> list[Sentence]:
    """Sentences that came as words. Tags that came with them are not used: new text has none."""
    forms = list({word for words in rows for word in words})
    keys = dict(zip(forms, keys_of(forms), strict=True))
    in_chinese = [language_of(" ".join(words)) == "zh" for words in rows]
    wanted = list({w for words, zh in zip(rows, in_chinese, strict=True) if zh for w in words})
    tagged = dict(zip(wanted, chinese.tag(wanted), strict=True))
    sentences = []
    for words, zh, document in zip(rows, in_chinese, documents, strict=True):
        tags = [tagged[word] for word in words] if zh else tag_english(words)
        tags = [
            t if any(map(str.isalnum, w)) else "PUNCT" for w, t in zip(words, tags, strict=True)
        ]
        sentences.append(
            Sentence(
                tuple(words),
                tuple(map(keys.__getitem__, words)),
                tuple(tags),
                document,
                " ".join(words),
            )
        )
    return sentences


def from_texts(
    texts: Sequence[str], spans: Sequence[Sequence[Span]], documents: Sequence[str]
) -> list[Use]:
    """One use for each text. Its spans, if any, are the word and then its partner.

    A span becomes one token, whatever the segmenter made of it.
    """
    distinct = list(dict.fromkeys(texts))
    segmented = dict(zip(distinct, segment(distinct), strict=True))
    rows = [_with_spans(text, segmented[text], own) for text, own in zip(texts, spans, strict=True)]
    lemmas = list({token.lemma for tokens in rows for token in tokens})
    keys = dict(zip(lemmas, spelling_keys(lemmas), strict=True))
    uses = []
    for text, tokens, own, document in zip(texts, rows, spans, documents, strict=True):
        words, tags = tuple(t.text for t in tokens), tuple(t.pos for t in tokens)
        sentence = Sentence(words, tuple(keys[t.lemma] for t in tokens), tags, document, text)
        starts = [token.start for token in tokens]
        uses.append(Use(sentence, *(starts.index(s) if s in starts else None for s, _ in own)))
    return uses


def _with_spans(text: str, tokens: list[Token], spans: Sequence[Span]) -> list[Token]:
    for start, end in reversed(spans):
        covered = [token for token in tokens if token.start < end and token.end > start]
        if not covered or [(token.start, token.end) for token in covered] == [(start, end)]:
            continue
        pieces = ((covered[0].start, start), (start, end), (end, covered[-1].end))
        made = [
            replace(covered[0], text=text[a:b], start=a, end=b, lemma=keys_of([text[a:b]])[0])
            for a, b in pieces
            if a < b
        ]
        tokens = sorted([*(t for t in tokens if t not in covered), *made], key=lambda t: t.start)
    return tokens


def from_pairs(pairs: Sequence[tuple[str, str]]) -> list[Use]:
    """A word and its partner, with no sentence around them."""
    texts = [f"{word} {partner}" for word, partner in pairs]
    spans = [
        [(0, len(word)), (len(word) + 1, len(text))]
        for (word, _), text in zip(pairs, texts, strict=True)
    ]
    return from_texts(texts, spans, texts)
