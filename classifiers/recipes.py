"""The names of the models, and the choices that go into one."""

from dataclasses import dataclass, replace

from classifiers.examples import Dataset, Task
from classifiers.features.geometry import SUBSPACES
from classifiers.features.sets import GROUPS
from ontology.errors import MetaphorKGError

BASELINE = "lookup"
RECOGNISERS = ("rules", "maxent", "naive-bayes", "crf", "adaboost", "cascade")
FOR_SETS = ("svm-kmeans", "svm-pairwise", "svm-rest", "svm-sphere", "svm-dag", "mlp", "tree")
PRETRAINED = ("bert", "llm")
MODELS = (BASELINE, *RECOGNISERS, "geometry", *FOR_SETS, *PRETRAINED)
MAX_WINDOW = 10


@dataclass(frozen=True)
class Recipe:
    """All that is needed, with the data, to make a model again."""

    model: str
    features: tuple[str, ...] = ()
    """The feature groups; none for the model's usual ones."""
    window: int | None = 2
    """None to search for the best."""
    subspace: str = "indy"
    vif: bool = False
    seed: int = 0
    adapted: bool = False
    """For `bert`: start from the shipped adapter, and not from the bare encoder."""

    def __post_init__(self) -> None:
        for kind, given, known in (
            ("model", [self.model], MODELS),
            ("feature group", self.features, GROUPS),
            ("subspace", [self.subspace], SUBSPACES),
        ):
            if unknown := [name for name in given if name not in known]:
                raise MetaphorKGError(
                    f"There is no {kind} {unknown[0]!r}.", f"Try: {', '.join(known)}."
                )
        if self.window not in (None, *range(MAX_WINDOW + 1)) or self.seed not in range(2**32):
            raise MetaphorKGError(
                f"--window must be auto or 0 to {MAX_WINDOW}, and --seed 0 or more."
            )

    def suited_to(self, data: Dataset) -> "Recipe":
        """With the groups that this model uses on such data. Raises if it cannot learn from it."""
        if self.model not in (possible := _possible(data.task, data.has_words)):
            needs = (
                "a `word` column" if self.model in _possible(data.task, True) else "other labels"
            )
            raise MetaphorKGError(
                f"{self.model} needs {needs}: this data sets a task of {data.task}.",
                f"For it, try: {', '.join(possible[1:] or ['adding a `word` column'])}.",
            )
        usable, usual = _groups(self.model, data.has_words)
        wanted = {
            *(self.features or usual),
            *["words"] * (self.model in (BASELINE, "rules", *PRETRAINED)),
        }
        if not (chosen := tuple(group for group in usable if group in wanted)):
            raise MetaphorKGError(f"Here {self.model} takes the features: {', '.join(usable)}.")
        return replace(self, features=chosen)


def _groups(model: str, has_words: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The feature groups that a model can use, and those that it uses unless told otherwise."""
    if model == BASELINE:
        return ("words",), ("words",)
    if model in ("rules", *PRETRAINED):
        return ("words", "graph"), ("words", "graph")
    if model == "geometry":
        pair = ("abstractness", "sememes", "graph", "geometry")
        return ("vectors", *pair), pair
    if not has_words:
        usual = ("words",) if model == "naive-bayes" else ("words", "vectors")
        return ("words", "vectors", "abstractness", "graph"), usual
    if model == "naive-bayes":  # hundreds of features that go together mislead it
        return GROUPS, ("words", "combinations", "abstractness")
    return GROUPS, tuple(group for group in GROUPS if group != "geometry")


def _possible(task: Task, has_words: bool) -> tuple[str, ...]:
    geometry = ("geometry",) * has_words
    if task == Task.RATINGS:
        return BASELINE, *geometry
    if task == Task.RECOGNITION and has_words:
        return MODELS
    return BASELINE, "maxent", "naive-bayes", *geometry, *FOR_SETS
