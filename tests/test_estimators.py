"""One contract for every model, and what is particular to each method."""

import numpy as np
import pytest
from learning_data import RESOURCES, labelled, rated, recognition
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score

from classifiers.catalogue import make
from classifiers.estimators import svm
from classifiers.estimators.crf import _runs
from classifiers.estimators.rules import UNDECIDED, Cascade, RuleBase
from classifiers.evaluation.folds import Folds
from classifiers.examples import Dataset, Task, Use
from classifiers.features.selection import LowInflation
from classifiers.recipes import FOR_SETS, MODELS, PRETRAINED, Recipe
from classifiers.saving import Model
from classifiers.training import fit
from kgbuilder.learning.sentences import from_pairs, from_tokens

CONTRACT = [
    *((name, recognition) for name in MODELS if name not in PRETRAINED),
    *((name, labelled) for name in ("lookup", "maxent", "naive-bayes", "geometry", *FOR_SETS)),
    ("geometry", rated),
]


@pytest.mark.filterwarnings("ignore:Feature .* is constant")
@pytest.mark.parametrize(("name", "dataset"), CONTRACT)
def test_the_contract(name, dataset, tmp_path):
    data = dataset()
    model, recipe = fit(Recipe(name), data, RESOURCES)
    predicted = model.predict(data.uses)
    assert predicted.shape == data.y.shape
    if name not in ("lookup", "rules"):  # no word or pair here has one reading twice over
        assert np.corrcoef(predicted.ravel(), data.y.ravel())[0, 1] > 0.3
    again = clone(make(recipe, data, RESOURCES)).fit(data.uses, data.y)
    assert np.allclose(again.predict(data.uses), predicted)
    assert np.isfinite(model.predict(from_pairs([("zzqx", "𠮷𠮷")]))).all()
    Model(model, recipe, data, [], {}).save(tmp_path / "m.zip", RESOURCES)
    assert np.allclose(
        Model.load(tmp_path / "m.zip", RESOURCES).estimator.predict(data.uses), predicted
    )


def test_models_drop_into_scikit_learns_tools():
    data = recognition()
    model = make(Recipe("maxent"), data, RESOURCES)
    assert cross_val_score(model, data.uses, data.y, cv=Folds(3), scoring="f1").mean() > 0.8
    grid = {"model__logisticregression__C": [1e-6, 1]}
    search = GridSearchCV(model, grid, cv=Folds(3), scoring="neg_log_loss").fit(data.uses, data.y)
    assert search.best_params_ == {"model__logisticregression__C": 1}


def uses_of(texts, at):
    return [Use(sentence, at) for sentence in from_tokens([t.split() for t in texts], texts)]


def test_rules_are_induced_or_read_from_the_graph_and_decide_first():
    texts = ["a spark flew"] * 3 + ["a spark plug"] * 3 + ["a table stood"] * 3
    X, y = uses_of(texts, 1), np.array([1] * 3 + [0] * 6)
    new = uses_of(["one spark flew", "one spark plug", "one spark died", "他 做牛做馬 啊"], 1)
    assert RuleBase(RESOURCES).fit(X, y).decide(new).tolist() == [1, 0, UNDECIDED, 1]
    assert RuleBase().fit(X, y).decide(new)[3] == UNDECIDED

    cascade = Cascade(RuleBase(), DummyClassifier(strategy="constant", constant=1)).fit(X, y)
    assert cascade.predict(new).tolist() == [1, 0, 1, 1]


def test_a_crfs_chain_ends_at_an_unjudged_word():
    first, second = (use.sentence for use in uses_of(["a b c d", "e f"], 0))
    X = [Use(first, 0), Use(first, 1), Use(first, 3), Use(second, 0), Use(second, 1)]
    assert list(_runs(X)) == [range(2), range(2, 3), range(3, 5)]


def test_self_training_adds_sure_examples():
    data = recognition()
    few, rest = data.take(np.arange(0, len(data), 2)), data.uses[1::2]
    model, _ = fit(Recipe("naive-bayes"), few, RESOURCES, rest)
    assert len(few) < model.examples_ <= len(data)


def test_the_search_finds_the_window_that_reaches_the_cue():
    texts = [f"{cue} of the word w{n}" for n in range(30) for cue in ("love", "steel")]
    data = Dataset(Task.RECOGNITION, uses_of(texts, 3), np.array([1, 0] * 30))
    assert fit(Recipe("maxent", ("words",), window=None), data, RESOURCES)[1].window == 3


@pytest.mark.parametrize(
    "model",
    [
        svm.RestSVM(),
        svm.PairwiseSVM(),
        svm.KMeansHybridSVM(),
        svm.SphereSVM(gamma=0.02),
        svm.FuzzyDagSVM(),
    ],
)
def test_the_svms_take_any_matrix_and_answer_in_kind(model):
    X, numbers = make_blobs(150, centers=[[0, 9], [9, 0], [-9, -9]], random_state=0)
    names = np.array(["a", "b", "c"])[numbers]
    assert clone(model).fit(sparse.csr_matrix(X), names).score(X, names) > 0.97
    sets = np.eye(4, dtype=int)[numbers]  # the fourth class has no sample
    assert (clone(model).fit(X, sets).predict(X) == sets).all(1).mean() > 0.97


@pytest.mark.parametrize("model", [svm.RestSVM(), svm.PairwiseSVM(), svm.KMeansHybridSVM()])
def test_a_sample_can_have_several_labels(model):
    sets = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]] * 20)
    X = sets + np.random.default_rng(0).normal(0, 0.03, sets.shape)
    assert (model.fit(X, sets).predict(X) == sets).all()


def test_selection_by_variance_inflation_skips_what_adds_nothing():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    X = np.column_stack([a + noise / 3, a, np.ones(300), b, a + b + noise / 9])
    chosen = LowInflation().fit(X, 3 * a + b / 2).get_support()
    assert chosen.tolist() == [False, True, False, True, False]
