"""Measures a detector through `detect`: `python -m detectors.measure fast`, from benchmarks."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from detectors import labels, public
from opencc import OpenCC
from sklearn.metrics import f1_score

from classifiers.detection.lessons import from_dataset
from classifiers.detection.outputs import METAPHOR, STAGES
from kgbuilder import detect
from kgbuilder.detecting import glossaries
from kgbuilder.learning.files import read_labelled

SCORED = {"en": "en/vua18/VUA_seq_formatted_test.csv", "zh": "zh/psucmc/PSUCMC_sequence_val.csv"}
COMMAND = str(Path(sys.executable).with_name("metaphorkg"))


def command(lines: Sequence[str], *options: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder) / "lines.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        done = subprocess.run(
            [COMMAND, "detect", file, "-f", "json", *options], capture_output=True, check=True
        )
    return json.loads(done.stdout)


def overlapping(row: dict[str, Any], start: int, end: int) -> dict[str, Any] | None:
    return next((m for m in row["metaphors"] if m["start"] < end and m["end"] > start), None)


def words(data: Path, language: str, model: str) -> str:
    lessons = from_dataset(read_labelled(data / SCORED[language]))
    options = ("--pretokenized", "--all-words", "--model", model)
    rows = command([lesson.sentence.text for lesson in lessons], *options)
    tally = Counter[tuple[bool, bool]]()
    scores = []
    for lesson, row in zip(lessons, rows, strict=True):
        start = 0
        for word, gold in zip(lesson.sentence.words, lesson.wanted[:, METAPHOR], strict=True):
            found = overlapping(row, start, start + len(word))
            tally[bool(gold), bool(found)] += 1
            scores += [(found["score"], gold)] if found else []
            start += len(word) + 1
    right, spurious, missed = tally[True, True], tally[False, True], tally[True, False]
    return (
        f"F1 {200 * right / (2 * right + spurious + missed):.1f}, precision "
        f"{100 * right / (right + spurious):.1f}, "
        f"recall {100 * right / (right + missed):.1f}; mean score of those reported "
        f"{100 * np.mean([s for s, _ in scores]):.1f}"
    )


def roles(rows: list[tuple[str, list[tuple[int, int, str]]]], model: str) -> str:
    """Exact spans, of the metaphors for which a tenor or a marker is given."""
    right, total = Counter[str](), Counter[str]()
    for (_, spans), row in zip(rows, detect([text for text, _ in rows], model=model), strict=True):
        compared = [m for m in row["metaphors"] if "tenor" in m]
        for role, found in (
            ("vehicle", {m["text"] for m in compared}),
            ("tenor", {m["tenor"] for m in compared} - {None}),
        ):
            gold = {
                row["text"][a:b] for a, b, own in spans if (own == "tenor") == (role == "tenor")
            }
            right[role] += 2 * len(gold & found)
            total[role] += len(gold) + len(found)
    each = ", ".join(f"{role} {100 * right[role] / total[role]:.1f}" for role in total)
    return f"span F1 {100 * right.total() / total.total():.1f} ({each})"


def scripts(texts: list[str], model: str) -> str:
    def answers(lines: list[str]) -> list[object]:
        fields = ("start", "end", "source", "target", "stages")
        return [
            [[m[f] for f in fields] for m in row["metaphors"]] for row in detect(lines, model=model)
        ]

    other = list(map(OpenCC("t2s").convert, texts))
    same = sum(a == b for a, b in zip(answers(texts), answers(other), strict=True))
    return f"{100 * same / len(texts):.1f}% of {len(texts):,} the same in Simplified"


def development(items: list[labels.Labelled], model: str, errors: bool) -> Iterator[str]:
    glossary, said = glossaries.bundled(), defaultdict[str, list[Any]](list)
    pairs: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for item, row in zip(items, detect([item.text for item in items], model=model), strict=True):
        for label in (own for own in item.labels if own.verdict in ("metaphorical", "literal")):
            found, word = (
                overlapping(row, label.start, label.end),
                item.text[label.start : label.end],
            )
            right = bool(found) == (label.verdict == "metaphorical")
            senses = glossary.senses.get(glossaries.keys_of([word])[0], ())
            if item.kind == "written":
                pairs[item.group][label.verdict].append(right)
            if errors and not right:
                print(f"{label.verdict}\t{word}\t{item.text}")
            if label.verdict == "literal":
                of_love = (
                    item.kind != "forum"
                    or not senses
                    or any(glossary.is_love(t) for s in senses for t in s.targets)
                )
                said[f"{item.kind}: literal uses flagged"] += [bool(found)] * of_love
            elif item.stages or item.kind == "comparisons":
                said[f"{item.kind}: metaphors found"].append(bool(found))
                if found and label.source:
                    said[f"{item.kind}: source right"].append(
                        found["source_path"][-1:] == [label.source]
                    )
                if found and item.stages and item.kind != "comparisons":
                    # A transition counts as the stage that it leads to.
                    said[f"{item.kind} stages"].append(
                        (item.stages[-1], "".join(found["stages"][:1]).split("->")[-1])
                    )
            elif found:
                said[f"{item.kind}: no stage where none belongs"].append(not found["stages"])
    said["written: both of a pair right"] = [
        a and b
        for own in pairs.values()
        for a, b in zip(own["metaphorical"], own["literal"], strict=False)
    ]
    for name, values in sorted(said.items()):
        if name.endswith("stages"):
            value = f1_score(*zip(*values, strict=True), labels=STAGES[1:], average="macro")
            yield f"{name}: macro F1 {100 * value:.1f} of {len(values)}"
        else:
            yield f"{name} {100 * np.mean(values):.1f}% of {len(values)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("languages", nargs="*", default=["zh", "en"])
    parser.add_argument("--scored", action="store_true", help="also the splits kept for scoring")
    parser.add_argument("--errors", action="store_true", help="print the development set's")
    given, data = parser.parse_args(), Path(os.environ["METAPHORKG_DATA"])
    for language in given.languages:
        items = [item for item in labels.everything(data, language) if item.development]
        for line in development(items, given.model, given.errors):
            print(language, line)
        if language == "zh":
            file = data / f"zh/cmre/{'dev' if given.scored else 'train'}_data.jsonlines"
            rows = [row for row in public.cmre(file) if given.scored or public.held_out(row[0])]
            print("zh", file.name, roles(rows, given.model))
            print("zh", scripts([item.text for item in items if item.kind == "forum"], given.model))
        if given.scored:
            print(language, SCORED[language], words(data, language, given.model))


if __name__ == "__main__":
    main()
