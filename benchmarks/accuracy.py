"""Word F1 of the Chinese segmenter and accuracy of the English tagger.

METAPHORKG_DATA=… python benchmarks/accuracy.py [--retrain-tagger]
"""

import ast
import csv
import os
import sys
from collections.abc import Iterable
from itertools import accumulate, pairwise
from pathlib import Path

import jieba

from classifiers import tagger
from kgbuilder import segment

DATA = Path(os.environ["METAPHORKG_DATA"])


def word_f1(gold: list[list[str]], predicted: Iterable[Iterable[str]]) -> float:
    def spans(sentences: Iterable[Iterable[str]]) -> set[tuple[int, int, int]]:
        return {
            (number, *span)
            for number, words in enumerate(sentences)
            for span in pairwise(accumulate(map(len, words), initial=0))
        }

    right, found = spans(gold), spans(predicted)
    return 2 * len(right & found) / (len(right) + len(found))


def treebank(name: str) -> list[list[str]]:
    blocks = (DATA / "zh/ud" / name).read_text(encoding="utf-8").strip().split("\n\n")
    return [[x.split("\t")[1] for x in block.split("\n") if x[0] != "#"] for block in blocks]


def vua(split: str) -> list[tuple[list[str], list[str]]]:
    with (DATA / f"en/vua18/VUA_seq_formatted_{split}.csv").open(encoding="latin-1") as file:
        return [
            (r["sentence"].split(), ast.literal_eval(r["pos_seq"])) for r in csv.DictReader(file)
        ]


def main() -> None:
    if "--retrain-tagger" in sys.argv:
        tagger.train_english(vua("train"), tagger.MODEL)
    for name in ("zh_gsd-ud-dev.conllu", "zh_gsdsimp-ud-dev.conllu"):
        gold = treebank(name)
        texts = ["".join(words) for words in gold]
        ours = word_f1(gold, ([t.text for t in ts] for ts in segment(texts, language="zh")))
        print(f"{name}: word F1 {ours:.3f}; jieba {word_f1(gold, map(jieba.cut, texts)):.3f}")
    pairs = [p for w, tags in vua("val") for p in zip(tagger.tag_english(w), tags, strict=True)]
    print(f"VUA-18 validation: tag accuracy {sum(a == b for a, b in pairs) / len(pairs):.3f}")


if __name__ == "__main__":
    main()
