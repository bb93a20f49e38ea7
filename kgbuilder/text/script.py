"""Chinese and Latin script: telling the language, and one key for every spelling of a word."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import numpy.typing as npt
from opencc import OpenCC

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
LANGUAGES = ("zh", "en")
_HAN = re.compile(f"[{HAN}]")
_HAN_RUN = re.compile(f"[{HAN}]+")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
# OpenCC reads a Simplified 么 as the rare 幺, and leaves some spellings that jieba does not know.
_RESPELLED = {"幺": "么", "妳": "你", "牠": "它", "祂": "他", "甚么": "什么"}
# OpenCC converts these by context, so a word on its own may come out unlike the same in a text.
_BY_CONTEXT = {"著": "着", "乾": "干", "瞭": "了", "藉": "借"}


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def language_of(text: str) -> str:
    """Chinese when there are at least half as many Chinese characters as Latin words."""
    sample = text if len(text) < 600 else text[:300] + text[len(text) // 2 :][:300]
    if sample.isascii():
        return "en"
    han = sum(map(len, _HAN_RUN.findall(sample)))
    return "zh" if han and 2 * han >= len(_LATIN_WORD.findall(sample)) else "en"


def width(text: str) -> int:
    """Columns on a terminal, by which forum software and mail programs wrap lines."""
    return 2 * len(text) - len(text.encode("ascii", "ignore"))


def code_points(text: str) -> npt.NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def from_points(points: npt.NDArray[Any]) -> str:
    return points.tobytes().decode("utf-32-le")


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _convert(text: str, name: str) -> str:
    converted: str = _converter(name).convert(text.replace("\0", " "))  # it stops at a NUL
    if len(converted) != len(text):
        raise AssertionError("OpenCC changed the length of a text, which would shift offsets")
    return converted


def _replace(text: str, pairs: dict[str, str]) -> str:
    for old, new in pairs.items():
        text = text.replace(old, new)
    return text


def shadow(text: str) -> str:
    """The same-length Simplified text that is segmented in place of the original."""
    return _last_long(text) if len(text) > 2000 else _last_long.__wrapped__(text)


@lru_cache(maxsize=2)
def _last_long(text: str) -> str:
    """A long text is segmented and then folded, and need not be converted for each."""
    return _replace(_convert(text, "tw2s"), _RESPELLED)


def fold(text: str) -> str:
    """A same-length text in which every spelling of a word is the same."""
    if text.isascii():
        return text.lower()
    return _replace(shadow(text), _BY_CONTEXT).replace("İ", "I").replace("’", "'").lower()


def spelling_keys(words: Sequence[str]) -> list[str]:
    """For each word, a key that its Traditional, Simplified, upper- and lower-case forms share."""
    if not words:
        return []
    joined = "\n".join(word.replace("\n", " ") for word in words)
    folded = unicodedata.normalize("NFKC", fold(joined)).split("\n")
    return [
        _character_key(word, key) if len(word) == 1 and word != key else key
        for word, key in zip(words, folded, strict=True)
    ]


def spelling_key(word: str) -> str:
    return spelling_keys([word])[0]


@cache
def _character_key(character: str, key: str) -> str:
    """Simplified 发 stands for both 發 and 髮: only its usual reading shares its key."""
    if not has_han(character) or key != key.strip() or len(key) != 1:
        return key
    usual = {_convert(key, "s2tw"), _convert(key, "s2t")}
    return key if character in usual | set("臺裡裏著") else character
