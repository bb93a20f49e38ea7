"""`bert`, on the real encoders, which the first run downloads."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import cli, write

from classifiers.detection import bert, encoders, fast
from classifiers.detection.pieces import Pieces
from classifiers.detection.reading import chance
from kgbuilder import detect
from kgbuilder.detecting import glossaries
from kgbuilder.detecting.windows import windows

pytestmark = pytest.mark.release
LINES = {"en": ["the bridge collapsed", "our marriage collapsed"], "zh": ["火車出軌", "老公出軌"]}


def test_it_reads_context_with_no_pytorch():
    code = f"""import json, sys; sys.modules["torch"] = sys.modules["transformers"] = None
import kgbuilder
print(json.dumps(kgbuilder.detect({[*LINES["en"], *LINES["zh"]]}, model="bert")))"""
    found = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert [[m["text"] for m in row["metaphors"]] for row in found] == [
        [],
        ["collapsed"],
        [],
        ["出軌"],
    ]


def test_long_and_odd_lines_are_read_whole():
    lines = [
        "",
        "😀" * 700 + " <s> </s> [SEP] our marriage collapsed",
        "qzxjv" * 300 + "天氣好" * 300 + "。老公出軌了",
    ]
    assert [[m["text"] for m in row["metaphors"]][-1:] for row in detect(lines, model="bert")] == [
        [],
        ["collapsed"],
        ["出軌"],
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_int8_graph_agrees_with_pytorch(language, example):
    import torch

    from classifiers.detection.training.encoder import Encoder
    from classifiers.detection.training.loop import forward

    glossary, folder = glossaries.bundled(), encoders.folder_of(language)
    texts = [use.item.sentence for use in example.material().uses]
    cut = [w for w in windows(texts, glossaries.protected(glossary)) if w.language == language][:20]
    hints = [glossary.hints(window, glossary.matches(window)) for window in cut]
    network = Encoder(folder, bert.read_adapter(fast.MODELS / f"bert-{language}.npz")[0]).eval()
    with torch.no_grad():
        exact = [
            forward(network, [own])[0][0, 1:-1, 0]
            for own in map(Pieces(folder, language), cut, hints)
        ]
    quantised = [logits[:, 0] for logits, _ in bert.shipped(language)(cut, hints)]
    assert np.abs(chance(np.concatenate(exact)) - chance(np.concatenate(quantised))).mean() < 0.02
    assert bert.shipped(language)(cut[:1], hints[:1])[0][0][:, 0] == pytest.approx(
        quantised[0], abs=0.15
    )


def test_with_no_network_it_says_how_to_get_the_model(tmp_path):
    empty = {name: str(tmp_path) for name in ("METAPHORKG_CACHE", "HF_HOME", "HF_HUB_CACHE")}
    command = ("detect", "--text", "a spark", "--model", "bert")
    offline = cli(*command, env=os.environ | empty | {"HF_HUB_OFFLINE": "1"})
    assert (
        offline.returncode == 1
        and "METAPHORKG_ENCODERS" in offline.stderr
        and "Traceback" not in offline.stderr
    )
    (tmp_path / "roberta-base").symlink_to(encoders.folder_of("zh"))
    named = os.environ | empty | {"HF_HUB_OFFLINE": "1", "METAPHORKG_ENCODERS": str(tmp_path)}
    assert "not the weights of" in cli(*command, env=named).stderr
    (tmp_path / "roberta-base").unlink()
    (tmp_path / "roberta-base").symlink_to(encoders.folder_of("en"))
    assert not cli(*command, env=named).returncode


def test_fine_tuning_learns_a_projects_own_standard(project):
    """Here no use of 冷戰 counts, though the shipped model takes it for a metaphor."""
    said = [{"sentence": f"我們冷戰{n}天了", "word": "冷戰", "verdict": "l"} for n in range(60)]
    said += [{"sentence": f"老公第{n}次出軌", "word": "出軌", "verdict": "m"} for n in range(20)]
    project.judge_all(said, coder="A")
    text = "老公出軌，我們冷戰很久了"
    assert {"出軌", "冷戰"} <= {m["text"] for m in detect(text, model="bert")[0]["metaphors"]}
    project.train(model="bert", name="mine", features="words")
    table = project.predict(
        write(project.path / "new.csv", f"text,word\n{text},出軌\n{text},冷戰\n"), "mine"
    )
    assert table["prediction"].tolist() == ["metaphorical", "literal"]
    assert {"出軌", "冷戰"} & {
        m["text"] for m in project.detect(text, model="mine")[0]["metaphors"]
    } == {"出軌"}
