"""Sememe similarity over a hierarchy: our domains, HowNet or Cilin."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from ontology.errors import MetaphorKGError

LAMBDA = 1.6
Path = tuple[str, ...]
"""A sememe, as the way to it from the root."""
Keys = Callable[[Sequence[str]], list[str]]


def paths(parents: Mapping[str, str]) -> dict[str, Path]:
    """A root is its own parent, or has none."""
    found = {}
    for node in parents:
        way = [node]
        while (parent := parents.get(way[0], "")) and parent not in way:
            way.insert(0, parent)
        found[node] = tuple(way)
    return found


def distance(first: Path, second: Path) -> int:
    """Separate trees are joined under one root."""
    shared = sum(a == b for a, b in zip(first, second, strict=False))
    return len(first) + len(second) - 2 * shared


class Thesaurus:
    def __init__(self, senses: Iterable[tuple[str, Path]] = ()) -> None:
        self._senses: dict[str, set[Path]] = defaultdict(set)
        for key, path in senses:
            self._senses[key].add(path)

    def __contains__(self, key: str) -> bool:
        return key in self._senses

    def similarity(self, first: str, second: str) -> float:
        """That of the two words' closest senses: λ/(d+λ), or 0 if either is not listed."""
        senses = (self._senses.get(key, ()) for key in (first, second))
        ours, theirs = senses
        lengths = [distance(a, b) for a in ours for b in theirs]
        return LAMBDA / (min(lengths) + LAMBDA) if lengths else 0.0

    @classmethod
    def from_lines(cls, lines: Iterable[str], keys: Keys) -> "Thesaurus":
        """Cilin's lines, or those of HowNet's glossary and its sememe tree, in any order."""
        cilin, glossary, names, parents = [], [], {}, {}
        for line in lines:
            if entry := _CILIN.fullmatch(line.strip()):
                code = entry[1]
                path = tuple(code[:end] for end in (1, 2, 4, 5, 7) if end <= len(code))
                cilin += [(word, path) for word in entry[2].split()]
            elif entry := _SEMEME.fullmatch(line.strip()):
                names[entry[2]], parents[entry[1]] = entry[1], entry[3]
            elif entry := _GLOSS.match(line.strip()):
                glossary.append((entry[1], entry[2]))
        tree = paths(parents)
        senses = cilin + [(word, tree[names[first]]) for word, first in glossary if first in names]
        if not senses:
            remedy = "Give Cilin's file, or both HowNet's glossary and its sememe tree."
            raise MetaphorKGError("The thesaurus holds no senses.", remedy)
        return cls(zip(keys([word for word, _ in senses]), (p for _, p in senses), strict=True))


_CILIN = re.compile(r"([A-L][a-z]\d\d[A-Z]\d\d)[=#@]?\s+(.+)")
_SEMEME = re.compile(r"(\d+)\s+(\S+\|\S+)\s+(\d+)")
# A sense is placed by its first sememe, which says what kind of thing it is.
_GLOSS = re.compile(r"([^/\s]+)[/\s]+[A-Z]+[/\s]+([^,\s]+\|[^,\s]+)")
