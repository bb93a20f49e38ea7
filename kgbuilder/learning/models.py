"""A project's trained models: `train`, and using one by its name."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from classifiers.examples import Task, Uses
from classifiers.recipes import RECOGNISERS
from classifiers.saving import Model, read_about
from classifiers.training import fit, require_learnable
from kgbuilder.learning.files import read_unlabelled
from kgbuilder.learning.resources import existing
from kgbuilder.learning.workbench import Options, Workbench
from kgbuilder.settings import AnyPath, portable
from ontology.errors import MetaphorKGError
from ontology.store.database import now

DEGREES = {"literal": 0.0, "conventional": 0.5, "novel": 1.0}
_FILES = ("corpus", "thesaurus", "norms")


@dataclass(frozen=True)
class Trained:
    name: str
    task: str
    examples: int
    unlabelled: int
    source: str
    data: str
    """A hash of the examples."""
    settings: dict[str, Any]
    grades: bool
    """Whether it gives the project's collocations their `mkg:metaphoricity`."""

    def __str__(self) -> str:
        spare = f", and {self.unlabelled:,} unlabelled ones" * bool(self.unlabelled)
        return (
            f"Trained {self.name} for {self.task} on {self.examples:,} examples{spare}.\n"
            f"It rests on {self.source}.\n"
            f"Features: {', '.join(self.settings['features'])}. Window: {self.settings['window']}. "
            f"Seed: {self.settings['seed']}. Data: {self.data}."
        )


def path_of(project: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise MetaphorKGError(f"{name!r} is no model's name.", "Use letters, digits, - and _.")
    return project / "models" / f"{name}.zip"


def saved_names(project: Path) -> list[str]:
    return sorted(path.stem for path in (project / "models").glob("*.zip"))


def train(
    bench: Workbench, file: AnyPath | None, model: str, name: str, progress: Callable[[str], None]
) -> Trained:
    options, path = bench.options, path_of(bench.project, name)
    if model == "llm" or name in ("fast", "llm"):
        cause = "llm is not trained." if model == "llm" else f"{name} is the name of a detector."
        raise MetaphorKGError(
            cause, "Use `detect` or `evaluate` with it, or choose another --name."
        )
    recipe = options.recipe(model, file)
    require_self_trainable(options, [model])
    require_learnable(data := bench.dataset(file))
    progress(f"Training {model} on {len(data):,} examples")
    unlabelled = bench.unlabelled(data)
    estimator, recipe = fit(recipe, data, bench.resources, unlabelled)
    given = {key: existing(getattr(options, key)) for key in _FILES}
    card: dict[str, Any] = {
        key: [portable(p, bench.project) for p in paths] for key, paths in given.items()
    }
    card |= {"time": now(), "label": options.label, "data": data.digest()}
    saved = Model(estimator, recipe, data, unlabelled, card)
    saved.save(path, bench.resources)
    return Trained(
        name,
        data.describe(),
        len(data),
        len(unlabelled),
        data.source,
        data.digest(),
        asdict(recipe),
        _grades(saved),
    )


def _grades(model: Model) -> bool:
    if model.recipe.model != "geometry":
        return False
    if model.data.task == Task.LABELS:
        return {name.lower() for name in model.data.classes} <= DEGREES.keys()
    return str(model.card["label"]).lower() not in ("familiarity", "meaningfulness")


def require_self_trainable(options: Options, models: list[str]) -> None:
    if options.self_train and not set(models) & set(RECOGNISERS):
        raise MetaphorKGError(f"Self-training is for: {', '.join(RECOGNISERS)}.")


def workbench_for(project: Path, name: str) -> Workbench:
    """With the files that the model was trained with, and the project's graph as it is now."""
    if not (path := path_of(project, name)).is_file():
        known = ", ".join(saved_names(project)) or "none yet; see `metaphorkg train`"
        raise MetaphorKGError(f"There is no trained model {name!r}.", f"This project has: {known}.")
    card = read_about(path)["card"]
    corpus, thesaurus, norms = ([project / key for key in card[kind]] for kind in _FILES)
    return Workbench(
        project, Options(corpus=[*corpus], thesaurus=[*thesaurus], norms=next(iter(norms), None))
    )


def load(project: Path, name: str) -> Model:
    return Model.load(path_of(project, name), workbench_for(project, name).resources)


def scores(model: Model, uses: Uses) -> list[float | None]:
    """A rating, or how likely a use is to be metaphorical, where the model can say."""
    if model.data.task == Task.RATINGS:
        return list(model.estimator.predict(uses).tolist())
    if model.data.task == Task.LABELS and _grades(model):
        degrees = [DEGREES[name.lower()] for name in model.data.classes]
        return list((model.estimator.predict_proba(uses) @ degrees).tolist())
    if model.data.task == Task.RECOGNITION and hasattr(model.estimator, "predict_proba"):
        return list(model.estimator.predict_proba(uses)[:, 1].tolist())
    return [None] * len(uses)


def shown(task: Task, classes: tuple[str, ...], y: Any) -> list[Any]:
    if task == Task.LABELS:
        return ["; ".join(classes[number] for number in np.flatnonzero(row)) for row in y]
    return list(y.tolist()) if task == Task.RATINGS else [("literal", "metaphorical")[v] for v in y]


def predict(project: Path, file: AnyPath, name: str) -> list[tuple[Any, ...]]:
    model, uses = load(project, name), read_unlabelled(Path(file).expanduser())
    if model.data.has_words and (bare := [use for use in uses if use.at is None]):
        cause = f"{name} judges a word, and none is given for {bare[0].sentence.text[:40]!r}."
        raise MetaphorKGError(cause, "Fill in a `word` column.", file)
    labels = shown(model.data.task, model.data.classes, model.estimator.predict(uses))
    return [
        (use.sentence.text, use.word, label, score)
        for use, label, score in zip(uses, labels, scores(model, uses), strict=True)
    ]
