import networkx as nx
import openpyxl
import pytest
import rdflib
from helpers import BASE, SEEDS, asserted, column, snapshot, write

from kgbuilder import MetaphorKGError
from ontology.terms import Names

PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in Names(BASE).prefixes.items())
HOSTILE = 'word,note,2nd <col>\n=cmd|x,"=HYPERLINK(""a"")","""> } . <a> \\"\n'
JUDGEMENT = "word,collocation,sentence,stage\n重擔,房貸,房貸的重擔是兩個人的事,Building\n"


def edited(project, path, *, drop=(), add=""):
    """An N-Triples export without the lines that mention `drop`, and with some Turtle added."""
    project.export(path, compact=True, force=True)
    lines = path.read_text(encoding="utf-8").split("\n")
    kept = (x for x in lines if not any(gone in Names(BASE).shorten(x) for gone in drop))
    return write(path, "\n".join(kept) + PREFIXES + add)


def test_every_rdf_format_holds_the_same_graph(project, tmp_path):
    project.build(seeds=write(tmp_path / "odd.csv", HOSTILE))
    graphs = []
    for name in ("a.owl", "a.ttl", "a.nt"):
        project.export(tmp_path / name, compact=True)
        graph = rdflib.Graph().parse(tmp_path / name, format="xml" if name == "a.owl" else None)
        graphs.append({t for t in graph if not any(isinstance(n, rdflib.BNode) for n in t)})
        assert project.import_file(tmp_path / name).change is None
    assert graphs[0] == graphs[1] == graphs[2]
    assert rdflib.Literal('"> } . <a> \\') in {value for *_, value in graphs[0]}
    assert str(tmp_path) not in (tmp_path / "a.nt").read_text(encoding="utf-8")


def test_the_compact_view_has_no_occurrences_and_its_import_removes_none(project, tmp_path):
    before = asserted(project)
    project.import_file(edited(project, tmp_path / "a.nt", add='word:重擔 mkg:note "hm" .'))
    assert "occurrence/" not in (tmp_path / "a.nt").read_text(encoding="utf-8").split("@prefix")[0]
    assert before < asserted(project)


def test_graphml_and_networkx(project, tmp_path):
    project.export(tmp_path / "a.graphml")
    network = nx.read_graphml(tmp_path / "a.graphml", force_multigraph=True)
    assert set(network.edges()) == set(project.to_networkx().edges())
    assert nx.has_path(network, "word:出軌", "domain:JOURNEY")
    (edge,) = network["word:重擔"]["collocate:經濟"].values()
    assert edge["weight"] > 10 and edge["suggestedStage"] == "Continuation"


