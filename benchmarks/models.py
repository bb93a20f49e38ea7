"""The tables of docs/benchmarks.md for the classifiers, as Markdown.

METAPHORKG_DATA=… python benchmarks/models.py [vua psucmc mohx pairs sets kinds judged]
"""

import csv
import os
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from classifiers.estimators.recogniser import Recogniser
from classifiers.evaluation.comparison import Comparison, Entry
from classifiers.features.lexical import Positional
from classifiers.recipes import FOR_SETS, MODELS, RECOGNISERS
from kgbuilder import Project
from kgbuilder.learning.files import read_labelled

DATA = Path(os.environ["METAPHORKG_DATA"])
UNLABELLED = [DATA / "en/reddit", DATA / "en/gutenberg"]
VUA = "en/vua18/VUA_seq_formatted_{}.csv"


def run(file: str | Path, *models: str, called: str = "", **options: object) -> pd.DataFrame:
    if "test" in options:
        options["test"] = DATA / options["test"]
    frame = Project(SCRATCH).evaluate(DATA / file, models, **{"ablation": False} | options)
    return frame.iloc[:1].assign(model=called) if called else frame


def show(title: str, *frames: pd.DataFrame, main: str = "f1") -> None:
    table = pd.concat(frames).drop_duplicates("model")
    names = [n for n in ("precision", "recall") if main == "f1"] + [main]
    unseen = (
        [f"{main}_unseen"]
        if main == "f1" and 0 < table["n_unseen"].max() < table["n"].max()
        else []
    )
    heads = ["Model", *names, "95% interval", *["unseen words"] * len(unseen), "Training"]
    print(f"\n### {title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for row in table.to_dict("records"):
        cells = [f"{100 * row[name]:.1f}" for name in names]
        cells.append(f"{100 * row[f'{main}_low']:.1f} to {100 * row[f'{main}_high']:.1f}")
        cells += [f"{100 * row[name]:.1f}" for name in unseen]
        print(f"| {row['model']} | {' | '.join(cells)} | {row['seconds']:.1f} s |", flush=True)


def plain(train: str, test: str) -> pd.DataFrame:
    """Logistic regression on the words and tags within two places, and nothing else."""
    comparison = Comparison.on_test(
        *(read_labelled(DATA / f) for f in (train, test)), "document", 0
    )
    near = FunctionTransformer(lambda columns: columns[:, :10])
    steps = (
        Positional(2),
        near,
        OneHotEncoder(handle_unknown="ignore"),
        LogisticRegression(max_iter=500),
    )
    known, start = comparison.data.take(comparison.folds[0].train), time.perf_counter()
    model = Recogniser(make_pipeline(*steps)).fit(known.uses, known.y)
    seconds = time.perf_counter() - start
    comparison.entries["lookup"] = Entry(model.predict(comparison.scored.uses), {}, seconds)
    return pd.DataFrame(comparison.rows()).assign(model="plain logistic regression")


def graph_rows(file: str, **options: object) -> list[pd.DataFrame]:
    return [
        run(file, "maxent", called=f"maxent: {called}", features=features, **options)
        for called, features in (
            ("words alone", "words"),
            ("words and graph", "words,graph"),
            ("all but the graph", "words,combinations,vectors,abstractness,sememes"),
        )
    ]


def vua() -> None:
    train, test = VUA.format("train"), VUA.format("test")
    frames = [run(train, *MODELS[1:], test=test), plain(train, test), *graph_rows(train, test=test)]
    more = {"self_train": True, "corpus": UNLABELLED, "test": test}
    show("VUA-18 test", *frames, run(train, "maxent", called="maxent, self-trained", **more))
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


def psucmc() -> None:
    train, test = (f"zh/psucmc/PSUCMC_sequence_{split}.csv" for split in ("train", "val"))
    frames = [
        run(train, *RECOGNISERS, test=test),
        plain(train, test),
        *graph_rows(train, test=test),
    ]
    for name, files in (("Cilin", "cilin.txt"), ("HowNet", "hownet-*")):
        thesaurus = sorted((DATA / "zh/lexicons").glob(files))
        frames.append(
            run(train, "cascade", called=f"cascade with {name}", test=test, thesaurus=thesaurus)
        )
    show("PSUCMC validation", *frames)


def geometry_rows(file: str, **options: object) -> list[pd.DataFrame]:
    options["corpus"] = UNLABELLED
    alone = [
        run(
            file,
            "geometry",
            called=f"the 48 alone, {s.upper()}",
            features="geometry",
            subspace=s,
            **options,
        )
        for s in ("mean", "geom", "indy")
    ]
    selected = run(file, "geometry", called="geometry with --vif", vif=True, **options)
    return [run(file, "geometry", ablation=True, **options), selected, *alone]


def mohx() -> None:
    file = "en/mohx/MOH-X_formatted_svo_cleaned.csv"
    frames = [
        *geometry_rows(file, folds=10),
        run(file, "maxent", folds=10),
        *graph_rows(file, folds=10),
    ]
    norms = next((DATA / "en/brysbaert").glob("*.txt"))
    frames.append(
        run(
            file,
            "geometry",
            called="geometry with Brysbaert's norms",
            folds=10,
            corpus=UNLABELLED,
            norms=norms,
        )
    )
    held_out = {"folds": 10, "group_by": "word", "corpus": UNLABELLED}
    for called, features in (("", ""), (" without graph", "abstractness,sememes,geometry")):
        frames.append(
            run(
                file,
                "geometry",
                called=f"geometry{called}, verbs held out",
                features=features,
                **held_out,
            )
        )
    show("MOH-X, 10 folds", *frames)


def pairs() -> None:
    show("Gutiérrez, adjectives held out", *geometry_rows("en/gutierrez/AN-phrase-annotations.csv"))
    cardillo = "en/cardillo/cardillo_with_figurativeness_ratings.jsonl"
    show(
        "Cardillo, words held out (r × 100)",
        *geometry_rows(cardillo, label="score", group_by="word"),
        main="r",
    )


def sets() -> None:
    show(
        "Reuters, five crops (macro means)",
        run("en/reuters5/train.csv", *FOR_SETS, test="en/reuters5/test.csv"),
    )
    train, test = (f"en/sengupta/metaphor-scm-{split}-part1.csv" for split in ("train", "test"))
    first = run(train, "svm-rest", test=test, ablation=True)
    show("Sengupta, source domain", first, run(train, *FOR_SETS, test=test), main="accuracy")


def kinds() -> None:
    for split in ("train", "test"):
        with (SCRATCH / f"{split}.csv").open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(["text", "word", "start", "label"])
            for path in sorted((DATA / "en/relocar").glob(f"*_{split}.txt")):
                for line in path.read_text(encoding="utf-8").splitlines():
                    before, word, after = line.partition("<SEP>")[2].split("<ENT>")
                    table.writerow(
                        [before + word + after, word, len(before), path.stem.split("_")[1]]
                    )
    relocar = run(SCRATCH / "train.csv", *FOR_SETS, test=SCRATCH / "test.csv")
    show("ReLocaR, metonymy", relocar, main="accuracy")
    pets = run("en/pets/Euphemism_Corpus.csv", "svm-rest", "svm-sphere", "mlp", "tree")
    show("PETs, euphemism, 5 folds", pets)


def judged() -> None:
    """One judged word in each of 2,000 sentences, half of them metaphors."""
    with (DATA / VUA.format("train")).open(encoding="latin-1") as file:
        sentences = random.Random(0).sample(
            [r for r in csv.DictReader(file) if "M_" in r["labeled_sentence"]], 2500
        )
    with (SCRATCH / "judged.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["text", "word", "label"])
        for number, row in enumerate(sentences):
            word = max(
                filter(str.isascii, row["labeled_sentence"].split()),
                key=lambda w: (w.startswith("M_") == number % 2, len(w)),
            )
            table.writerow([row["sentence"], word.removeprefix("M_"), int(word.startswith("M_"))])
    times = run(SCRATCH / "judged.csv", *MODELS[1:]).set_index("model")["seconds"]
    print(f"\nTraining on 2,000 judged sentences: at most {times.max():.1f} s ({times.idxmax()})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        SCRATCH = Path(folder)
        for part in (vua, psucmc, mohx, pairs, sets, kinds, judged):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
