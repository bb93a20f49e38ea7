"""Every model by its name, as a scikit-learn estimator that takes uses."""

from dataclasses import dataclass, replace
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from classifiers.estimators import svm
from classifiers.estimators.crf import CRF
from classifiers.estimators.lookup import Lookup
from classifiers.estimators.recogniser import LogisticAdaBoost, Recogniser
from classifiers.estimators.rules import Cascade, RuleBase
from classifiers.examples import Dataset, Task
from classifiers.features.geometry import SUBSPACES
from classifiers.features.selection import AtMost, LowInflation
from classifiers.features.sets import GROUPS, FeatureSets
from classifiers.knowledge.resources import Resources
from ontology.errors import MetaphorKGError

BASELINE = "lookup"
RECOGNISERS = ("rules", "maxent", "naive-bayes", "crf", "adaboost", "cascade")
FOR_SETS = ("svm-kmeans", "svm-pairwise", "svm-rest", "svm-sphere", "svm-dag", "mlp", "tree")
MODELS = (BASELINE, *RECOGNISERS, "geometry", *FOR_SETS)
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
        has_words = any(use.at is not None for use in data.uses)
        if self.model not in (possible := _possible(data.task, has_words)):
            needs = (
                "a `word` column" if self.model in _possible(data.task, True) else "other labels"
            )
            raise MetaphorKGError(
                f"{self.model} needs {needs}: this data sets a task of {data.task}.",
                f"For it, try: {', '.join(possible[1:] or ['adding a `word` column'])}.",
            )
        usable: tuple[str, ...] = (
            GROUPS if has_words else ("words", "vectors", "abstractness", "graph")
        )
        usual = usable[:-1] if has_words else usable[:2]
        if self.model == "geometry":
            usable, usual = GROUPS[2:], GROUPS[3:]
        elif self.model == "naive-bayes":  # hundreds of features that go together mislead it
            usual = tuple(
                group for group in usual if group in ("words", "combinations", "abstractness")
            )
        elif self.model in (BASELINE, "rules"):
            return replace(
                self,
                features=("graph",)
                * (self.model == "rules" and "graph" in (self.features or usual))
                + ("words",),
            )
        if not (chosen := tuple(group for group in usable if group in (self.features or usual))):
            raise MetaphorKGError(f"Here {self.model} takes the features: {', '.join(usable)}.")
        return replace(self, features=chosen)


def _possible(task: Task, has_words: bool) -> tuple[str, ...]:
    geometry = ("geometry",) * has_words
    if task == Task.RATINGS:
        return BASELINE, *geometry
    if task == Task.RECOGNITION and has_words:
        return MODELS
    return BASELINE, "maxent", "naive-bayes", *geometry, *FOR_SETS


def make(recipe: Recipe, data: Dataset, resources: Resources) -> Any:
    """An estimator for data of this kind, not yet fitted."""
    recipe = recipe.suited_to(data)
    sets = FeatureSets(
        resources, recipe.features, 2 if recipe.window is None else recipe.window, recipe.subspace
    )
    has_words = any(use.at is not None for use in data.uses)
    if recipe.model == BASELINE:
        return Lookup(data.task)
    if recipe.model == "geometry":
        return _geometry(recipe, sets, data.task)
    if data.task == Task.RECOGNITION and has_words:
        if recipe.model in RECOGNISERS:
            return Recogniser(_recogniser(recipe, sets))
        return make_pipeline(sets.for_linear_models(), Normalizer(), _for_sets(recipe))
    if recipe.model == "naive-bayes":
        return make_pipeline(
            sets.for_counting() if has_words else sets.for_texts(), _for_sets(recipe)
        )
    return make_pipeline(sets.for_entries() if has_words else sets.for_texts(), _for_sets(recipe))


def _recogniser(recipe: Recipe, sets: FeatureSets) -> Any:
    rules = RuleBase(sets.resources if "graph" in recipe.features else None)
    maxent = make_pipeline(
        sets.for_linear_models(), LogisticRegression(C=0.4, max_iter=500, tol=3e-4)
    )
    stump = DecisionTreeClassifier(max_depth=4, max_features="sqrt", min_samples_leaf=5)
    boosted = LogisticAdaBoost(stump, n_estimators=100, learning_rate=0.3, random_state=recipe.seed)
    trees = HistGradientBoostingClassifier(
        max_iter=220,
        learning_rate=0.07,
        max_features=0.25,
        max_bins=63,
        l2_regularization=5,
        early_stopping=False,
        random_state=recipe.seed,
    )
    both = [("maxent", maxent), ("trees", make_pipeline(sets.for_trees(), trees))]
    return {
        "rules": rules,
        "maxent": maxent,
        "naive-bayes": make_pipeline(sets.for_counting(), MultinomialNB(alpha=0.3)),
        "crf": CRF(sets.for_linear_models()),
        "adaboost": make_pipeline(sets.for_trees(), boosted),
        "cascade": Cascade(rules, VotingClassifier(both, voting="soft")),
    }[recipe.model]


def _geometry(recipe: Recipe, sets: FeatureSets, task: Task) -> Any:
    steps = [sets.numbers(), StandardScaler(), *[LowInflation()] * recipe.vif]
    if task == Task.RATINGS:
        return make_pipeline(*steps, LinearRegression(tol=1e-3))
    classifier = LogisticRegression(C=0.1, max_iter=500)
    if task == Task.LABELS:
        return make_pipeline(*steps, svm.Baseline(OneVsRestClassifier(classifier)))
    return Recogniser(make_pipeline(*steps, classifier))


def _for_sets(recipe: Recipe) -> Any:
    network = MLPClassifier(
        [128],
        learning_rate_init=0.005,
        alpha=1e-3,
        tol=2e-3,
        n_iter_no_change=3,
        max_iter=150,
        random_state=recipe.seed,
    )
    tree = DecisionTreeClassifier(max_leaf_nodes=300, max_features=150, random_state=recipe.seed)
    return {
        "svm-kmeans": svm.KMeansHybridSVM(),
        "svm-pairwise": svm.PairwiseSVM(),
        "svm-rest": svm.RestSVM(),
        "svm-sphere": svm.SphereSVM(),
        "svm-dag": svm.FuzzyDagSVM(),
        "mlp": make_pipeline(AtMost(3000), svm.Baseline(network)),
        "tree": make_pipeline(AtMost(3000), svm.Baseline(tree)),
        "maxent": svm.Baseline(OneVsRestClassifier(LogisticRegression(C=20, max_iter=500))),
        "naive-bayes": svm.Baseline(OneVsRestClassifier(MultinomialNB(alpha=0.3))),
    }[recipe.model]