def test_the_workbook_keeps_text_as_text_and_does_not_come_back(project, tmp_path):
    project.build(seeds=[write(tmp_path / "o.csv", HOSTILE), write(tmp_path / "j.csv", JUDGEMENT)])
    project.export(tmp_path / "a.xlsx")
    project.export(tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert '=HYPERLINK("a")' in {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
    judgement = dict(zip(*book["Judgements"].values, strict=True))
    assert (judgement["collocate"], judgement["stages"], judgement["coder type"]) == (
        "房貸",
        "Building",
        "person",
    )
    with pytest.raises(MetaphorKGError, match="holds suggestions"):
        project.import_file(tmp_path / "a.xlsx")


def test_snapshots_in_rdflib_and_owlready(project):
    seed = f"{BASE}word/重擔"
    assert (rdflib.URIRef(seed), None, rdflib.Literal("重擔")) in project.to_rdflib()
    individual = project.to_owlready().world[seed]
    assert (individual.form, individual.sourceDomain[0].name) == ("重擔", "BURDEN")


def test_an_export_never_overwrites_work_that_was_not_imported(project, tmp_path):
    path = edited(project, tmp_path / "a.nt", add='word:重擔 mkg:note "months of work" .')
    with pytest.raises(MetaphorKGError, match="not in the project"):
        project.export(path)
    project.import_file(path)
    project.export(path)
    project.export(path)
    assert "months of work" in path.read_text(encoding="utf-8")


def test_a_value_changed_on_both_sides_is_a_conflict(project, tmp_path):
    drop, add = ["word:重擔 mkg:stage"], "word:重擔 mkg:stage stage:Ending ."
    path = edited(project, tmp_path / "a.nt", drop=drop, add=add)
    write(project.path / "seeds.csv", SEEDS.replace("marriage,Continuation", "marriage,Building"))
    project.build()
    (conflict,) = project.import_file(path).conflicts
    assert "word:重擔 mkg:stage stage:Ending" in conflict
    assert column(project, "SELECT ?s { word:重擔 mkg:stage/mkg:name ?s }") == {"Building"}


def test_what_was_judged_meanwhile_is_not_deleted(project, tmp_path):
    path = edited(project, tmp_path / "a.nt", drop=["collocation:重擔-房貸"])
    project.import_file(write(tmp_path / "j.csv", JUDGEMENT))
    assert "not deleted" in project.import_file(path).conflicts[0]
    assert project.query(
        "ASK { collocation:重擔-房貸 mkg:judgedStage stage:Building ; mkg:count 1 }"
    )


def test_an_edited_collocation_outlives_its_rank_and_a_removed_link_stays_removed(
    project, tmp_path
):
    drop = ["collocation:重擔-房貸 mkg:suggestedStage", "collocation:冷戰-吵架 mkg:suggestedStage"]
    add = "collocation:重擔-房貸 mkg:stage stage:Ending ."
    project.import_file(edited(project, tmp_path / "a.nt", drop=drop, add=add))
    project.build()
    assert not project.query("ASK { collocation:冷戰-吵架 mkg:linkedStage [] }")
    project.build(min_count=99)
    kept = "SELECT ?word { [] a mkg:Collocation ; mkg:collocate ?word ; mkg:count 1 }"
    assert column(project, kept) == {"房貸"}


def test_a_domain_added_beside_the_lexicons_does_not_replace_it(project, tmp_path):
    write(project.path / "seeds.csv", "word\n冷戰\n")
    project.build()
    query = "SELECT ?d { word:冷戰 mkg:sourceDomain/mkg:name ?d }"
    before = column(project, query)
    project.import_file(
        edited(project, tmp_path / "a.nt", add="word:冷戰 mkg:sourceDomain domain:FIRE .")
    )
    assert before and column(project, query) == before | {"fire"}


def test_a_deleted_seed_takes_its_collocations_and_stays_deleted(project, tmp_path):
    project.import_file(edited(project, tmp_path / "a.nt", drop=["word:冷戰"]))
    project.build(seeds=project.path / "seeds.csv")
    assert not project.query('ASK { { word:冷戰 ?p ?o } UNION { ?c mkg:collocate "吵架" } }')


def test_a_file_that_lacks_much_needs_force(project, tmp_path):
    path = edited(project, tmp_path / "a.nt", drop=["mkg:literalWord", "skos:altLabel"])
    before = snapshot(project).statements
    with pytest.raises(MetaphorKGError, match="--force"):
        project.import_file(path)
    assert project.import_file(path, dry_run=True).removed
    assert snapshot(project).statements == before
    project.import_file(path, force=True)
    assert not project.query("ASK { [] mkg:literalWord [] }")


def test_an_unrelated_file_never_removes(project, tmp_path):
    path = write(tmp_path / "other.ttl", '<urn:a> <urn:p> "1", "2" .', "utf-8-sig")
    project.import_file(path)
    assert project.import_file(write(path, '<urn:a> <urn:p> "3" .')).removed == []
    assert column(project, "SELECT ?o { <urn:a> <urn:p> ?o }") == {"1", "2", "3"}


@pytest.mark.parametrize("odd", ['<urn:a> <urn:p/1> "x" .', r'<urn:a> <urn:p> "\u0001" .'])
def test_what_rdf_xml_cannot_hold_is_refused_and_turtle_keeps_it(project, tmp_path, odd):
    project.import_file(write(tmp_path / "a.ttl", odd))
    with pytest.raises(MetaphorKGError, match="Export to Turtle"):
        project.export(tmp_path / "b.owl")
    project.export(tmp_path / "b.ttl")
    assert project.import_file(tmp_path / "b.ttl").change is None


def test_an_axiom_is_shown_as_one_would_write_it(project, tmp_path):
    axiom = (
        "mkg:Stage owl:disjointWith [ owl:unionOf ( mkg:Person [ owl:complementOf mkg:Model ] ) ]"
    )
    assert project.import_file(write(tmp_path / "a.ttl", f"{PREFIXES}{axiom} .")).added == [axiom]


def test_illegal_puns_are_named(project, tmp_path):
    path = write(tmp_path / "a.ttl", PREFIXES + "mkg:form a owl:ObjectProperty .")
    assert (
        "mkg:form: It is a data property and an object property"
        in project.import_file(path).notes[0]
    )


def test_check_finds_mistakes_in_plain_words(project, tmp_path):
    assert project.check().empty
    mistakes = {
        "word:重擔 a mkg:Stage": "nothing can be both",
        "word:spark mkg:sourceDomain stage:Ending": "nothing can be both",
        "word:冷戰 mkg:stage stage:Honeymoon": "no stage or transition",
        "domain:JOURNEY skos:broader domain:TRAIN": "beneath itself",
        "<urn:c> a mkg:Collocation": "without mkg:seed",
        '<urn:j> mkg:verdict "maybe"': "not one of",
        '<urn:w> mkg:form "火花"@zh': "no language tag",
        '<urn:v> mkg:form "a", "b"': "several values",
        '<urn:u> mkg:stage "Ending"': "a text where an individual belongs",
        '<urn:o> mkg:sentence "ab" ; mkg:start 1 ; mkg:end 5': "outside its sentence",
        "<urn:A> owl:disjointWith <urn:B> . <urn:x> a <urn:A>, <urn:B>": "<urn:A> and a <urn:B>",
    }
    project.import_file(write(tmp_path / "a.ttl", PREFIXES + " .\n".join([*mistakes, ""])))
    errors = project.check().query("level == 'error'")
    assert {"word:重擔", "stage:Ending"} <= set(errors["subject"])
    assert [said for said in mistakes.values() if said not in " ".join(errors["message"])] == []
