"""The word lists that ship with the package: entries between spaces, comments after `#`."""

from functools import cache
from pathlib import Path


@cache
def wordlist(name: str) -> tuple[str, ...]:
    lines = (Path(__file__).parent / f"data/{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines for word in line.partition("#")[0].split())
