"""English words: tokens as the treebanks cut them, and their lemmas."""

import re
from functools import lru_cache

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

# Where the dictionary's one lemma misleads: words of their own, and mere spellings of others.
_OWN_LEMMA = frozenset(
    (
        "me us him her them his its our their your my an better best worse worst more most "
        "less meeting morning evening news series means data media glasses thanks 's 'd"
    ).split()
)
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "felt": "feel", "left": "leave"}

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


@lru_cache(maxsize=500_000)
def lemma(form: str) -> str:
    """The usual lemma of a lower-case form."""
    import simplemma  # a third of a second that a Chinese corpus need not wait for

    if form in _CLIPPED:
        return _CLIPPED[form]
    if form in _OWN_LEMMA or form in _VERB_AFTER_SUBJECT or not form.replace("'", "").isalpha():
        return form
    return simplemma.lemmatize(form, lang="en").lower()
