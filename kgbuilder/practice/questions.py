"""Spot-the-metaphor and gap-fill questions. The sentences are model-written and model-labelled."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from classifiers.detection.glossary import Sense
from kgbuilder.detecting import glossaries, units
from kgbuilder.detecting.windows import windows
from ontology.tables import read_table

FOLDER = Path(__file__).parent
FORMS = ("spot", "gap", "pair")
_PROMPTS = {
    "spot": "Which word is a metaphor?",
    "gap": "Which metaphor fills the gap?",
    "pair": "Which sentence uses “{}” as a metaphor?",
}
_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")
_OF_LOVE = re.compile(r"(?i)love|partner|relationship|romantic|marri")
_UNSUITABLE = ("SEX",)


@dataclass(frozen=True)
class Entry:
    sense: Sense
    source: str
    before: str
    word: str
    after: str
    literal: str


@dataclass(frozen=True)
class Question:
    prompt: str
    text: str
    choices: list[str]
    answer: int
    entry: Entry


@cache
def entries(language: str, *, of_love: bool = True) -> dict[str, list[Entry]]:
    """By top-level source: each metaphorical sentence whose word the lexicon explains."""
    glossary, rows = glossaries.bundled(), read_table(FOLDER / f"sentences-{language}.tsv")
    rows = [row for row in rows if _MARKED.fullmatch(row["text"])]
    marked = [_MARKED.findall(row["text"])[0] for row in rows]
    keys = glossaries.keys_of(word for _, word, _ in marked)
    keys = [
        key if key in glossary.senses or " " in key else row["word"]
        for key, row in zip(keys, rows, strict=True)
    ]
    literal = {
        key: "".join(own)
        for key, row, own in zip(keys, rows, marked, strict=True)
        if row["verdict"] == "literal"
    }
    found = defaultdict(list)
    for key, row, own in zip(keys, rows, marked, strict=True):
        senses = [
            s for s in glossary.senses.get(key, ()) if glossary.path(s.source)[-1] == row["source"]
        ]
        usable = len(senses) == 1 and key in literal and row["target"] not in (*_UNSUITABLE, "")
        if usable and (
            of_love or (row["stage"] == "-" and not _OF_LOVE.search(senses[0].figurative))
        ):
            found[row["source"]].append(
                Entry(senses[0], row["source"], own[0], own[1], own[2], literal[key])
            )
    return {source: own for source, own in sorted(found.items()) if len(own) >= 3}


def ask(entry: Entry, form: str, others: list[Entry], lots: Random) -> Question:
    """`others` are of other sources.

    Where a sentence is too short to search, it is a gap instead.
    """
    sentence = entry.before + entry.word + entry.after
    if form == "pair":
        text, right, wrong = "", sentence, [entry.literal]
    elif form == "spot" and len(plain := _plain_words(entry)) >= 2:
        text, right, wrong = sentence, entry.word, lots.sample(plain, min(3, len(plain)))
    else:
        alike = sorted(
            {o.sense.form for o in others if o.sense.pos == entry.sense.pos} - {entry.sense.form}
        )
        form, right, wrong = "gap", entry.sense.form, lots.sample(alike, min(3, len(alike)))
        text = f"{entry.before}＿＿＿{entry.after}  ({entry.sense.figurative})"
    choices = lots.sample([right, *wrong], len(wrong) + 1)
    return Question(
        _PROMPTS[form].format(entry.sense.form), text, choices, choices.index(right), entry
    )


def _plain_words(entry: Entry) -> list[str]:
    """Content words that the lexicon does not list, so that only one choice is right."""
    glossary, found = glossaries.bundled(), set[str]()
    for window in windows([entry.before, entry.after], glossaries.protected(glossary)):
        listed = {
            at for match in glossary.matches(window) for at in range(match.first, match.after)
        }
        pairs = enumerate(zip(window.words, window.keys, strict=True))
        found |= {
            w
            for at, (w, key) in pairs
            if at not in listed and len(w) > 1 and units.is_content(key, window.language)
        }
    return sorted(found - {entry.word})
