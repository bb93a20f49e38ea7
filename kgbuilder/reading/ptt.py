"""PTT posts, as raw pages and as ptt-web-crawler writes them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from kgbuilder.reading.cleaning import clean, mask, printable, user_ids
from kgbuilder.reading.documents import MAX_DOCUMENT, Document, Source, Unit
from kgbuilder.reading.unwrapping import splits_a_word
from kgbuilder.text.script import width

POST_START = re.compile(
    r"^ ?作者[:： ]*([A-Za-z][\w-]*?) *(?:\(|看板|站內|標題)", re.MULTILINE | re.ASCII
)
_HEADER = re.compile(r"\A.*(?:\n ?(?:看板|標題|時間).*){0,3}")
_BOARD = re.compile(r"(?:看板|站內)[:： ]*([\w-]+)", re.ASCII)
_TITLE = re.compile(r"標題[:： ]*(.*?)\s*(?:時間[:： ]*\w{3} \w{3} .*)?$", re.MULTILINE)
_TIME = re.compile(r"\w{3} (\w{3}) +(\d+) [\d:]+ (\d{4})", re.ASCII)
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_ADDRESS = re.compile(r"^※ 文章網址.*/([\w-]+)/([MG]\.\d+\.A\.?\w*)\.html", re.MULTILINE)
_PUSH = re.compile(
    r"^(?:檔案過大！部分文章無法顯示)?[推噓→] ([A-Za-z][\w-]* *):(.*)\n?", re.MULTILINE | re.ASCII
)
_STAMP = re.compile(r"((?:\d{1,3}\.){3}\d{1,3})? ?\d\d/\d\d(?: \d?\d?:?\d?\d?)? *$")
_QUOTED_AUTHOR = re.compile(r"(?:引述 ?《|※ 編輯: |※ 轉錄者: )([A-Za-z][\w-]*)", re.ASCII)
_LIKE_AN_ID = re.compile(r"\b[A-Za-z]{3,9}\d{3,9}\b", re.ASCII)  # of someone outside the thread
_FULL_PUSH = 58  # columns of id and text, past which a comment must go on in another line
_IP_COLUMNS = 15


class _Push(NamedTuple):
    user: str
    text: str
    used: int


def read_raw(lines: Iterable[str], source: Source) -> Iterator[Document]:
    post: list[str] = []
    size = number = 0
    for line in lines:
        if "作者" in line[:20] and POST_START.match(printable(line)) and post:
            yield _post("".join(post), source, number := number + 1)
            post, size = [], 0
        if post or line.strip():
            post.append(line)
        if (size := size + len(line)) > MAX_DOCUMENT:
            raise source.too_long()
    if post:
        yield _post("".join(post), source, number + 1)


def _post(page: str, source: Source, number: int) -> Document:
    page = printable(page)
    author = POST_START.match(page)
    header = match[0] if author and (match := _HEADER.match(page)) else ""
    source.dropped["post headers"] += bool(header)
    page = page[len(header) :]
    # Before the station line, what looks like a comment was pasted there by the author.
    split = max(page.find("\n※ 發信站"), 0)
    pasted = _PUSH.findall(page[:split])
    source.dropped["quoted lines"] += len(pasted)
    body, *rest = _PUSH.split(_PUSH.sub("\n", page[:split]) + page[split:])
    users = [*rest[::3], *(user for user, _ in pasted), *_QUOTED_AUTHOR.findall(page)]
    ids = user_ids([author[1] if author else "", *users, *_LIKE_AN_ID.findall(page)])
    units = [Unit(clean(body, source.dropped, ids))]
    pushes = []
    for user, text, reply in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        stamp = _STAMP.search(text, max(0, len(text) - 40))
        pushes.append(
            _push(user, text[: stamp.start()] if stamp else text, bool(stamp and stamp[1]))
        )
        if reply.strip():  # the author answers between the comments
            pushes.append(_Push("", clean(reply, source.dropped, ids), 0))
    address = _ADDRESS.search(page)
    board, title = _BOARD.search(header), _TITLE.search(header)
    metadata = {
        "board": address[1] if address else board[1] if board else "",
        "title": mask(title[1], source.dropped, ids) if title else "",
        **_date(header),
    }
    name = address[2] if address else f"{source.name}#{number}"
    return Document(name, units + _comments(pushes, source, ids), metadata, bool(address))


def from_crawler(record: Mapping[str, Any], source: Source, fallback: str) -> Document:
    messages = [m for m in record.get("messages") or () if isinstance(m, dict)]
    content = str(record.get("content") or "")
    users = [str(m.get("push_userid", "")) for m in messages]
    said = " ".join([content, *(str(m.get("push_content")) for m in messages)])
    named = [*_QUOTED_AUTHOR.findall(content), *_LIKE_AN_ID.findall(said)]
    ids = user_ids([str(record.get("author") or ""), *users, *named])
    pushes = [
        _push(
            user, printable(str(m.get("push_content") or "")), "." in str(m.get("push_ipdatetime"))
        )
        for user, m in zip(users, messages, strict=True)
    ]
    metadata = {
        "board": str(record.get("board") or ""),
        "title": mask(printable(str(record.get("article_title") or "")), source.dropped, ids),
        **_date(str(record.get("date"))),
    }
    body = Unit(clean(_restore_lines(content), source.dropped, ids))
    name = record.get("article_id")
    units = [body, *_comments(pushes, source, ids)]
    return Document(str(name or fallback), units, metadata, bool(name))


def _restore_lines(content: str) -> str:
    """The crawler turns line breaks into spaces. Put back those around Chinese and quotes."""
    if "\n" in content.strip():
        return content
    content = re.sub(r"(?:-+ )?Sent (?:from|by) [ -~]{0,60}|※ ?引述.{0,80}?銘言：?", " ", content)
    content = re.sub(r" -- (?:(?! -- ).){0,240}$| --\s*$", "", content.strip())
    # A quoted line is at most 78 columns, and ends at the next quote mark or else at a space.
    content = re.sub(r"(?:^| )(:(?: :)* (?:[^:]{1,45}(?= : )|\S*))", "\n\\1\n", content)
    lines = (
        line if line.startswith(":") else re.sub(r"(?<=[^ -~]) | (?=[^ -~])", "\n", line.strip())
        for line in content.split("\n")
    )
    return "\n".join(lines)


def _push(user: str, text: str, shows_ip: bool) -> _Push:
    text = text.strip()
    return _Push(user.strip(), text, len(user) + width(text) + _IP_COLUMNS * shows_ip)


def _comments(pushes: list[_Push], source: Source, ids: frozenset[str]) -> list[Unit]:
    """One unit for each comment, however many lines it ran over."""
    comments: list[list[str]] = []
    latest: dict[str, tuple[int, _Push, list[str]]] = {}
    for number, push in enumerate(pushes):
        at, last, lines = latest.get(push.user, (-9, push, []))
        full = last.used >= _FULL_PUSH
        # Someone else's line may land in the middle of a comment that overflowed.
        if push.user and (number - at == 1 or (full and number - at <= 3)):
            joined = full or (last.used >= _FULL_PUSH - 12 and splits_a_word(last.text, push.text))
            lines += ["" if joined else "\n", push.text]
        else:
            comments.append(lines := [push.text])
        latest[push.user] = number, push, lines
    return [Unit(mask("".join(lines), source.dropped, ids), True) for lines in comments]


def _date(text: str) -> dict[str, str]:
    if match := _TIME.search(text):
        try:  # strptime would want the month in the user's own language
            day = datetime(int(match[3]), _MONTHS.index(match[1]) // 3 + 1, int(match[2]))
        except ValueError:
            return {}
        return {"date": day.date().isoformat(), "year": match[3]}
    return {}
