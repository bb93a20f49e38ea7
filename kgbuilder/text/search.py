"""Finds a word or phrase among tokens, in any spelling or inflection."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from kgbuilder.text import english
from kgbuilder.text.arrays import Ints, join
from kgbuilder.text.chinese import is_known
from kgbuilder.text.script import has_han, spelling_key, spelling_keys
from kgbuilder.text.tokens import ADJACENT, NEW_SENTENCE, Tokens
from ontology.lexicon.tables import senses

_PERSONS = "me you him her us them someone somebody anyone everyone people"
_REFLEXIVES = "myself yourself himself herself itself ourselves yourselves themselves oneself"
_OWNERS = ("my", "your", "his", "her", "its", "our", "their", "* 's", "* * 's")
_THINGS = "it this that them something anything everything things"
_DETERMINED = tuple(
    f"{word} *" for word in ("the", "a", "my", "your", "his", "her", "our", "their")
)
SLOTS = {
    "someone": (*_PERSONS.split(), *_REFLEXIVES.split(), "each other", *_DETERMINED),
    "something": (*_THINGS.split(), *_DETERMINED),
    "oneself": tuple(_REFLEXIVES.split()),
    "someone's": _OWNERS,
    "one's": _OWNERS,
}
"""What may fill each slot of an English phrase. `*` is any one word."""
SLOTS["somebody"], SLOTS["somebody's"] = SLOTS["someone"], SLOTS["someone's"]
PARTICLES = frozenset("up down out off away back apart aside".split())
_PRONOUNS = ("", "me", "you", "him", "her", "it", "us", "them", *_REFLEXIVES.split())

Spans = tuple[Ints, Ints]
"""Positions of the first word, and of the word after the last."""


def word_keys(words: Sequence[str]) -> list[str]:
    """The keys of seeds or search words. They are not lemmatised: "broken" is not "break"."""
    return [
        "".join(filter(str.isalnum, key)) if has_han(key) else " ".join(english.words(key)) or key
        for key in spelling_keys([word.strip() for word in words])
    ]


@lru_cache(maxsize=100_000)
def word_key(word: str) -> str:
    return word_keys([word])[0]


@cache
def lexicon_keys() -> dict[str, str]:
    """The key of each form in the bundled lexicon."""
    forms = list(dict.fromkeys(sense.form for sense in senses()))
    return dict(zip(forms, word_keys(forms), strict=True))


def collocate_key(word: str) -> str:
    """The key under which a word is counted as a collocate: in English, its lemma."""
    key = word_key(word)
    return english.lemma(key) if key.isascii() and key.isalpha() else key


def is_phrase(key: str) -> bool:
    return " " in key


def find(tokens: Tokens, key: str) -> Spans:
    """Every use of a word, in order and without overlaps."""
    starts = _positions(tokens, key)
    spans = [(starts, starts + 1)]
    if is_phrase(key):
        spans.append(match_english(tokens, key))
    elif has_han(key) and not is_known(key):
        spans += _match_pieces(tokens, key)
    starts, ends = (join([span[side] for span in spans]) for side in (0, 1))
    order = np.lexsort((-ends, starts))
    starts, ends = starts[order], ends[order]
    if (starts[1:] >= ends[:-1]).all():
        return starts, ends
    kept: list[int] = []
    for number in range(len(starts)):
        if not kept or starts[number] >= ends[kept[-1]]:
            kept.append(number)
    return starts[kept], ends[kept]


def phrase_steps(key: str) -> tuple[list[str], list[tuple[str, ...]]]:
    """The words that may open an English phrase, and what may stand in each further place."""
    first, *rest = key.replace("one 's", "one's").replace("body 's", "body's").split(" ")
    steps = [SLOTS.get(word, (word,)) for word in rest]
    if len(rest) == 1 and rest[0] in PARTICLES:
        steps.insert(0, (*_PRONOUNS, *_DETERMINED))  # "turn down" in "turned him down"
    return [choice for choice in SLOTS.get(first, (first,)) if " " not in choice], steps


def match_english(tokens: Tokens, key: str) -> Spans:
    """Runs of words that spell a phrase: "drift apart" in "drifted apart"."""
    openings, steps = phrase_steps(key)
    starts = join([_positions(tokens, word) for word in openings])
    spans = (starts, starts + 1)
    for choices in steps:
        if not len(spans[0]):
            break
        ways = [_extend_by(tokens, spans, choice.split()) for choice in choices]
        spans = join([way[0] for way in ways]), join([way[1] for way in ways])
    return spans


def _match_pieces(tokens: Tokens, key: str) -> list[Spans]:
    """Runs of Chinese tokens that together spell a word which the segmenter did not know."""
    reached: dict[int, list[Spans]] = {}
    for end in range(1, len(key) + 1):
        starts = _positions(tokens, key[:end]) if end < len(key) else join([])
        ways = [(starts, starts + 1)]
        for begin, earlier in reached.items():
            ways += [_extend_by(tokens, spans, [key[begin:end]]) for spans in earlier]
        reached[end] = [way for way in ways if len(way[0])]
    return reached[len(key)]


def _extend_by(tokens: Tokens, spans: Spans, words: list[str]) -> Spans:
    starts, ends = spans
    for word in words:
        inside = ends < len(tokens.ids)
        starts, ends = starts[inside], ends[inside]
        # A long proverb may have a comma in it; "drift, apart" is no phrase.
        fits = tokens.gaps[ends] < np.where(ends - starts >= 3, NEW_SENTENCE, ADJACENT + 1)
        if word != "*":
            fits &= (tokens.ids[ends][:, None] == _types(tokens, word)).any(1)
        starts, ends = starts[fits], ends[fits] + 1
        if not len(starts):
            break
    return starts, ends


def _types(tokens: Tokens, key: str) -> list[int]:
    """The types whose lemma is this word, or which are spelled as it is."""
    found = list(tokens.with_key(key))
    if key.isascii() and not is_phrase(key):
        lemmas = {english.lemma(key), english.HOMOGRAPHS.get(key, ((), key))[1]} - {key}
        others = (number for lemma in lemmas for number in tokens.with_key(lemma))
        found += [number for number in others if spelling_key(tokens.form(number)) == key]
        found += [n for form in english.unlisted_inflections(key) for n in tokens.with_key(form)]
    return found


def _positions(tokens: Tokens, key: str) -> Ints:
    return join([tokens.positions(number) for number in set(_types(tokens, key))])
