"""Any input gives a result, or an error of ours."""

import json
from contextlib import suppress

from helpers import POSTS, SEEDS
from hypothesis import given, settings
from hypothesis import strategies as st
from test_readers import PTT

from kgbuilder import MetaphorKGError
from kgbuilder.judging.returns import read_returned
from kgbuilder.learning.files import read_labelled
from kgbuilder.reading.corpus import read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.reading.wordfiles import read_dictionary
from kgbuilder.sheets.rows import read_sheet
from kgbuilder.sheets.stages import read_scheme
from ontology.stages import Scheme
from ontology.terms import Names

CORPORA = [
    ("a.txt", PTT),
    ("a.txt", "我(Nh)　愛(VL)　你(Nh)　。(PERIODCATEGORY)\n"),
    (
        "a.conllu",
        "# newdoc id = a\n1\t我\t我\tPRON\t_\t_\t2\tnsubj\t_\tSpaceAfter=No\n"
        "2-3\t愛\t_\t_\t_\t_\t_\t_\t_\t_\n\n",
    ),
    ("a.csv", POSTS),
    (
        "a.xml",
        "<TEI><teiHeader><title>a</title></teiHeader><text><s><w type='N'>我</w></s></text></TEI>",
    ),
    ("a.jsonl", '{"id": 1, "text": "冷戰", "comments": [{"text": "a"}, "b"]}\n'),
]
SHEETS = [
    SEEDS,
    "word,collocation,sentence,verdict,start,item id\n重擔,經濟,經濟重擔,yes,2,x\n",
    "text,word,label\na spark,spark,1\n",
    "stage,aliases,levinger\nOne,a;b,Ending\n",
]
OWL_XML = """<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:a">
<Prefix name="" IRI="urn:a#"/>
<SubClassOf><Class IRI="#A"/><ObjectMinCardinality cardinality="1">
<ObjectProperty abbreviatedIRI=":p"/></ObjectMinCardinality></SubClassOf>
<AnnotationAssertion><AnnotationProperty IRI="#n"/>
<IRI>#A</IRI><Literal xml:lang="en">a</Literal></AnnotationAssertion></Ontology>"""
NOISE = st.sampled_from([*'"\t\n\r,;:<>{}[]()&\\/ ²①-0\0', "\ufeff", "😀", "推", "※", "→"]).map(
    str.encode
) | st.binary(max_size=3)
KEYS = (
    "text id comments messages article_id article_title author content push_content push_userid "
    "date forumId postId floor createdAt articles error"
).split()
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "冷戰", "\ud800", "a b"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=6)
    ),
)


@st.composite
def damaged(draw, text):
    data = text.encode()
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(NOISE) + data[at + draw(st.sampled_from([0, 0, 1, 3, 12, 10**6])) :]
    return data


def read_corpus(path, data):
    path.write_bytes(data)
    with suppress(MetaphorKGError):
        for document in read_documents(Source(path, path.name)):
            assert all(
                unit.text.encode() and sum(unit.lengths) in (0, len(unit.text))
                for unit in document.units
            )
            assert json.dumps([document.name, document.metadata], ensure_ascii=False).encode()


@settings(max_examples=400)
@given(st.data(), st.sampled_from(CORPORA))
def test_corpus_files(tmp_path, data, sample):
    read_corpus(tmp_path / sample[0], data.draw(damaged(sample[1])))


@settings(max_examples=300)
@given(
    st.sampled_from(
        [{}, {"article_id": "a", "messages": []}, {"forumId": 1, "content": "a"}, {"text": "a"}]
    ),
    st.dictionaries(st.sampled_from(KEYS), JSON, max_size=4),
    st.sampled_from(["json", "jsonl"]),
)
def test_json_of_any_shape(tmp_path, kind, record, suffix):
    read_corpus(tmp_path / f"a.{suffix}", json.dumps(kind | record).encode())


@settings(max_examples=200)
@given(st.sampled_from(SHEETS).flatmap(damaged))
def test_sheets(tmp_path, data):
    (path := tmp_path / "a.csv").write_bytes(data)
    sheet = read_sheet(path, Scheme.bundled("levinger"))
    assert sheet.rows or sheet.problems
    for reader in (
        read_returned,
        read_labelled,
        read_dictionary,
        lambda own: read_scheme(own, Names("urn:a:")),
    ):
        with suppress(MetaphorKGError):
            reader(path)


@settings(max_examples=100)
@given(damaged(OWL_XML) | damaged('@prefix : <urn:a#> . :a :b [ :c ( 1 "x"@en ) ] .'))
def test_ontologies(project, tmp_path, data):
    (path := tmp_path / "a.owl").write_bytes(data)
    with suppress(MetaphorKGError):
        assert not project.import_file(path, dry_run=True).removed
