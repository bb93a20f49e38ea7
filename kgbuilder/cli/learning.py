"""train, evaluate, predict and new-words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option, Typer

from kgbuilder.cli import options
from kgbuilder.cli.output import (
    HERE,
    Format,
    FormatOption,
    ProjectOption,
    footnote,
    opened,
    print_frame,
    printable,
    working,
)

if TYPE_CHECKING:
    import pandas as pd

commands = Typer()
_MODELS = (
    "rules, maxent, naive-bayes, crf, adaboost, cascade, geometry, svm-kmeans, svm-pairwise, "
    "svm-rest, svm-sphere, svm-dag, mlp, tree, bert or llm."
)
File = Annotated[
    Path | None, Argument(metavar="[FILE]", help="Labelled examples. [the project's judgements]")
]
Label = Annotated[
    str | None, Option(metavar="COLUMN", help="Or in a project: stage, source, target, kind.")
]
Entries = Annotated[bool, Option("--entries", help="Learn from the graph's words, not sentences.")]
WithModels = Annotated[bool, Option("--with-models", help="Add models' judgements to people's.")]
Features = Annotated[
    str,
    Option(
        metavar="A,B,…",
        help="Of words, combinations, vectors, abstractness, sememes, graph, geometry.",
    ),
]
Window = Annotated[str, Option(metavar="N|auto", help="Words on each side.")]
Subspace = Annotated[str, Option(metavar="mean|geom|indy", help="For geometry.")]
Vif = Annotated[bool, Option("--vif", help="For geometry: only features that add something.")]
SelfTrain = Annotated[bool, Option("--self-train", help="Learn from the unlabelled corpus too.")]
Seed = Annotated[int, Option(metavar="N")]
Corpora = Annotated[
    list[Path] | None,
    Option(metavar="PATH", help="For geometry and self-training. [the project's]"),
]
Thesaurus = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Cilin, or HowNet's two files. [our domains]")
]
Norms = Annotated[Path | None, Option(metavar="FILE", help="Concreteness ratings. [predicted]")]


def _passed_on(context: Context) -> dict[str, Any]:
    """The options have the same names in the API."""
    own = ("project", "style")
    return {name: value for name, value in context.params.items() if name not in own}


@commands.command()
def train(
    context: Context,
    file: File = None,
    model: Annotated[str, Option(metavar="NAME", help=_MODELS)] = "maxent",
    name: Annotated[str | None, Option("--name", metavar="NAME", help="To save it as.")] = None,
    label: Label = None,
    entries: Entries = False,
    with_models: WithModels = False,
    features: Features = "",
    window: Window = "2",
    subspace: Subspace = "indy",
    vif: Vif = False,
    self_train: SelfTrain = False,
    corpus: Corpora = None,
    thesaurus: Thesaurus = None,
    norms: Norms = None,
    seed: Seed = 0,
    project: ProjectOption = HERE,
) -> None:
    """Train a model, and save it in the project.

    Example: metaphorkg train --model cascade -p love
    """
    with working(project, frames=True) as own:
        trained = own.train(**_passed_on(context))
    print(printable(trained))


@commands.command()
def evaluate(
    context: Context,
    file: File = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"Repeat it to compare. A saved one, or {_MODELS}"),
    ] = None,
    test: Annotated[Path | None, Option(metavar="FILE", help="Score this, and not folds.")] = None,
    folds: Annotated[int, Option(metavar="N")] = 5,
    group_by: Annotated[str | None, Option(metavar="document|word")] = None,
    ablation: Annotated[bool, Option(help="The first model without each feature group.")] = True,
    details: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write each example's fold and predictions as CSV."),
    ] = None,
    predictions: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Score predictions made elsewhere.")
    ] = None,
    label: Label = None,
    entries: Entries = False,
    with_models: WithModels = False,
    features: Features = "",
    window: Window = "2",
    subspace: Subspace = "indy",
    vif: Vif = False,
    self_train: SelfTrain = False,
    corpus: Corpora = None,
    thesaurus: Thesaurus = None,
    norms: Norms = None,
    endpoint: options.Endpoint = None,
    llm_model: options.LlmModel = None,
    seed: Seed = 0,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Compare models on the same folds. With a file, needs no project.

    Example: metaphorkg evaluate train.csv --test test.csv --model maxent --model crf
    """
    with working(project, frames=True) as own:
        frame = own.evaluate(**_passed_on(context))
    print_frame(_for_reading(frame) if style == Format.TABLE else frame, style)
    footnote(frame.attrs["method"])


def _for_reading(frame: "pd.DataFrame") -> "pd.DataFrame":
    main = "r" if "r" in frame else "f1"
    ends = zip(frame[f"{main}_low"], frame[f"{main}_high"], strict=True)
    shown = frame.assign(interval=[f"{low:.3f}–{high:.3f}" for low, high in ends])
    shown = shown.rename(columns={f"{main}_seen": "seen", f"{main}_unseen": "unseen"})
    scores = ["rmse", "r"] if main == "r" else ["accuracy", "precision", "recall", "f1"]
    return shown[["model", *scores, "interval", "seen", "unseen", "versus", "p"]]


@commands.command()
def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="A table with `text`, `word` or both.")],
    model: Annotated[str, Option(metavar="NAME", help="A model that `train` saved.")] = "maxent",
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Label a table's rows with a trained model.

    Example: metaphorkg predict sentences.csv --model cascade -p love
    """
    print_frame(opened(project).predict(file, model), style)


@commands.command("new-words")
def new_words(
    top: Annotated[int, Option(metavar="N", help="0 is all.")] = 50,
    min_count: Annotated[int, Option(metavar="N")] = 5,
    project: ProjectOption = HERE,
    style: FormatOption = Format.TABLE,
) -> None:
    """Find words and phrases that no dictionary has.

    Example: metaphorkg new-words -p love
    """
    print_frame(opened(project).new_words(top=top, min_count=min_count), style)
