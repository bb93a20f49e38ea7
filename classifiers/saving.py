"""A trained model as one zip file, without pickle.

Beside the fitted estimator it keeps the recipe and the examples. Where our code or scikit-learn
has changed since, the estimator is fitted again from those, so a model outlives every upgrade.
"""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
import skops.io

from classifiers.catalogue import make
from classifiers.detection.bert import read_adapter, write_adapter
from classifiers.examples import Dataset, Sentence, Task, Use, Uses
from classifiers.knowledge.resources import Resources
from classifiers.recipes import Recipe
from classifiers.training import fit
from ontology.errors import MetaphorKGError

# Beside scikit-learn's estimators, which skops trusts, a file may name only these types.
_TRUSTED = (
    "classifiers.estimators.", "classifiers.features.", "classifiers.examples.Task",
    "classifiers.knowledge.resources.Resources", "numpy.dtype", "scipy.sparse._csr.csr_array",
    "sklearn._loss.", "sklearn.ensemble._hist_gradient_boosting.", "sklearn.tree._tree.Tree",
    "sklearn.model_selection._split.KFold", "sklearn.neural_network._stochastic_optimizers.",
    "sklearn.utils._bunch.Bunch",
)  # fmt: skip


@dataclass(frozen=True)
class Model:
    estimator: Any
    recipe: Recipe
    data: Dataset
    unlabelled: Uses
    card: dict[str, Any]
    """What its maker wants kept: when, from what, and with which thesaurus, norms and corpus."""

    def save(self, path: Path, resources: Resources) -> None:
        uses = [*self.data.uses, *self.unlabelled]
        numbers = {s: n for n, s in enumerate(dict.fromkeys(use.sentence for use in uses))}
        examples = {
            "sentences": [vars(sentence) for sentence in numbers],
            "uses": [(numbers[use.sentence], use.at, use.partner) for use in uses],
            "y": self.data.y.tolist(),
        }
        about: dict[str, Any] = {"code": _code_stamp(), "card": self.card}
        about |= {"task": self.data.task, "classes": self.data.classes, "source": self.data.source}
        about |= {"recipe": asdict(self.recipe)}
        path.parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(
            draft := path.with_suffix(".new"), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as file:
            file.writestr("model.json", json.dumps(about, ensure_ascii=False, indent=1))
            file.writestr("examples.json", json.dumps(examples, ensure_ascii=False))
            if self.recipe.model == "bert":
                for language, adapter in self.estimator.adapters_.items():
                    with file.open(f"{language}.npz", "w") as inner:
                        write_adapter(inner, adapter, {})
            else:
                file.writestr("estimator.skops", skops.io.dumps([resources, self.estimator]))
        draft.replace(path)

    @classmethod
    def load(cls, path: Path, resources: Resources) -> "Model":
        about = read_about(path)
        with zipfile.ZipFile(path) as file:
            stored = {name: file.read(name) for name in file.namelist()}
        examples = json.loads(stored["examples.json"])
        sentences = [
            Sentence(
                tuple(s["words"]), tuple(s["keys"]), tuple(s["tags"]), s["document"], s["text"]
            )
            for s in examples["sentences"]
        ]
        uses, y = (
            [Use(sentences[n], *places) for n, *places in examples["uses"]],
            np.array(examples["y"]),
        )
        data = Dataset(
            Task(about["task"]), uses[: len(y)], y, tuple(about["classes"]), about["source"]
        )
        recipe = Recipe(**about["recipe"] | {"features": tuple(about["recipe"]["features"])})
        if recipe.model == "bert":  # plain arrays, which take long to make and never go stale
            estimator = make(recipe, data, resources)
            adapters = (name for name in stored if name.endswith(".npz"))
            estimator.adapters_ = {n[:-4]: read_adapter(io.BytesIO(stored[n]))[0] for n in adapters}
        elif about["code"] == _code_stamp():
            estimator = _restored(stored["estimator.skops"], resources, path)
        else:
            estimator, recipe = fit(recipe, data, resources, uses[len(y) :])
        return cls(estimator, recipe, data, uses[len(y) :], about["card"])


def read_about(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as file:
            return dict(json.loads(file.read("model.json")))
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise MetaphorKGError("This model is damaged.", "Train it again.", path) from error


def _restored(stored: bytes, resources: Resources, path: Path) -> Any:
    named = skops.io.get_untrusted_types(data=stored)
    if foreign := [name for name in named if not name.startswith(_TRUSTED)]:
        raise MetaphorKGError(f"This is no model of MetaphorKG's: it holds {foreign[0]}.", "", path)
    empty, estimator = skops.io.loads(stored, trusted=named)
    vars(empty).update(vars(resources))
    return estimator


@cache
def _code_stamp() -> str:
    stamp, package = hashlib.sha256(sklearn.__version__.encode()), Path(__file__).parent
    for path in sorted([*package.rglob("*.py"), *package.glob("models/*")]):
        stamp.update(path.read_bytes())
    return stamp.hexdigest()[:16]
