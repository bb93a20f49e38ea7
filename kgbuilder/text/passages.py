"""A text in passages of about a sentence.

Forum lines are mostly clauses, so short ones are joined.
"""

import re
from collections.abc import Iterator

_CLAUSE = {
    "zh": re.compile(r"[^\n。！？]+[。！？]*"),
    "en": re.compile(r"\S.*?(?:[.!?]+[\"')]*(?=\s|$)|$)", re.MULTILINE),
}
_SHORTEST = {"zh": 20, "en": 40}
"""Characters under which a passage takes in the next clause."""


def passages(text: str, language: str) -> Iterator[tuple[int, str]]:
    """Each one's offset and text, on one line."""
    start, clauses = None, list(_CLAUSE[language].finditer(text))
    for clause in clauses:
        start = clause.start() if start is None else start
        if clause.end() - start >= _SHORTEST[language] or clause is clauses[-1]:
            yield start, text[start : clause.end()].replace("\n", " ")
            start = None
