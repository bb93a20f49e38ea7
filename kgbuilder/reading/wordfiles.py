"""A user's dictionary and stopword list."""

import re
from pathlib import Path

from kgbuilder.reading.files import open_text, require_file
from kgbuilder.text.script import has_han

_ENTRY = re.compile(r"(.+?)(?:\s+(\d+)(?:\s+[A-Za-z]+)?)?")


def read_dictionary(path: Path) -> list[str]:
    """jieba's format: a word on each line, perhaps with a frequency and a tag after it."""
    words = []
    with open_text(require_file(path)) as file:
        for line in file:
            entry = _ENTRY.fullmatch(line.strip())
            if entry and entry[2] != "0":  # to jieba, 0 means that it is no word
                tagged = has_han(entry[1]) and not entry[2]
                words.append(re.sub(r"\s+[A-Za-z]+$", "", entry[1]) if tagged else entry[1])
    return words


def read_stopwords(path: Path) -> list[str]:
    with open_text(require_file(path)) as file:
        return re.findall(r"[^\s,，、;]+", file.read())
