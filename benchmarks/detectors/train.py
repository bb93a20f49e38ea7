"""Retrains a shipped detector: `python -m detectors.train bert zh`, from the benchmarks folder.

`fast` learns from `bert`, so retrain that one first. What is slow is kept in --work, and reused.
"""

import argparse
import os
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from detectors import distilling, labels, public
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from classifiers.detection import bert, encoders, fast
from classifiers.detection.blend import Blend
from classifiers.detection.glossary import HINTS
from classifiers.detection.lessons import Lesson
from classifiers.detection.outputs import METAPHOR
from classifiers.detection.pieces import Pieces
from classifiers.detection.reading import Network, chance, read
from classifiers.detection.training import recurrent
from classifiers.detection.training.encoder import Encoder
from classifiers.detection.training.loop import train
from classifiers.vectors import Array
from kgbuilder.detecting import glossaries

GLOSSARY = glossaries.bundled()
LOTS = random.Random(0)


def hints(lesson: Lesson, forgetting: float) -> Array:
    """Some entries are hidden, so that a network learns to do without the lexicon."""
    forgetting = 1 if lesson.sentence.document == "entry" else forgetting
    matches = [match for match in GLOSSARY.matches(lesson.sentence) if LOTS.random() >= forgetting]
    return GLOSSARY.hints(lesson.sentence, matches)


def bar(name: str) -> Callable[[int, int], None]:
    shown = tqdm(desc=name, mininterval=30)

    def update(_: int, total: int) -> None:
        shown.total = total
        shown.update()

    return update


def calibration(network: Network, held: Sequence[Lesson], language: str) -> dict[str, float]:
    """Platt's scaling, and the threshold with the best F1, on the public sentences held out."""
    readings = read(
        network, GLOSSARY, [lesson.sentence for lesson in held], by_character=language == "zh"
    )
    odds = np.concatenate([reading.logits[:, METAPHOR] for reading in readings])
    y = np.concatenate([lesson.wanted[:, METAPHOR] for lesson in held]) > 0.5
    fitted = LogisticRegression(C=100).fit(odds[:, None], y)
    slope, shift = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    flagged = {t: chance(slope * odds + shift) >= t for t in np.arange(0.3, 0.5, 0.02)}
    best = max(2 * (own & y).sum() / (own.sum() + y.sum()) for own in flagged.values())
    print(f"F1 on the sentences held out: {best:.3f}")
    # With calibrated scores, F1 is greatest at a threshold of half itself.
    return {
        "slope": round(slope, 3),
        "shift": round(shift, 3),
        "threshold": round(float(best) / 2, 2),
    }


def train_bert(data: Path, language: str, work: Path) -> None:
    """First on the public corpora alone, and then on them with our own sentences and the
    lexicon."""
    folder = encoders.folder_of(language)
    pieces, (words, held) = Pieces(folder, language), public.labelled_words(data, language)
    roles = public.labelled_roles(data)[0] if language == "zh" else []
    if not (first := work / f"first-{language}.npz").is_file():
        half = len(roles) // 2
        epochs = (
            [words + roles[:half], words + roles[half:], words + roles[::2]]
            if roles
            else [words] * 2
        )
        train(
            network := Encoder(folder),
            lambda x: pieces(x.sentence, np.zeros((len(x.weights), HINTS))),
            epochs,
            rate=6e-4,
            size=400,
            progress=bar("first"),
        )
        bert.write_adapter(first, network.adapter(), {})
    items = [item for item in labels.everything(data, language) if not item.development]
    ours = labels.as_lessons(items, language)
    ours = LOTS.sample(ours, min(len(ours), 6000))
    epochs = [words + roles[n::3] + ours[n::3] for n in range(3)] if roles else [words + ours]
    network = Encoder(folder, bert.read_adapter(first)[0])
    train(
        network,
        lambda x: pieces(x.sentence, hints(x, 0.3)),
        epochs,
        rate=4e-4,
        size=400,
        seed=1,
        progress=bar("second"),
    )
    bert.write_adapter(work / f"second-{language}.npz", adapter := network.adapter(), {})
    about = calibration(bert.Bert(language, adapter, {}), held, language)
    bert.write_adapter(fast.MODELS / f"bert-{language}.npz", adapter, about)


def train_fast(data: Path, language: str, work: Path, rounds: int) -> None:
    words, held = public.labelled_words(data, language)
    roles = public.labelled_roles(data)[0] if language == "zh" else []
    items = [item for item in labels.everything(data, language) if not item.development]
    taught = distilling.with_teacher(
        words + roles + labels.as_lessons(items, language), language, work / "labelled"
    )
    entries, spare = distilling.entries(language), distilling.unlabelled(data, language, work)
    vocabulary, *tables = distilling.starting_point(taught + spare + entries, language)
    network = recurrent.Recurrent(vocabulary, *tables)
    # A copy is encoded anew, with other entries hidden.
    copies = [taught, [Lesson(**vars(lesson)) for lesson in taught]]
    # People's labels are read more often than a model's.
    public_part = taught[: len(words) + len(roles)]
    again = [
        public_part[: len(words)] * (2 if roles else 1) + public_part[len(words) + n :: 2]
        for n in range(2)
    ]
    epochs = [
        copies[n % 2] + again[n % 2] + spare[n % 2 :: 2] + entries[n % 3 :: 3]
        for n in range(rounds)
    ]
    train(
        network,
        lambda x: vocabulary(x.sentence, hints(x, 0.15)),
        epochs,
        rate=5e-3,
        size=1200,
        progress=bar("fast"),
    )
    path = fast.MODELS / f"fast-{language}.onnx"
    recurrent.export(network, path, {})
    small = fast.Fast(path)
    together = calibration(Blend(bert.shipped(language), small, {}), held, language)
    recurrent.export(network, path, calibration(small, held, language) | {"with_bert": together})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["bert", "fast"])
    parser.add_argument("language", choices=["zh", "en"])
    parser.add_argument("--work", type=Path, default=encoders.user_cache() / "training")
    parser.add_argument("--epochs", type=int, default=13, help="of fast")
    given, data = parser.parse_args(), Path(os.environ["METAPHORKG_DATA"])
    given.work.mkdir(parents=True, exist_ok=True)
    if given.model == "bert":
        train_bert(data, given.language, given.work)
    else:
        train_fast(data, given.language, given.work, given.epochs)


if __name__ == "__main__":
    main()
