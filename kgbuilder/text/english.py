"""English words: tokens as the treebanks cut them, and their lemmas."""

import re
from functools import lru_cache
from itertools import chain

import numpy as np

from kgbuilder.text.arrays import Ints

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"""[a-z]++(?=[ ,\n])                    # the common case, first for speed
    | \s+
    | <[A-Z]+>                                 # a placeholder for something removed
    | (?i:mrs?|ms|dr|st|vs|prof)\. | (?:[A-Za-z]\.){{2,}}
    | \d+(?:[.,:]\d+)+
    | {_LETTER}+?(?=(?i:n['’]t)\b) | (?i:n['’]t)\b
    | (?<={_LETTER})['’](?i:s|re|ve|ll|d|m)\b
    | {_LETTER}+(?:['’](?!(?i:s|re|ve|ll|d|m)\b){_LETTER}+)*
    | [.!?]+ | .""",
    re.VERBOSE | re.DOTALL,
)

# Words of their own, which the dictionary would take for forms of others.
_OWN_LEMMA = frozenset(
    (
        "me us him her them his its our their your my an better best worse worst more most less "
        "would could should might morning evening wedding beginning ending blessing warning "
        "ceiling clothing housing engineering marketing advertising upbringing belongings outing "
        "understanding misunderstanding amazing boring interesting exciting willing unwilling "
        "news series means data media glasses thanks clothes pants physics odds savings "
        "drunk born lay bore wound crew don dang opera 's 'd"
    ).split()
)
_CLIPPED = {
    "ca": "can", "wo": "will", "sha": "shall", "ai": "be", "n't": "not", "'m": "be", "'re": "be",
    "'ve": "have", "'ll": "will",
}  # fmt: skip
_ENDINGS = (
    ("ies", "y"), ("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"),
)  # fmt: skip

_SUBJECTS = frozenset(
    (
        "i you he she it we they who have has had 've 'd am is are was were 'm 're be been "
        "being never just always also still then and really ever already n't not start "
        "started keep"
    ).split()
)
_DETERMINERS = frozenset("a an the my your his its our their".split())
_VERB_AFTER_SUBJECT = {
    "thought": "think", "shot": "shoot", "rose": "rise", "bit": "bite", "bound": "bind",
    "building": "build", "meeting": "meet", "feeling": "feel", "ground": "grind",
}  # fmt: skip
_NOUN_AFTER_DETERMINER = {
    "left": "left", "saw": "saw", "lives": "life", "leaves": "leaf", "living": "living",
}  # fmt: skip
HOMOGRAPHS = {
    **{form: (_SUBJECTS, key) for form, key in _VERB_AFTER_SUBJECT.items()},
    **{form: (_DETERMINERS, key) for form, key in _NOUN_AFTER_DETERMINER.items()},
}
"""Forms with a second lemma, which they take after one of the given words."""


def cut(text: str) -> Ints:
    """The offset at which each token starts. Spaces and marks are tokens too."""
    lengths = np.fromiter(map(len, _TOKEN.findall(text)), np.int64)
    return np.cumsum(lengths) - lengths


def words(phrase: str) -> list[str]:
    """The words of a phrase. Spaces, hyphens and other marks between them are left out."""
    return [token for token in _TOKEN.findall(phrase) if any(map(str.isalnum, token))]


def _entries(form: str) -> list[str]:
    """A form's lemmas in the dictionary, the likeliest first."""
    from lemminflect import getAllLemmas  # a Chinese corpus need not wait for it

    found = getAllLemmas(form)
    return [each.lower() for tag in ("VERB", "NOUN", "ADJ", "ADV") for each in found.get(tag, ())]


@lru_cache(maxsize=500_000)
def lemma(form: str) -> str:
    """The usual lemma of a lower-case form. A lemma is its own."""
    if form in _CLIPPED:
        return _CLIPPED[form]
    if form in _OWN_LEMMA or form in _VERB_AFTER_SUBJECT or not form.isalpha():
        return form
    stems = (form.removesuffix(a) + b for a, b in _ENDINGS if form.endswith(a))
    # "texted" is not in the dictionary, but "text" is.
    guesses = (stem for stem in stems if len(stem) > 2 and stem in _entries(stem))
    found = next(chain(_entries(form), guesses), form)
    return lemma(found) if len(found) < len(form) else found


@lru_cache(maxsize=20_000)
def unlisted_inflections(key: str) -> list[str]:
    """The regular forms of a word that the dictionary lacks, such as "friendzone"."""
    return regular_inflections(key) if len(key) < 4 or not _entries(key) else []


def regular_inflections(key: str) -> list[str]:
    if len(key) < 4 or not key.isalpha():
        return []
    return [
        key.removesuffix(stem_end) + ending
        for ending, stem_end in _ENDINGS
        if key.endswith(stem_end)
    ]
