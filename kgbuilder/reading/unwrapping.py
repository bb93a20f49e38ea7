"""Mends hard wraps: joins a line that ran out of room, and leaves one that its writer ended."""

from functools import lru_cache
from itertools import pairwise

from kgbuilder.text.chinese import is_known
from kgbuilder.text.script import has_han, shadow, width

_TERMINAL = range(76, 81)  # the width at which PTT and mail programs wrap
_WRAP_WIDTHS = range(40, 101)


def splits_a_word(line: str, following: str) -> bool:
    return _is_word(line[-1:] + following[:1])


@lru_cache(maxsize=200_000)
def _is_word(pair: str) -> bool:
    return len(pair) == 2 and has_han(pair) and is_known(shadow(pair))


def unwrap(text: str) -> str:
    """The text with one line for each paragraph, or for each clause that was given its own."""
    lines = [line.rstrip() for line in text.strip().split("\n")]
    if len(lines) == 1:
        return lines[0]
    widths = list(map(width, lines))
    filled = sorted(filter(None, widths))
    margin = filled[min(len(filled) - 1, len(filled) * 98 // 100)]
    # A text is wrapped throughout when many of its lines reach the same margin.
    reaching = sum(margin - (12 if text.isascii() else 3) <= w for w in filled)
    wrapped = margin in _WRAP_WIDTHS and reaching >= max(3, len(filled) // 3)
    pieces = []
    for (line, following), used in zip(pairwise(lines), widths, strict=False):
        if line:
            long = following and used >= _WRAP_WIDTHS.start
            joint = _joint(line, following.lstrip(), used, margin, wrapped) if long else "\n"
            pieces += [line.lstrip(), joint]
    return "".join([*pieces, lines[-1].lstrip()])


def _joint(line: str, following: str, used: int, margin: int, wrapped: bool) -> str:
    if not wrapped and used < min(margin, _TERMINAL.start) - 8 and not following[0].islower():
        return "\n"
    if has_han(line[-6:]) or has_han(following[:3]):
        full = used in _TERMINAL or (wrapped and used >= margin - 1)
        nearly = used >= min(margin, _TERMINAL.start) - 8 and splits_a_word(line, following)
        return "" if full or nearly else "\n"
    if margin not in _WRAP_WIDTHS:
        return "\n"
    no_room = used + len(following.split()[0]) >= margin - 15
    return " " if following[0].islower() or (wrapped and no_room) else "\n"


def rejoin(text: str) -> str:
    """Text whose line breaks and indents mean nothing, as in XML, on one line."""
    words = text.split()
    joints = ("" if has_han(a[-1]) or has_han(b[0]) else " " for a, b in pairwise(words))
    return "".join(a + joint for a, joint in zip(words, joints, strict=False)) + "".join(words[-1:])
