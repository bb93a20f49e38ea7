import math

import networkx as nx
import numpy as np
import pytest
from helpers import write
from learning_data import RESOURCES, recognition
from scipy.sparse import csr_array

from classifiers.examples import Use
from classifiers.features.geometry import NAMES, SUBSPACES, Geometry, measure
from classifiers.features.graph import GraphFeatures
from classifiers.features.lexical import Positional
from classifiers.features.meaning import Abstractness, Sememes
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.space import Space
from classifiers.vectors import concreteness
from kgbuilder.learning.resources import read_norms, read_thesaurus
from kgbuilder.learning.sentences import from_pairs, from_texts, from_tokens
from kgbuilder.learning.workbench import Options, Workbench


def test_a_window_ends_at_its_sentence():
    first, second = from_tokens([["a", "b"], ["b", "c"]], "xy")
    alone = Positional(2).transform([Use(first, 1)])
    assert (Positional(2).transform([Use(first, 1), Use(second, 0)])[0] == alone[0]).all()
    assert alone[0, :5].astype(bool).tolist() == [False, True, True, False, False]


def test_a_span_is_one_token_whatever_the_segmenter_did():
    (use,) = from_texts(["我在火車站等你"], [[(2, 4)]], ["d"])
    assert (use.word, use.key, "".join(use.sentence.words)) == ("火車", "火车", "我在火車站等你")


def test_abstractness_in_both_languages_and_from_the_users_norms(tmp_path):
    assert (
        concreteness(["hammer", "石头"]).min()
        > 0.7
        > 0.45
        > concreteness(["honesty", "自由"]).max()
    )
    norms = read_norms(write(tmp_path / "n.csv", "Word;Abstractness\nhammers;7\n重擔;1\nx;2,5\n"))
    assert norms == {"hammer": 0, "重担": 1, "x": 0.75}
    own = Abstractness(Resources(None, None, norms=norms)).transform(from_pairs([("hammer", "x")]))
    assert own[0, :2].tolist() == [-0.5, 0.25]


def test_sememe_similarity_on_each_hierarchy(tmp_path):
    ours = RESOURCES.thesaurus
    assert ours.similarity("出轨", "月台") == 1 > ours.similarity("出轨", "护照") == 1.6 / 2.6
    cilin = read_thesaurus(
        [write(tmp_path / "c.txt", "Aa01A01= 甲 乙\nAa01A02= 丙\nBa01A01= 丁 丙\n")]
    )
    assert [cilin.similarity("甲", w) for w in "乙丙丁戊"] == [1, 1.6 / 3.6, 1.6 / 11.6, 0]
    tree = write(tmp_path / "t.dat", "0 thing|物 0\n1 food|食 0\n2 tool|具 0\n")
    hownet = read_thesaurus([write(tmp_path / "g.txt", "飯/N/food|食,a|b\n刀/N/tool|具\n"), tree])
    scores = Sememes(Resources(None, None, hownet)).transform(from_pairs([("飯", "刀")]))
    assert scores[0, 2] == pytest.approx(1.6 / 3.6)


def test_the_public_thesauri_are_read(data):
    folder = data / "zh/lexicons"
    for files in (["cilin.txt"], ["hownet-glossary.txt", "hownet-sememes.dat"]):
        thesaurus = read_thesaurus(folder / name for name in files)
        assert thesaurus.similarity("火车", "汽车") > thesaurus.similarity("火车", "爱情") > 0


def test_the_base_spaces_weights():
    space = Space.from_sentences(from_tokens([["a", "b", "c", "d"], ["b", "a"]], "xy"))
    a, b, d, unknown = space.lookup(["a", "b", "d", "zzz"])
    assert space.weights[a, b] == pytest.approx(math.log2(2 * 6 / (2 * (2 + 6e-5)) + 1))
    assert space.weights[a, d] == 0 and space.weights[[unknown]].nnz == 0


def test_the_48_features_of_a_known_figure():
    points = (np.array([point], float) for point in ([3, 0], [0, 4], [3, 4], [1, 1], [6, 8]))
    values = dict(zip(NAMES, measure(*points)[0], strict=True))
    assert len(values) == 48
    expected = {
        "distance": 5,
        "length X": 10,
        "cosine C": 0,
        "mean distance C": 3.5,
        "distance balance C": 3 / 4,
        "distance ratio C": 4 / 3,
        "area C": 6,
        "unit distance": 2**0.5,
        "mean length over C": 0.7,
        "length C/X": 0.5,
        "length N/V": 0.75,
        "cosine NV": 0,
        "cosine CX": 1,
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("subspace", SUBSPACES)
def test_a_subspace_has_the_columns_that_its_method_picks(subspace):
    rows = np.array([[9, 0, 2, 4, 0], [0, 8, 3, 1, 0], *[[0] * 5] * 3], np.float32)

    space = Space({"noun": 0, "verb": 1, "x": 2, "y": 3}, csr_array(rows))
    geometry = Geometry(Resources(None, lambda: space), subspace, 2)
    found = geometry.transform(from_pairs([("verb", "noun"), ("verb", "zzz"), ("zzz", "qqq")]))
    chosen = [2, 3] if subspace == "geom" else [0, 1]
    assert found[0, 1:3] == pytest.approx(np.linalg.norm(rows[:2, chosen], axis=1))
    assert np.isfinite(found).all()


def test_the_graph_tells_a_derailed_train_from_a_derailed_marriage():
    train, husband = GraphFeatures(RESOURCES).transform(
        from_pairs([("出軌", "火車"), ("出軌", "老公")])
    )
    near_source, near_target = 11, 20
    assert train[near_source] > 0.9 > 0.4 > husband[near_source]
    assert husband[near_target] > train[near_target]


def test_page_ranks_equal_networkxs(project):
    graph = Workbench(project.path, Options()).resources.graph
    start = graph.domains.index("<https://w3id.org/metaphorkg/domain/TRAIN>")
    theirs = nx.pagerank(
        graph.network, personalization={graph.domains[start]: 1}, tol=1e-9, max_iter=500
    )
    assert graph.page_ranks[:, start] == pytest.approx([theirs[d] for d in graph.domains], abs=5e-3)


def test_editing_the_graph_changes_the_features_and_judging_does_not(project):
    def features():
        resources = Workbench(project.path, Options()).resources
        return GraphFeatures(resources).transform(
            [
                *from_pairs([("房貸", "火車")]),
                *recognition().uses[:2],
                *from_pairs([("重擔", "經濟")]),
            ]
        )

    before = features()
    judged = "word,collocation,sentence,stage,source\n重擔,火車,火車的重擔,Ending,war\n"
    project.import_file(write(project.path / "j.csv", judged))
    assert (features() == before).all()
    project.import_file(write(project.path / "s.csv", "word,source\n房貸,train\n"))
    assert features()[0, 11] > before[0, 11]
