"""`detect`, beside BERT-base in transformers at fp32, on the same sentences and cores."""

import os
from pathlib import Path

from detectors.measure import SCORED
from speed.corpora import DATA
from speed.timing import command, seconds, show

from classifiers.detection import encoders
from classifiers.detection.pieces import batches
from kgbuilder import detect
from kgbuilder.learning.files import read_labelled

_PEERS = {"en": "google-bert/bert-base-uncased", "zh": encoders.NAMES["zh"]}


def _peer(language: str, lines: list[str]) -> float:
    """At its best: sentences sorted by length, in batches, with the model loaded."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(_PEERS[language])
    model = AutoModelForTokenClassification.from_pretrained(_PEERS[language]).eval()
    torch.set_num_threads(os.cpu_count() or 1)

    @torch.inference_mode()
    def tag(texts: list[str]) -> None:
        for rows in batches(list(map(len, tokenizer(texts)["input_ids"])), 512):
            model(**tokenizer([texts[row] for row in rows], padding=True, return_tensors="pt"))

    tag(lines[:10])
    return seconds(lambda: tag(lines))


def run(_: Path) -> None:
    for language, text in (("en", "Our marriage collapsed."), ("zh", "老公出軌了")):
        show(
            f"`detect --text`, {language}, from the command's start",
            command("detect", "--text", text, repeats=3),
        )
        sentences = dict.fromkeys(
            use.sentence
            for use in read_labelled(
                DATA / SCORED[language].replace("test", "train").replace("val", "train")
            ).uses
        )
        lines = [sentence.text for sentence in sentences]
        few = lines[:: len(lines) // 220]

        def per_thousand(took: float, texts: list[str]) -> float:
            return 1000 * took / sum(len(line.split()) for line in texts)

        theirs = per_thousand(_peer(language, few), few)
        for model, texts in (("fast", lines), ("bert", few)):
            options = {"model": model, "pretokenized": True, "all_words": True}
            detect(lines[-20:], **options)
            ours = per_thousand(
                seconds(lambda texts=texts, options=options: detect(texts, **options)), texts
            )
            show(
                f"`{model}`, {language}, 1,000 words",
                ours,
                f"{1000 / ours:,.0f} words a second",
                **{"BERT-base": theirs},
            )
