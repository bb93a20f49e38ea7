"""The round trip, with OWLAPI in Protégé's place."""

import shutil
import subprocess

import pytest
from helpers import BASE, asserted, column, require, write

from kgbuilder import MetaphorKGError, Project
from ontology.terms import Names

SYNTAXES = ("rdfxml", "turtle", "owlxml")
PREFIXES = "".join(f"Prefix({name}:=<{iri}>)\n" for name, iri in Names(BASE).prefixes.items())
ANNOTATIONS = """word,collocation,sentence,stage,note,1st reading (%)
重擔,落在,經濟重擔落在我身上,Continuation → Deterioration,"<b> & ""quoted""
  second line",😀
"""
EDITS = """
Declaration(NamedIndividual(word:包袱x)) ClassAssertion(mkg:SeedMetaphor word:包袱x)
DataPropertyAssertion(mkg:form word:包袱x "壓力")
ObjectPropertyAssertion(mkg:stage word:冷戰 stage:Ending)
Declaration(Class(:Heavy))
EquivalentClasses(Annotation(rdfs:comment "mine"@en-GB) :Heavy ObjectIntersectionOf(mkg:SeedMetaphor
    ObjectHasValue(mkg:sourceDomain domain:BURDEN)
    DataSomeValuesFrom(mkg:count
        DatatypeRestriction(xsd:integer xsd:minInclusive "2"^^xsd:integer))))
"""
EVERY_CONSTRUCT = """
Declaration(Class(:A)) Declaration(Class(:B)) Declaration(Class(:C)) Declaration(Datatype(:T))
Declaration(ObjectProperty(:p)) Declaration(ObjectProperty(:q)) Declaration(ObjectProperty(:r))
Declaration(DataProperty(:d)) Declaration(DataProperty(:e)) Declaration(AnnotationProperty(:n))
Declaration(NamedIndividual(:x)) Declaration(NamedIndividual(:y)) Declaration(NamedIndividual(:z))
SubClassOf(:A ObjectUnionOf(ObjectComplementOf(:B) ObjectOneOf(:x :y) ObjectHasSelf(:p)))
SubClassOf(ObjectSomeValuesFrom(ObjectInverseOf(:p) :A) ObjectAllValuesFrom(:q :B))
SubClassOf(:B ObjectMinCardinality(1 :p)) SubClassOf(:B ObjectExactCardinality(2 :q :C))
SubClassOf(:C DataMaxCardinality(3 :d xsd:string)) SubClassOf(:C DataHasValue(:d " a  b "))
SubClassOf(:C DataAllValuesFrom(:e DataUnionOf(DataOneOf("1"^^xsd:int) DataComplementOf(:T))))
DisjointClasses(Annotation(:n "why") :A :B :C) DisjointClasses(:B :A) DisjointUnion(:A :B :C)
SubObjectPropertyOf(ObjectPropertyChain(:q :p) :r) InverseObjectProperties(:q :p)
DisjointObjectProperties(:p :q :r) EquivalentDataProperties(:d :e) TransitiveObjectProperty(:r)
FunctionalDataProperty(:d) ObjectPropertyDomain(:p :A) DataPropertyRange(:d :T)
SubAnnotationPropertyOf(:n rdfs:comment) AnnotationPropertyRange(:n xsd:string)
DatatypeDefinition(:T DatatypeRestriction(xsd:string xsd:pattern "a+"))
HasKey(:A (:p) (:d)) SameIndividual(:y :x) DifferentIndividuals(:x :y :z)
DifferentIndividuals(:x :z)
NegativeObjectPropertyAssertion(:p :x :y) NegativeDataPropertyAssertion(:d :x "no")
ClassAssertion(ObjectSomeValuesFrom(:p :B) :x) DataPropertyAssertion(:e :x "1.50"^^xsd:decimal)
AnnotationAssertion(Annotation(Annotation(:n "deep") :n "on it") :n :A :B)
AnnotationAssertion(:n :x "") AnnotationAssertion(:n :y "   ")
"""


def axioms(path, text):
    own = "Prefix(:=<https://example.org/mine#>)"
    return write(path, f"{PREFIXES}{own}\nOntology(<https://example.org/mine>\n{text})")


def saved(folder, name):
    return [
        part for syntax in SYNTAXES for part in ("save", syntax, folder / f"{name}-{syntax}.owl")
    ]


