"""`evaluate`: named methods, saved models and predictions from elsewhere, on the same folds."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from classifiers.evaluation.comparison import Comparison, Entry, shares_text
from classifiers.evaluation.folds import GROUPINGS
from classifiers.examples import Dataset, Task
from classifiers.recipes import BASELINE, MODELS
from classifiers.vectors import Array
from kgbuilder.learning import models
from kgbuilder.learning.files import read_labelled, table_records
from kgbuilder.learning.labels import labelled, with_sets
from kgbuilder.learning.workbench import Options, Workbench
from kgbuilder.settings import AnyPath, paths, require_count
from kgbuilder.spreadsheets import as_csv
from ontology.errors import MetaphorKGError


@dataclass(frozen=True)
class Plan:
    test: AnyPath | None = None
    folds: int = 5
    group_by: str | None = None
    ablation: bool = True
    predictions: list[AnyPath] = field(default_factory=list)
    details: AnyPath | bool | None = None
    """A file to write them to, or True to get them as `attrs["details"]`."""


def evaluate(
    project: Path,
    file: AnyPath | None,
    names: Sequence[str],
    options: dict[str, Any],
    progress: Callable[[str], None],
) -> pd.DataFrame:
    plan = Plan(**{f.name: options.pop(f.name) for f in fields(Plan) if f.name in options})
    bench = Workbench(project, Options(**options), progress)
    names = names or ([] if plan.predictions else ["maxent"])
    comparison, method = _compare(bench, file, names, plan, progress)
    frame = pd.DataFrame(comparison.rows())
    first = frame.iloc[0]
    frame.attrs["method"] = (
        f"Task: {comparison.data.describe()}. {method} "
        f"Examples scored: {first['n']:,}, of which {first['n_unseen']:,} are of words "
        f"unseen in training. Intervals are 95%. Seed: {first['seed']}. Data: {first['data']}."
    )
    given = {name: value for name, value in asdict(bench.options).items() if value}
    shared = json.loads(json.dumps(given | {"folds": len(comparison.folds)}, default=str))
    frame["settings"] = [shared | own for own in frame["settings"]]
    if plan.details is True:
        columns, rows = _details(comparison)
        frame.attrs["details"] = tuple(dict(zip(columns, row, strict=True)) for row in rows)
        uses = dict(zip(_ids(comparison), comparison.data.uses, strict=True))
        for row in frame.attrs["details"]:
            row["start"] = uses[row["id"]].start
    return frame


def _compare(
    bench: Workbench,
    file: AnyPath | None,
    names: Sequence[str],
    plan: Plan,
    progress: Callable[[str], None],
) -> tuple[Comparison, str]:
    """The comparison, and how it was made, in words."""
    saved = set(models.saved_names(bench.project)) - set(MODELS)
    recipes = {name: bench.options.recipe(name, file) for name in names if name not in saved}
    models.require_self_trainable(bench.options, list(names))
    if plan.details and plan.details is not True and Path(plan.details).exists():
        raise MetaphorKGError("This file exists.", "Choose a new name for --details.", plan.details)
    progress("Reading the examples")
    comparison, method = _comparison(bench, bench.dataset(file), plan)
    for recipe in recipes.values():
        recipe.suited_to(comparison.data)
    unlabelled = bench.unlabelled(comparison.data.take(comparison.folds[0].train))
    for name in dict.fromkeys([*names, BASELINE]):
        if name in saved:
            comparison.entries[name] = _as_saved(bench.project, name, comparison.scored)
        else:
            recipe = recipes.get(name) or bench.options.recipe(name, file)
            comparison.add(name, recipe, bench.resources, unlabelled, progress)
    for path in paths(plan.predictions or ()):
        comparison.entries[path.name] = Entry(_read_predictions(path, comparison), {})
    if plan.ablation and recipes:
        comparison.ablate(*next(iter(recipes.items())), bench.resources, unlabelled, progress)
    if plan.details and plan.details is not True:
        Path(plan.details).write_bytes(as_csv(*_details(comparison)))
    if not bench.corpus and any(
        "geometry" in e.settings.get("features", ()) for e in comparison.entries.values()
    ):
        method += " Geometry rests on the examples' own sentences: give it more with --corpus."
    return comparison, method


def _comparison(bench: Workbench, data: Dataset, plan: Plan) -> tuple[Comparison, str]:
    require_count("folds", plan.folds, 2)
    # Bare pairs have no documents, and one word's pairs belong in one fold.
    bare = all(len(use.sentence.keys) == 2 and use.partner is not None for use in data.uses)
    by, seed = plan.group_by or ("word" if bare else "document"), bench.options.seed
    if by not in GROUPINGS:
        raise MetaphorKGError(f"--group-by must be {' or '.join(GROUPINGS)}, not {by!r}.")
    if not plan.test:
        method = f"{plan.folds}-fold cross-validation, grouped by {by}, on {data.source}."
        return Comparison.by_folds(data, plan.folds, by, seed), method
    test = read_labelled(Path(plan.test).expanduser(), bench.options.label)
    comparison = Comparison.on_test(data, test, by, seed)
    shared = len(data) - len(comparison.folds[0].train)
    left_out = f" Left out {shared:,} training examples whose sentences are in both." * bool(shared)
    return comparison, f"Trained on {data.source} and tested on {test.source}.{left_out}"


def _as_saved(project: Path, name: str, scored: Dataset) -> Entry:
    model = models.load(project, name)
    if model.data.task != scored.task:
        raise MetaphorKGError(f"{name} was trained for {model.data.task}, and not {scored.task}.")
    # Any two sets share a few sentences, such as "Yes."
    if (seen := shares_text(scored.uses, model.data.uses)).mean() > 0.02:
        remedy = f"Give others with --test, or evaluate the method: --model {model.recipe.model}."
        raise MetaphorKGError(f"{name} was trained on {seen.sum():,} of these examples.", remedy)
    predicted = Dataset(
        scored.task, scored.uses, model.estimator.predict(scored.uses), model.data.classes
    )
    return Entry(predicted.over(scored.classes), asdict(model.recipe))


def _ids(comparison: Comparison) -> list[str]:
    """They hold the data's hash, so that predictions for other data are never taken for these."""
    prefix = f"x{comparison.data.digest()[:6]}"
    return [f"{prefix}-{row + 1}" for row in range(len(comparison.data))]


