import json
import math
from collections import Counter

import numpy as np
import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuilder import MetaphorKGError, Project
from kgbuilder.corpus import shards
from kgbuilder.corpus.collocations import Search, count
from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.indexing import update_indexes
from kgbuilder.corpus.ingest import Ingest
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.corpus.measures import association
from kgbuilder.settings import CorpusPath, Counting
from kgbuilder.text.overlay import Protected

WORDS = ["spark", "flame", "fade", "wall", "the"]
DOCUMENTS = st.lists(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), min_size=1, max_size=3),
    min_size=1,
    max_size=6,
    unique_by=repr,
)


def test_the_check_values():
    o, f1, f2, r1 = (np.array([value]) for value in (30, 200, 1000, 2000))
    scores = {name: value[0] for name, value in association(o, f1, f2, 10**6, r1).items()}
    assert round(scores["pmi"], 3) == 3.907
    assert round(scores["t_score"], 3) == 5.112
    assert round(scores["log_likelihood"], 2) == 107.67
    assert round(scores["delta_p"], 4) == 0.0140
    assert round(scores["log_dice"], 3) == 9.678


def test_log_likelihood_is_negative_below_expectation():
    o, f1, f2, r1 = (np.array([value]) for value in (1, 200, 10_000, 2000))
    assert association(o, f1, f2, 10**6, r1)["log_likelihood"][0] < 0


def indexed(folder, documents):
    texts = (" ".join(" ".join(sentence) + "." for sentence in d) for d in documents)
    lines = (json.dumps({"text": text, "half": n % 2}) for n, text in enumerate(texts))
    write(folder / "a.jsonl", "\n".join(lines))
    manifest = Manifest()
    Ingest(folder, manifest, str).read([CorpusPath("a.jsonl")], 1)
    update_indexes(folder / "corpus", manifest, Protected((), ()), 1, str)
    return Corpus(folder / "corpus", manifest).languages["en"]


def neighbours(sentence, node, span, method):
    hits = [at for at, word in enumerate(sentence) if word == node]
    if method == "window":
        near = {at for at in range(len(sentence)) if any(abs(at - hit) <= span for hit in hits)}
    else:
        kept = [at for at, word in enumerate(sentence) if word != "the"]
        places = [kept.index(hit) + step for hit in hits for step in (-1, 1)]
        near = {kept[place] for place in places if 0 <= place < len(kept)}
    return [sentence[at] for at in near - set(hits)]


@settings(max_examples=80)
@given(DOCUMENTS, st.integers(1, 6), st.sampled_from(["window", "nearest"]), st.booleans())
def test_counts_equal_a_brute_force_count(tmp_path_factory, documents, span, method, filtered):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SIZE", 60)
        subcorpus = indexed(tmp_path_factory.mktemp("c"), documents)
    counting = Counting(top=0, span=span, method=method, min_count=1, idf=0)
    nodes = WORDS[:3]
    counts = count(Search(subcorpus, nodes, counting, {"half": ["0"]} if filtered else {}))
    documents = documents[:: 1 + filtered]
    frequency = Counter(word for d in documents for sentence in d for word in sentence)
    total = frequency.total() - frequency["the"] * (method == "nearest")
    for number, node in enumerate(nodes):
        seen = [Counter(w for s in d for w in neighbours(s, node, span, method)) for d in documents]
        together = sum(seen, Counter())
        found = {r["collocate"]: r for r in counts.pairs.to_pylist() if r["node"] == number}
        assert counts.hits[number] == frequency[node]
        assert found.keys() == together.keys() - {"the"}
        for word, row in found.items():
            assert row["count"] == together[word]
            assert row["documents"] == sum(word in each for each in seen)
            expected = together.total() * frequency[word] / total
            assert row["pmi"] == pytest.approx(math.log2(together[word] / expected))
            assert math.isfinite(row["log_likelihood"]) and math.isfinite(row["delta_p"])


def test_repeated_words_and_wide_windows_give_finite_scores(tmp_path):
    project = Project(tmp_path / "p")
    project.build(
        write(tmp_path / "a.txt", "笑 " * 200 + "冷戰"), write(tmp_path / "s.txt", "冷戰")
    )
    for word in ("笑", "冷戰"):
        frame = project.collocates(word, span=100, min_count=1)
        assert len(frame) == 1 and np.isfinite(frame.drop(columns="collocate").to_numpy()).all()


def test_a_concordance_finds_every_spelling_and_inflection(project):
    assert project.kwic("重担").equals(project.kwic("重擔"))
    assert list(project.kwic("drift apart")["match"]) == ["drifted apart", "drifting apart"]
    first = project.kwic("重擔", limit=1, width=4)
    assert first.to_numpy().tolist() == [["婚後經濟", "重擔", "落在我身", "posts.csv#1", "body"]]
    assert first.attrs["hits"] == 3


def test_any_word_can_be_looked_up(project):
    assert "冷戰" in set(project.collocates("吵架")["collocate"])
    assert project.collocates("不存在的詞").empty and project.kwic("nonesuch").empty


def test_filters_on_metadata(project):
    assert list(project.kwic("出軌", where={"Board": "NEWS"})["document"]) == ["posts.csv#4"]
    assert len(project.kwic("出軌", where={"board": ["news", "breakup"], "part": "body"})) == 2
    with pytest.raises(MetaphorKGError, match=r"no column 'year'.*board"):
        project.kwic("出軌", where={"year": 2020})
    with pytest.raises(MetaphorKGError, match="No text has board=nwes"):
        project.collocates("出軌", where={"board": "nwes"})


def test_the_default_threshold_suits_a_small_corpus_and_a_seed_is_never_a_stopword(project):
    assert {"經濟", "房貸", "扛起", "出軌"} <= set(project.collocates("重擔", span=9)["collocate"])
    assert list(project.collocates("重擔", span=9, idf=3.0)["collocate"]) == ["出軌"]
    assert "的" in set(project.collocates("重擔", keep_stopwords=True)["collocate"])
