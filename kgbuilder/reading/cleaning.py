"""Takes out what the writer did not write (quotes, signatures, markup) or that identifies them."""

import html
import re
from collections import Counter
from collections.abc import Iterable

from kgbuilder.reading.unwrapping import unwrap

MASK = "[…]"
"""Stands for an id or an address. It is punctuation, so it is never a collocate."""

_ESCAPES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\*\[[0-9;]+m|\*\[m")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]|<br ?/?>")
_ENTITY = re.compile(r"&(?:amp;)*(?:amp|lt|gt|quot|apos|nbsp|#\d{1,7}|#x[0-9A-Fa-f]{1,6});")
_LINK = re.compile(r"\[([^\[\]\n]{0,300})\] ?\((?:https?://|/|<[A-Z]+>)[^)\s]{0,2000}\)")
_MAY_HOLD_ADDRESS = re.compile(r"://|www\.|@|u/|\d\.\d+\.\d")
_ADDRESS = re.compile(
    r"""(?:https?://|www\.)[!#-'*-;=?-~]+
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | (?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)
    | (?<![\w/])(?:@|/?u/)[A-Za-z_][\w-]+""",
    re.VERBOSE | re.ASCII,
)
_LINES = {
    "quoted lines": re.compile(r"^ ?(?::(?: |:|$)|>(?![<.=_/\\])).*\n?", re.MULTILINE),
    "forum notices": re.compile(
        r"^(?:※ ?(?:發信站|文章網址|編輯|引述|轉錄|\[本文轉錄|來源)|◆ From|.{0,4}引述 ?《.*之銘言"
        r"|[ \d.]*\d\d/\d\d \d\d:\d\d *$).*\n?",
        re.MULTILINE,
    ),
    "signatures": re.compile(
        r"^(?:-+\n+)?Sent (?:from (?:my|\w*PTT)|by \w*PTT\w*).{0,60}$\n?", re.MULTILINE | re.I
    ),
}
_MARKS = {"quoted lines": ":>", "forum notices": "※◆《/", "signatures": ("ent ", "ENT ")}
# PTT ends a post with "--" and its station line. A signature has a "--" of its own before that.
_PTT_SIGNATURE = re.compile(r"^--\n(?:\n*.+\n){1,6}?\n*(?=--\n+※ 發信站)", re.MULTILINE)
_MAIL_SIGNATURE = re.compile(r"^-- \n(?:.*\n?){0,6}\Z", re.MULTILINE)
_RULE = re.compile(r"^ *[-=_*─]{2,} *$", re.MULTILINE)
_GUTENBERG = re.compile(
    r"\A.*?^\*\*\* ?START OF TH\w+ PROJECT GUTENBERG[^\n]*"
    r"|^\*\*\* ?END OF TH\w+ PROJECT GUTENBERG.*",
    re.MULTILINE | re.DOTALL,
)
_PLAIN = re.compile(
    "(?!(?i:sent ))[ ,!?~()0-9A-Za-z\u3001-\u3009\u300c-\u30ff\u4e00-\u9fff\uff01-\uff5e…]*"
)
"""One line without any of the marks that cleaning looks for, as most comments are."""
_ID_LIKE = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)


def printable(text: str) -> str:
    """Without terminal codes, control characters or HTML entities, and with plain line breaks."""
    if "&" in text:
        text = _ENTITY.sub(lambda m: html.unescape(re.sub("&(amp;)+(?=.)", "&", m[0])), text)
    if "<U+" in text:  # R writes so what the file's encoding lacks
        text = re.sub(r"<U\+([0-9A-F]{4,8})>", lambda m: html.unescape(f"&#x{m[1]};"), text)
    return _INVISIBLE.sub("", _LINE_BREAK.sub("\n", _ESCAPES.sub("", text)))


def clean(text: str, dropped: Counter[str], ids: frozenset[str] = frozenset()) -> str:
    """A body of running text, cleaned and with its hard wraps mended."""
    if _PLAIN.fullmatch(text):
        return (mask(text, dropped, ids) if ids else text).strip()
    text = printable(text)
    if "PROJECT GUTENBERG" in text:
        text = _drop(_GUTENBERG, text, "Project Gutenberg headers and licences", dropped)
    if "--" in text:
        text = _drop(_PTT_SIGNATURE, text, "signatures", dropped)
        text = _drop(_MAIL_SIGNATURE, text, "signatures", dropped)
    for reason, pattern in _LINES.items():
        if any(mark in text for mark in _MARKS[reason]):  # far quicker than the pattern
            text = _drop(pattern, text, reason, dropped, "\n")
    return unwrap(mask(_RULE.sub("", text), dropped, ids))


def mask(text: str, dropped: Counter[str], ids: frozenset[str] = frozenset()) -> str:
    """Without web, mail and IP addresses, handles, or the given ids of a thread's users."""
    if "](" in text or "] (" in text:
        text = _LINK.sub(r"\1", text)
    if _MAY_HOLD_ADDRESS.search(text):
        text = _drop(_ADDRESS, text, "addresses and handles", dropped, MASK)
    if ids and (named := {word for word in _ID_LIKE.findall(text) if word.lower() in ids}):
        dropped["user ids in text"] += len(named)
        text = _ID_LIKE.sub(lambda word: MASK if word[0] in named else word[0], text)
    return text


def user_ids(authors: Iterable[str]) -> frozenset[str]:
    """The ids in author fields such as `name (nickname)`, but for those too short to tell."""
    found = (re.fullmatch(r"\s*([A-Za-z][\w-]{2,})\s*(\(.*)?", a, re.ASCII) for a in authors)
    return frozenset(match[1].lower() for match in found if match)


def _drop(
    pattern: re.Pattern[str], text: str, reason: str, dropped: Counter[str], replacement: str = ""
) -> str:
    text, count = pattern.subn(replacement, text)
    if count:
        dropped[reason] += count
    return text
