"""Chinese words: rjieba on a Simplified shadow, cut as finely as CKIP and the treebanks cut."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import rjieba

from kgbuilder.text.arrays import Ints, ranges
from kgbuilder.text.script import HAN, code_points, shadow
from kgbuilder.text.wordlists import wordlist

FREE_CHARACTERS = frozenset(
    "的了是在不有我你他她它们这那就都也还又很太最更会要能想可把被让给跟和与或及对从到向为以于而但却才再只"
    "没吗吧呢啊喔啦嘛呀着过说去来个之其该此各每并则因若即已将较等"
)
"""Characters that are nearly always words of their own. No unknown word is guessed across one."""

_HAN_WORD = re.compile(f"[{HAN}]{{2,}}")
_CLASSIFIERS = (
    "个位名种件次年月日天岁段份条张本句篇场部家间台辆座所支只双对群批项类点步遍回趟顿杯碗块元米周集届期层"
    "首封片颗棵架艘套笔堆"
)
_COUNTED = re.compile(
    f"(第?[〇零一二两三四五六七八九十百千万亿几数半]+多?|[这那哪每各某该此整])([{_CLASSIFIERS}]|个月|个人)"
)
_NOT_COUNTED = frozenset("一点 十足 数位 那天 半点 千万 万岁 整日 该死 一块 一场空".split())
_ASPECT = re.compile("(..+|[看想说走做拿带跟等坐站笑抱穿])([了着])")
_KEPT_WHOLE = ("i", "l", "nr", "nrt", "nrfg")  # idioms, set phrases and personal names
_UNIVERSAL_TAGS = {
    "nr": "PROPN", "ns": "PROPN", "nt": "PROPN", "nz": "PROPN", "vn": "VERB", "en": "X",
    "ul": "AUX", "uz": "AUX", "ug": "AUX", "ad": "ADV", "an": "NOUN", "n": "NOUN", "v": "VERB",
    "a": "ADJ", "b": "ADJ", "z": "ADJ", "d": "ADV", "r": "PRON", "m": "NUM", "q": "NOUN",
    "t": "NOUN", "s": "NOUN", "f": "NOUN", "j": "NOUN", "p": "ADP", "c": "CCONJ", "u": "PART",
    "y": "PART", "k": "PART", "h": "PART", "e": "INTJ", "o": "INTJ", "i": "VERB", "l": "VERB",
}  # fmt: skip


@cache
def _jieba() -> rjieba.Jieba:
    segmenter = rjieba.Jieba()
    for entry in wordlist("taiwan-words"):
        word, tag = shadow(entry).split("/")
        if not segmenter.has_word(word):
            segmenter.add_word(word, None, tag)
    return segmenter


def is_known(word: str) -> bool:
    """Whether the dictionary has this Simplified word."""
    return bool(_jieba().has_word(word))


@cache
def idioms() -> list[str]:
    """The idioms of jieba's dictionary, read without importing jieba, which is slow to start."""
    package = find_spec("jieba")
    assert package and package.origin
    entries = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8")
    return re.findall(r"^(\S{4,}) \d+ i$", entries, re.MULTILINE)


def cut(text: str) -> Ints:
    """The offset at which each token starts. Spaces and marks are tokens too."""
    coarse = pa.array(_jieba().cut(shadow(text)), pa.string()).dictionary_encode()
    kinds = coarse.indices.to_numpy()
    lengths = pc.utf8_length(coarse.dictionary).to_numpy().astype(np.int64)[kinds]
    starts = np.cumsum(lengths) - lengths
    inner = [_inner_cuts(word) for word in coarse.dictionary.to_pylist()]
    counts = np.array([len(cuts) for cuts in inner], np.int64)
    offsets = np.array([offset for cuts in inner for offset in cuts], np.int64)
    split = np.flatnonzero(counts[kinds])
    first, number = (np.cumsum(counts) - counts)[kinds[split]], counts[kinds[split]]
    is_start = np.zeros(len(text), bool)
    is_start[starts] = True
    is_start[np.repeat(starts[split], number) + offsets[ranges(first, first + number)]] = True
    # jieba takes full-width letters and digits one at a time.
    points = code_points(text)
    wide = ((points >= 0xFF10) & (points <= 0xFF19)) | ((points >= 0xFF21) & (points <= 0xFF3A))
    wide |= (points >= 0xFF41) & (points <= 0xFF5A)
    is_start[1:] &= ~(wide[1:] & wide[:-1])
    return np.flatnonzero(is_start)


@lru_cache(maxsize=500_000)
def _inner_cuts(word: str) -> tuple[int, ...]:
    """Where to cut one of jieba's tokens further."""
    if not _HAN_WORD.fullmatch(word) or word in _NOT_COUNTED:
        return ()
    if counted := _COUNTED.fullmatch(word):
        at = counted.end(1)
        return (at, at + 1) if len(counted[2]) == 2 else (at,)
    if not is_known(word):
        free = [i for i, character in enumerate(word) if character in FREE_CHARACTERS]
        return tuple(sorted({at for i in free for at in (i, i + 1)} - {0, len(word)}))
    if _jieba_tag(word) == "i" or word in _taiwan_words():
        return ()
    if word in _phrases():
        return (_phrases()[word],)
    if (aspect := _ASPECT.fullmatch(word)) and _jieba_tag(aspect[1]) == "v":
        return (aspect.end(1),)
    if len(word) >= 4 and _jieba_tag(word) not in _KEPT_WHOLE:
        for at in range(2, len(word) - 1):
            if is_known(word[:at]) and is_known(word[at:]) and word[0] != word[1]:
                return (at, *(at + later for later in _inner_cuts(word[at:])))
    return ()


@cache
def _phrases() -> dict[str, int]:
    return {p.replace("/", ""): p.index("/") for p in map(shadow, wordlist("phrases-zh"))}


@cache
def _taiwan_words() -> frozenset[str]:
    return frozenset(shadow(entry).split("/")[0] for entry in wordlist("taiwan-words"))


def _jieba_tag(word: str) -> str:
    return str(_jieba().tag(word, False)[-1][1])


def tag(words: list[str]) -> list[str]:
    """Universal part-of-speech tags, from the dictionary. An unknown word is tagged as its head."""
    tags = (_jieba_tag(shadow(word)) for word in words)
    return [_UNIVERSAL_TAGS.get(t[:2]) or _UNIVERSAL_TAGS.get(t[0], "X") for t in tags]
