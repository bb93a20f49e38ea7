import numpy as np
import pytest
from helpers import cli, fill
from sklearn.metrics import cohen_kappa_score

from kgbuilder.judging.coefficients import measure


def rated(**coders):
    columns = zip(*coders.values(), strict=True)
    return [{c: v for c, v in zip(coders, own, strict=True) if v != "."} for own in columns]


def test_alpha_matches_krippendorffs_worked_example():
    """Computing Krippendorff's Alpha-Reliability (2011), part C: four observers, missing data."""
    found = measure(rated(A="123321412...", B="1233224125.3", C=".3332342251.", D="12332441251."))
    assert (found.n, round(found.alpha, 3)) == (11, 0.743)


def test_kappa_matches_cohens_worked_example():
    """Cohen (1960), table 2: kappa is .492, with a 95% interval from .384 to .600."""
    table = [[88, 14, 18], [10, 40, 10], [2, 6, 12]]
    items = [{"A": a, "B": b} for (a, b), n in np.ndenumerate(table) for _ in range(n)]
    found = measure(list(np.random.default_rng(0).permutation(items)))
    assert (found.kappa_kind, found.observed, round(found.kappa, 3)) == ("Cohen", 0.7, 0.492)
    assert (found.kappa_low, found.kappa_high) == pytest.approx((0.384, 0.6), abs=0.03)


def test_kappa_matches_the_usual_example_of_fleiss():
    """Ten subjects, fourteen raters and five categories: kappa is 0.210."""
    counts = (
        "0 0 0 0 14,0 2 6 4 2,0 0 3 5 6,0 3 9 2 0,2 2 8 1 1,7 7 0 0 0,3 2 6 3 0,2 5 3 2 2,6 5 2 "
        "1 0,0 2 2 3 7"
    )
    labels = (np.repeat(range(5), list(map(int, row.split()))) for row in counts.split(","))
    found = measure([{f"r{n}": int(label) for n, label in enumerate(own)} for own in labels])
    assert (found.kappa_kind, round(found.kappa, 3), round(found.observed, 3)) == (
        "Fleiss",
        0.21,
        0.378,
    )


def test_a_blank_is_missing_and_no_category():
    found = measure(rated(A="mmll.m..", B="mlll..l."))
    assert found.n == 4 and found.kappa == pytest.approx(
        cohen_kappa_score(list("mmll"), list("mlll"))
    )


def test_one_label_is_not_estimable_and_no_shared_item_is_no_agreement():
    found = measure(rated(A="mmm", B="mmm"))
    assert (found.observed, found.kappa, found.alpha) == (
        1,
        None,
        None,
    ) and "Not estimable" in found.remark
    found = measure(rated(A="ml..", B="..ml"))
    assert (found.n, found.observed, found.kappa, found.alpha) == (0, None, None, None)


def test_sets_that_overlap_get_partial_credit():
    def alpha(other):
        same = [{"A": frozenset(s), "B": frozenset(s)} for s in "abcabc"]
        return measure([*same, {"A": frozenset("ab"), "B": frozenset(other)}], sets=True).alpha

    assert alpha("ab") == 1 > alpha("a") > alpha("bc") > alpha("cd")


def test_disagreements_go_to_an_adjudicator_and_come_back(project, tmp_path):
    ids = list(project.sample()["id"])
    project.judge(ids, coder="A", verdict="metaphorical")
    project.judge(ids[2:], coder="B", verdict="metaphorical")
    project.judge(ids[:2], coder="B", verdict="literal")
    project.judge_all([{"id": ids[3], "verdict": "literal"}], coder="a detector", by_model=True)
    before = project.agreement()
    assert set(project.disagreements()["id"]) == set(ids[:2]) and before["coders"][0] == 2
    assert project.agreement(with_models=True)["kappa_kind"][0] == "Fleiss"
    done = cli("agreement", "--sheet", sheet := tmp_path / "settle.xlsx", "-p", project.path)
    assert "Cohen" in done.stdout and "to settle: 2" in done.stderr
    project.import_file(fill(sheet, lambda row: {"final verdict": row["said by B"]}), coder="A")
    assert project.disagreements().empty
    assert project.agreement().drop(columns="to_settle").equals(before.drop(columns="to_settle"))
    verdicts = {s.item.term: s.verdict for s in project.material().by_people}
    assert list(verdicts.values()).count("literal") == 2
