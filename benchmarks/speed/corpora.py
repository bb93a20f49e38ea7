"""A large Chinese corpus, made of the real one's sentences."""

import json
import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.text.segment import segment

DATA = Path(os.environ["METAPHORKG_DATA"])
_CLAUSES = 145
"""In a post with its comments, on average: about 1,700 characters, as 350,000 posts had 600
million."""


@cache
def clauses() -> list[str]:
    sources = (Source(file, file.name) for file in list_files(DATA / "zh/ptt-boy-girl")[0])
    texts = [
        unit.text for source in sources for post in read_documents(source) for unit in post.units
    ]
    articles = json.loads((DATA / "zh/drcd/DRCD_dev.json").read_bytes())["data"]
    texts += [
        paragraph["context"] for article in articles[::3] for paragraph in article["paragraphs"]
    ]
    return sorted(
        {own for text in texts for own in re.split(r"[\s。，！？]", text) if 4 < len(own) < 40}
    )


def seeds(count: int, seed: int) -> list[str]:
    """Words of the lexicon that the forum uses, drawn at random."""
    from ontology.lexicon.tables import senses

    forms = {sense.form for sense in senses() if sense.language == "zh" and len(sense.form) > 1}
    used = {token.text for tokens in segment(clauses(), words=forms) for token in tokens}
    return list(
        np.random.default_rng(seed).choice(sorted(forms & used), count, replace=False).tolist()
    )


def _posts(seed: int) -> Iterator[dict[str, object]]:
    """Invented words, drawn by Zipf's law from an endless stock, keep the vocabulary growing."""
    lots, stock = np.random.default_rng(seed), np.array(clauses(), object)
    letters = sorted({c for clause in clauses() for c in clause if "\u4e00" <= c <= "\u9fff"})
    for number in range(10**9):
        drawn = stock[lots.integers(len(stock), size=lots.integers(10, 2 * _CLAUSES - 10))]
        for at, rank in zip(
            range(0, len(drawn), 12), lots.zipf(1.15, len(drawn)).tolist(), strict=False
        ):
            drawn[at] += "".join(
                letters[rank * prime % 1_000_003 % len(letters)] for prime in (7919, 104_729)
            )
        body, rest = drawn[: len(drawn) // 3], drawn[len(drawn) // 3 :]
        comments = [{"text": f"{a} {b}"} for a, b in zip(rest[::2], rest[1::2], strict=False)]
        text = "\n".join(f"{a}，{b}。" for a, b in zip(body[::2], body[1::2], strict=False))
        yield {
            "id": f"{seed}-{number}",
            "board": f"board {number % 5}",
            "text": text,
            "comments": comments,
        }


def write_posts(path: Path, characters: float, seed: int) -> int:
    """Returns how many."""
    with path.open("w", encoding="utf-8") as file:
        for count, post in enumerate(_posts(seed), 1):
            file.write(json.dumps(post, ensure_ascii=False) + "\n")
            characters -= len(post["text"]) + sum(len(own["text"]) for own in post["comments"])
            if characters <= 0:
                return count
    return 0
