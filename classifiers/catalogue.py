"""Every model by its name, as a scikit-learn estimator that takes uses."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer, MinMaxScaler, Normalizer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from classifiers.estimators import svm
from classifiers.estimators.crf import CRF
from classifiers.estimators.finetuned import FineTuned
from classifiers.estimators.lookup import Lookup
from classifiers.estimators.recogniser import LogisticAdaBoost, Recogniser
from classifiers.estimators.rules import Cascade, RuleBase
from classifiers.estimators.zeroshot import ZeroShot
from classifiers.examples import Dataset, Task
from classifiers.features.selection import AtMost, LowInflation
from classifiers.features.sets import FeatureSets
from classifiers.knowledge.resources import Resources
from classifiers.recipes import BASELINE, RECOGNISERS, Recipe


def make(recipe: Recipe, data: Dataset, resources: Resources) -> Any:
    """An estimator for data of this kind, not yet fitted."""
    recipe = recipe.suited_to(data)
    sets = FeatureSets(
        resources, recipe.features, 2 if recipe.window is None else recipe.window, recipe.subspace
    )
    if recipe.model == BASELINE:
        return Lookup(data.task)
    if recipe.model == "bert":
        return FineTuned(resources, "graph" in recipe.features, recipe.adapted, recipe.seed)
    if recipe.model == "llm":
        return ZeroShot(resources, "graph" in recipe.features)
    if recipe.model == "geometry":
        return _geometry(recipe, sets, data.task)
    if data.task == Task.RECOGNITION and data.has_words:
        if recipe.model in RECOGNISERS:
            return Recogniser(_recogniser(recipe, sets))
        return make_pipeline(sets.for_linear_models(), Normalizer(), _for_sets(recipe))
    if recipe.model == "naive-bayes":
        counted = sets.for_counting() if data.has_words else sets.for_texts()
        return make_pipeline(counted, Binarizer(), _for_sets(recipe))
    return make_pipeline(
        sets.for_entries() if data.has_words else sets.for_texts(), _for_sets(recipe)
    )


def _recogniser(recipe: Recipe, sets: FeatureSets) -> Any:
    rules = RuleBase(sets.resources if "graph" in recipe.features else None)
    maxent = make_pipeline(
        sets.for_linear_models(), LogisticRegression(C=0.4, max_iter=500, tol=3e-4)
    )
    small = DecisionTreeClassifier(max_depth=4, max_features="sqrt", min_samples_leaf=5)
    boosted = LogisticAdaBoost(small, n_estimators=100, learning_rate=0.3, random_state=recipe.seed)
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
    # Ratios have long tails, so a new pair's values are held within the training set's range.
    steps = [
        sets.numbers(),
        MinMaxScaler(clip=True),
        StandardScaler(),
        *[LowInflation()] * recipe.vif,
    ]
    if task == Task.RATINGS:
        return make_pipeline(*steps, RidgeCV(np.logspace(-2, 4, 13)))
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