def is_consistent(path):
    require(shutil.which("Konclude"), "needs the Konclude reasoner")
    answer = path.with_suffix(".answer")
    command = ["Konclude", "consistency", "-w", "2", "-i", path, "-o", answer]
    subprocess.run(command, capture_output=True, check=True)
    return {"true": True, "false": False}[answer.read_text().strip()]


@pytest.mark.parametrize("name", ["love.owl", "love.ttl"])
def test_the_examples_export_is_owl_2_dl_and_consistent(example, owlapi, tmp_path, name):
    example.export(tmp_path / name)
    assert owlapi("load", tmp_path / name, "check", "save", "owlxml", tmp_path / "a.owx") == []
    assert is_consistent(tmp_path / "a.owx")


def test_the_same_checks_fail_on_a_broken_ontology(project, owlapi, tmp_path):
    project.export(path := tmp_path / "love.ttl", compact=True)
    sound = path.read_text(encoding="utf-8")
    write(path, sound + "word:重擔 a mkg:Stage .")
    assert owlapi("load", path, "check", "save", "owlxml", tmp_path / "a.owx") == []
    assert not is_consistent(tmp_path / "a.owx")
    write(
        path,
        sound + "mkg:form a owl:ObjectProperty . [] owl:members ( word:spark ) .",
    )
    assert {line.split()[0] for line in owlapi("load", path, "check")} == {"violation", "unparsed"}


def test_a_file_saved_unchanged_imports_as_no_change(project, owlapi, tmp_path):
    project.build(seeds=write(tmp_path / "coder.csv", ANNOTATIONS))
    project.export(tmp_path / "love.owl")
    assert owlapi("load", tmp_path / "love.owl", "check", *saved(tmp_path, "same")) == []
    for syntax in SYNTAXES:
        outcome = project.import_file(tmp_path / f"same-{syntax}.owl")
        assert (outcome.added, outcome.removed, outcome.conflicts) == ([], [], [])


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_edits_import_as_exactly_those_and_survive(project, owlapi, tmp_path, syntax):
    project.export(path := tmp_path / "love.owl")
    old_stage = "ObjectPropertyAssertion(mkg:stage word:冷戰 stage:Deterioration)"
    owlapi(
        *("load", path, "remove", axioms(tmp_path / "old.ofn", old_stage)),
        *("add", axioms(tmp_path / "new.ofn", EDITS), "delete", f"{BASE}collocation/重擔-房貸"),
        *("save", syntax, path),
    )
    project.build(seeds=write(tmp_path / "coder.csv", ANNOTATIONS))  # a judgement meanwhile
    before = asserted(project)

    outcome = project.import_file(path)

    definitions = [line for line in outcome.added if "owl:intersectionOf" in line]
    assert set(outcome.added) - set(definitions) == {
        "<https://example.org/mine#Heavy> rdf:type owl:Class",
        "word:冷戰 mkg:stage stage:Ending",
        'word:包袱x mkg:form "壓力"',
        "word:包袱x rdf:type mkg:SeedMetaphor",
        "word:包袱x rdf:type owl:NamedIndividual",
    }
    assert len(definitions) == 1 and not outcome.conflicts
    others = [line for line in outcome.removed if "collocation:重擔-房貸" not in line]
    assert others == ["word:冷戰 mkg:stage stage:Deterioration"]
    assert project.import_file(path).change is None

    project.build(seeds=project.path / "seeds.csv")
    after = asserted(project)
    assert set(outcome.added) <= after and not set(outcome.removed) & after
    assert 'word:包袱x mkg:count "1"' in after
    assert not project.query("ASK { collocation:重擔-房貸 ?p ?o }")
    assert project.query(
        "ASK { collocation:重擔-落在 mkg:judgedStage stage:Continuation-Deterioration }"
    )
    project.export(path)
    assert owlapi("load", path, "check", "holds", tmp_path / "new.ofn") == []

    project.undo(outcome.change)
    assert asserted(project) == before


def test_every_construct_survives_each_syntax(project, owlapi, tmp_path):
    owlapi("load", source := axioms(tmp_path / "all.ofn", EVERY_CONSTRUCT), *saved(tmp_path, "all"))
    assert project.import_file(tmp_path / "all-owlxml.owl").change
    for syntax in SYNTAXES:
        assert project.import_file(tmp_path / f"all-{syntax}.owl").added == []
    project.export(path := tmp_path / "love.owl", compact=True)
    assert owlapi("load", path, "holds", source, *saved(tmp_path, "again")) == []
    for syntax in SYNTAXES:
        outcome = project.import_file(tmp_path / f"again-{syntax}.owl")
        assert (outcome.added, outcome.removed) == ([], [])


