"""Segmentation of texts that are not in a corpus, with offsets, lemmas and parts of speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.tagger import tag_english
from kgbuilder.settings import require_language
from kgbuilder.text import chinese, english
from kgbuilder.text.arrays import Ints, holder
from kgbuilder.text.overlay import Protected, lay
from kgbuilder.text.script import language_of
from kgbuilder.text.tokens import Tokens


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    pos: str
    lemma: str


def base_cuts(text: str, language: str, given: Iterable[tuple[int, Sequence[int]]] = ()) -> Ints:
    """Where tokens start before any seed is laid. `given` units keep their own token lengths."""
    is_cut = np.zeros(len(text) + 1, bool)
    is_cut[chinese.cut(text) if language == "zh" else english.cut(text)] = True
    for start, lengths in given:
        ends = start + np.cumsum(lengths)
        is_cut[start : ends[-1]] = False
        is_cut[start] = is_cut[ends] = True
    return np.flatnonzero(is_cut[:-1])


def starts_of(texts: Sequence[str]) -> Ints:
    """Where each text starts when all are joined by line breaks, and where the last one ends."""
    return np.append(0, np.cumsum([len(text) + 1 for text in texts], dtype=np.int64))


def tokenise(texts: Sequence[str], language: str, protected: Protected) -> tuple[Tokens, Ints]:
    """The tokens of the texts joined by line breaks, and the cuts of the base segmentation."""
    text = "\n".join(texts) + "\n"
    cuts = base_cuts(text, language)
    return lay(text, cuts, language, protected), cuts


def segment(
    texts: Sequence[str], *, words: Iterable[str] = (), language: str | None = None
) -> list[list[Token]]:
    """Each text's tokens, marks included. `words` are kept whole, as seeds are in a corpus."""
    if isinstance(texts, str):
        raise TypeError("segment() takes a list of texts")
    require_language(language)
    protected = Protected.of(words)
    languages = [language or language_of(text) for text in texts]
    result: list[list[Token]] = [[] for _ in texts]
    for each in set(languages):
        numbers = [number for number, own in enumerate(languages) if own == each]
        segmented = _segment([texts[number] for number in numbers], each, protected)
        for number, tokens in zip(numbers, segmented, strict=True):
            result[number] = tokens
    return result


def _segment(texts: list[str], language: str, protected: Protected) -> list[list[Token]]:
    tokens, cuts = tokenise(texts, language, protected)
    text, offsets = "\n".join(texts) + "\n", starts_of(texts)
    everything = np.arange(len(tokens.ids))
    ends = dict(zip(tokens.starts.tolist(), tokens.ends(everything).tolist(), strict=True))
    keys = dict(zip(ends, tokens.types["key"].take(tokens.ids).to_pylist(), strict=True))
    pieces: list[list[tuple[str, int, str | None]]] = [[] for _ in texts]
    edges = np.union1d(cuts, [*ends, *ends.values(), len(text)]).astype(np.int64)
    reached = 0
    rows = zip(edges.tolist(), edges[1:].tolist(), holder(offsets, edges).tolist(), strict=False)
    for start, end, number in rows:
        if start >= reached:
            reached = ends.get(start, end)
            if form := text[start:reached].strip():
                at = text.index(form, start) - int(offsets[number])
                pieces[number].append((form, at, keys.get(start)))
    return [_tagged(sentence, language) for sentence in pieces]


def _tagged(pieces: list[tuple[str, int, str | None]], language: str) -> list[Token]:
    forms = [form for form, _, _ in pieces]
    tags = chinese.tag(forms) if language == "zh" else tag_english(forms)
    return [
        Token(
            form,
            start,
            start + len(form),
            "PUNCT" if key is None else "NUM" if form.isdecimal() else tag,
            key if key and language == "en" else form,
        )
        for (form, start, key), tag in zip(pieces, tags, strict=True)
    ]