def _details(comparison: Comparison) -> tuple[list[str], list[list[Any]]]:
    data, rows = comparison.data, np.concatenate([fold.test for fold in comparison.folds])
    folds = {row: number for number, fold in enumerate(comparison.folds, 1) for row in fold.test}
    used = sorted({*rows, *comparison.folds[0].train})
    said = [
        dict(zip(rows, models.shown(data.task, data.classes, entry.predicted), strict=True))
        for entry in comparison.entries.values()
    ]
    ids, gold = _ids(comparison), models.shown(data.task, data.classes, data.y)
    table = (
        [
            ids[row],
            folds.get(row, "train"),
            use.sentence.text,
            use.word,
            use.at,
            gold[row],
            *(own.get(row) for own in said),
        ]
        for row in used
        if (use := data.uses[row])
    )
    return ["id", "fold", "text", "word", "place", "label", *comparison.entries], list(table)


def _read_predictions(path: Path, comparison: Comparison) -> Array:
    records = table_records(
        path, {"id", "prediction"}, "It needs the columns `id` and `prediction`."
    )
    given = {row.get("id"): row.get("prediction", "") for row in records.values()}
    ids, scored = _ids(comparison), comparison.scored
    cells = [given.get(ids[row], "") for fold in comparison.folds for row in fold.test]
    if scored.task == Task.LABELS:
        read = with_sets(scored.uses, [cell.split(";") for cell in cells], "")
    else:
        read = labelled(scored.uses, cells, "", column="rating" * (scored.task == Task.RATINGS))
    if len(read) != len(scored) or read.task != scored.task or not np.isfinite(read.y).all():
        cause = f"It lacks a usable prediction for some of the {len(scored):,} examples."
        remedy = "It needs `id` as --details writes it, and `prediction` written like `label`."
        raise MetaphorKGError(cause, remedy, path)
    return read.over(scored.classes)