@pytest.mark.parametrize(
    "name",
    ["MyPizza.ttl", "pizza.owl", "zh-3kingdoms-owlxml.owl", "zh-Literature.owl", "zh-zhixue.owx"],
)
def test_ontologies_saved_by_protege_lose_no_axiom(project, owlapi, data, tmp_path, name):
    source, before = data / "owl/protege" / name, asserted(project)
    outcome = project.import_file(source)
    assert outcome.added and not outcome.removed and before < asserted(project)
    assert project.import_file(source).change is None
    project.export(tmp_path / "out.owl", compact=True)
    assert owlapi("load", tmp_path / "out.owl", "holds", source) == []


@pytest.mark.parametrize("name", ["MyKG.omn", "pizza-functional.owl"])
def test_other_syntaxes_say_how_to_save(project, data, name):
    with pytest.raises(MetaphorKGError, match=r"(Manchester|functional) syntax.*Save as.*RDF/XML"):
        project.import_file(data / "owl/protege" / name)


def test_a_truncated_file_changes_nothing(project, owlapi, tmp_path):
    for name in ("own.owl", "own.ttl", "own.nt"):
        project.export(tmp_path / name, compact=True)
    owlapi("load", tmp_path / "own.owl", *saved(tmp_path, "own"))
    before = asserted(project)
    for path in sorted(tmp_path.glob("own*")):
        whole = path.read_bytes()
        # In mid-statement, and just after one near the end, where Turtle is still well-formed.
        for end in (len(whole) // 2, whole.rfind(b".\n", 0, len(whole) - 3000) + 2):
            (tmp_path / "cut").write_bytes(whole[:end])
            with pytest.raises(MetaphorKGError, match="cut short"):
                project.import_file(tmp_path / "cut")
    assert asserted(project) == before


def test_the_reasoner_classifies_by_the_users_axioms(project, owlapi, tmp_path):
    owlapi("load", axioms(tmp_path / "a.ofn", EDITS), "save", "turtle", tmp_path / "a.ttl")
    project.import_file(tmp_path / "a.ttl")
    heavy = "SELECT ?form { [] a <https://example.org/mine#Heavy> ; mkg:form ?form }"
    assert column(project, heavy) == set()
    assert "error" not in set(project.check(reason=True)["level"])
    assert column(project, heavy) == {"重擔"}

    project.export(path := tmp_path / "love.ttl", compact=True)
    inferred = "word:重擔 a <https://example.org/mine#Heavy>, mkg:LexicalMetaphor, owl:Thing ."
    write(
        path,
        path.read_text(encoding="utf-8") + inferred + "word:重擔 mkg:atStage stage:Continuation .",
    )
    assert project.import_file(path).added == []

    clash = "DisjointClasses(:Heavy ObjectHasValue(mkg:stage stage:Continuation))"
    owlapi("load", axioms(tmp_path / "b.ofn", clash), "save", "turtle", tmp_path / "b.ttl")
    project.import_file(tmp_path / "b.ttl")
    assert column(project, heavy) == set()
    assert "inconsistent" in " ".join(project.check(reason=True)["message"])


def test_metanet_imports_as_domains_mappings_and_words(built, data, owlapi, tmp_path):
    with Project(shutil.copytree(built, tmp_path / "p")) as project:
        for name in ("metanetdata.ttl", "metanettypes.ttl", "metanetschema.ttl"):
            project.import_file(data / "owl/metanet" / name)
        for kind, least in (
            ("ConceptualMetaphor", 700),
            ("Domain", 700),
            ("LexicalMetaphor", 2000),
        ):
            query = (
                f'SELECT ?s {{ ?s a mkg:{kind} ; mkg:credit ?c FILTER CONTAINS(?c, "MetaNet") }}'
            )
            assert len(column(project, query)) > least
        sources = """SELECT ?source { ?ours mkg:name "LOVE IS A JOURNEY" ;
            skos:closeMatch/mkg:sourceDomain/mkg:name ?source }"""
        assert column(project, sources) == {"Journey"}
        assert project.query('ASK { [] mkg:sourceRole "seer" ; mkg:targetRole "evaluator" }')
