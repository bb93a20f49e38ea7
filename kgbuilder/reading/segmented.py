"""Text that comes with its own segmentation, which is kept: CKIP output and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kgbuilder.reading.cleaning import mask, printable
from kgbuilder.reading.documents import MAX_DOCUMENT, Document, Source, Unit
from kgbuilder.text.script import has_han

_CKIP_LINE = re.compile(r"(?:\s*\S+\((?:[A-Z][A-Za-z_0-9]*)\)(?:\[[^\]]*\])?(?:\s+|$))+")
_CONLLU_LINE = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]+){9}$", re.MULTILINE)

Sentence = list[tuple[str, bool]]
"""Words, each with whether a space may follow it."""


def is_ckip(head: str) -> bool:
    lines = [line for line in head.split("\n") if line.strip()]
    tagged = sum(len(word[0]) for line in lines for word in _CKIP_LINE.finditer(line[:400]))
    return has_han(head) and tagged > 0.7 * sum(len(line[:400]) for line in lines)


def is_conllu(head: str) -> bool:
    return _CONLLU_LINE.search(head) is not None


def as_unit(
    sentences: Iterable[Sentence],
    dropped: Counter[str],
    ids: frozenset[str] = frozenset(),
    *,
    is_comment: bool = False,
) -> Unit:
    """Running text with one sentence a line, and the lengths of its pieces."""
    pieces: list[str] = []
    for sentence in sentences:
        if len(sentence) > 1 and sentence[0][0] in (":", ">"):
            dropped["quoted lines"] += 1
            continue
        joint = "\n" if pieces else ""
        for form, spaced in sentence:
            word = mask(printable(form), dropped, ids).replace("\n", " ").strip()
            if word:
                wide = not word[0].isascii() and not word[0].isalpha()
                pieces += ["" if joint == " " and (has_han(word[0]) or wide) else joint, word]
            if word or joint != "\n":
                joint = " " if spaced and pieces and not has_han(pieces[-1][-1]) else ""
    return Unit("".join(pieces), is_comment, tuple(len(piece) for piece in pieces if piece))


def from_ckip(text: str, dropped: Counter[str]) -> Unit:
    return as_unit((_ckip_sentence(line) for line in text.split("\n")), dropped)


def _ckip_sentence(line: str) -> Sentence:
    words = (re.sub(r"(?<=.)\([A-Z]\w*\)(\[[^\]]*\])?$", "", word) for word in line.split())
    return [(word, word.isascii()) for word in words if word != "(WHITESPACE)"]


def read_conllu(lines: Iterable[str], source: Source) -> Iterator[Document]:
    """One document for each `# newdoc`, or for each sentence with `--split`."""
    sentences: list[Sentence] = [[]]
    name, size, count, covered = "", 0, 0, 0

    def document() -> Document:
        suffix = f"#{name or count}" if name or count > 1 else ""
        return Document(source.name + suffix, [as_unit(sentences, source.dropped)])

    for number, line in enumerate(lines, 1):
        starts_document = line.startswith("# newdoc")
        if size and (starts_document or (not line.strip() and source.split != "file")):
            count += 1
            yield document()
            sentences, size, name = [[]], 0, ""
        cells = line.rstrip("\n").split("\t")
        if starts_document:
            name = line.partition("=")[2].strip()
        elif not line.strip():
            sentences.append([])
            covered = 0
        elif line[0] != "#" and (len(cells) != 10 or not re.fullmatch(r"\d+([-.]\d+)?", cells[0])):
            source.skip(number, "it is not a CoNLL-U line of ten tab-separated fields.")
        elif line[0] != "#" and "." not in cells[0]:
            first, _, last = cells[0].partition("-")
            if last:  # "don't" stands for the words "do" and "n't" that follow, with no space
                covered = int(last)
                continue
            sentences[-1].append(
                (cells[1], "SpaceAfter=No" not in cells[9] and int(first) >= covered)
            )
            if (size := size + len(cells[1])) > MAX_DOCUMENT:
                raise source.too_long()
    if size:
        count += 1
        yield document()
