"""The sections that rest on sentences: RQ3, domain by stage, agreement and the examples."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from classifiers.evaluation.comparison import Comparison
from classifiers.recipes import BASELINE, Recipe
from kgbuilder.judging import agreement as rating
from kgbuilder.learning.workbench import Options, Workbench
from kgbuilder.reporting import statistics
from kgbuilder.reporting.material import Material, crossed
from kgbuilder.reporting.parts import MODEL, PEOPLE, Chart, Example, Section, Table, listed, p_value
from ontology.errors import MetaphorKGError

_ENOUGH = 30
_PLAIN = ("words", "combinations", "vectors", "abstractness")
_WITH, _WITHOUT = "with the list and graph", "without them"
_CHARTED = 20


def expression_list(project: Path, progress: Callable[[str], None]) -> Section:
    section, bench = (
        Section("RQ3. Does the expression list help a model?"),
        Workbench(project, Options()),
    )
    try:
        data = bench.dataset(None)
        if len(data) < _ENOUGH:
            raise MetaphorKGError(f"There are {len(data)} verdicts.")
        comparison = Comparison.by_folds(data, 5, "document", 0)
    except MetaphorKGError as error:
        section.missing.append(
            f"{error.problems[0].cause} At least {_ENOUGH} uses must be judged, some "
            "metaphorical and some literal, from five or more documents."
        )
        return section
    for name, recipe in (
        (_WITHOUT, Recipe("maxent", _PLAIN)),
        (_WITH, Recipe("maxent")),
        (BASELINE, Recipe(BASELINE)),
    ):
        comparison.add(name, recipe, bench.resources, (), progress)
    rows = pd.DataFrame(comparison.rows()).set_index("model").loc[[_WITH, _WITHOUT, BASELINE]]
    full, basis = rows.iloc[0], PEOPLE if "people" in data.source else "a model's judgements"
    verdict = (
        ("It helps" if full["difference"] > 0 else "It harms")
        if full["p"] < 0.05
        else "No difference is shown"
    )
    section.findings.append(
        f"{verdict}: F1 is {full['f1']:.3f} with the list and the graph, and "
        f"{rows['f1'].iloc[1]:.3f} without ({p_value(full['p'])}), on {data.source}."
    )
    frame = (
        rows[["precision", "recall", "f1", "f1_low", "f1_high", "accuracy"]]
        .rename(
            columns={"f1": "F1", "f1_low": "low", "f1_high": "high"},
            index={BASELINE: "word lookup"},
        )
        .reset_index()
    )
    note = (
        "Logistic regression on the same five folds, grouped by document; bootstrap 95% "
        "intervals, and a paired randomisation test. `metaphorkg evaluate --model bert` or "
        "`--model llm` makes the same comparison."
    )
    chart = Chart(
        "bars", frame.rename(columns={"model": "name", "F1": "value"}), "F1 of the metaphor class"
    )
    section.tables.append(
        Table(
            "rq3-models",
            "Recognition with and without the expression list",
            basis,
            frame,
            note,
            chart,
        )
    )
    return section


def mappings(material: Material) -> Section:
    kind = "stage" if material.stages else "target"
    section = Section(f"Source domain by {kind}")
    for basis in (PEOPLE, MODEL):
        uses = [use for use in material.uses if use.basis == basis]
        table = crossed(uses, lambda use: use.stages if material.stages else use.targets)
        if (total := round(table.to_numpy().sum())) >= _ENOUGH and min(table.shape) >= 2:
            break
        section.missing += [
            f"A source and a {kind} are known for {total} metaphorical uses. {_ENOUGH} "
            "are needed, of two or more of each."
        ] * (basis == PEOPLE)
    else:
        return section
    table = table[
        [
            name
            for name in material.stages
            or table.sum().sort_values(ascending=False, kind="stable").index
            if name in table
        ]
    ]
    found = statistics.association(table.to_numpy())
    residuals = pd.DataFrame(found.residuals, table.index, table.columns)
    section.findings.append(
        f"Over {total:,} metaphorical uses, by {basis}, Cramér's V is {found.v:.2f} (χ² = "
        f"{found.chi2:.1f}, df = {found.freedom}, {p_value(found.p)})."
    )
    cells = ((float(value), a, b) for (a, b), value in np.ndenumerate(found.residuals))
    strong = sorted(
        (c for c in cells if c[0] > 1.96 and table.to_numpy()[c[1:]] >= 3), reverse=True
    )
    if drawn := [f"{table.index[a]} with {table.columns[b]} ({z:+.1f})" for z, a, b in strong[:4]]:
        section.findings.append(f"The largest residuals are those of {listed(drawn)}.")
    if found.sparse > 0.2:
        section.missing.append(
            f"{found.sparse:.0%} of the cells expect fewer than five uses, so p is unreliable "
            "and V is inflated. Judge more, or merge domains."
        )
    note = (
        "Where no coder named a domain, a use has its seed's, from the sheet or the "
        "model-labelled lexicon. A use with several values is shared among its cells."
        + " A transition counts at the stage that it leads to."
        * bool(material.stages)
    )
    note += (
        " Uses of one word are not independent, and these were not drawn in proportion to the "
        "corpus."
    )
    counts, shown = (
        table.round(1).rename_axis("source").reset_index(),
        residuals.iloc[:_CHARTED, :12],
    )
    section.tables += [
        Table(
            f"source-by-{kind}",
            f"Metaphorical uses by source and {kind}",
            basis,
            counts,
            note,
            Chart("grid", table.iloc[:_CHARTED, :12], "Uses"),
        ),
        Table(
            f"source-by-{kind}-residuals",
            "Adjusted residuals",
            basis,
            residuals.rename_axis("source").reset_index(),
            "Beyond ±1.96, a cell is further from independence than 95% would be by chance.",
            Chart("grid", shown, "Adjusted residual", centred=True),
        ),
    ]
    return section


def agreement(material: Material) -> Section:
    section, frame = Section("Agreement"), rating.as_frame(rating.layers(material.view))
    if not (frame := frame[frame["n"] > 0]).empty:
        first = frame.iloc[0]
        kappa = (
            first["remark"]
            if pd.isna(first["kappa"])
            else f"{first['kappa_kind']}'s kappa is {first['kappa']:.2f}."
        )
        section.findings.append(
            f"On the {first['layer']} of {first['n']:,} items, {first['coders']} coders "
            f"agreed in {first['observed']:.0%}. {kappa}"
        )
        note = (
            "Before adjudication. Kappa needs identical sets, and alpha gives partial credit by "
            "the MASI distance. Intervals are 95%, by the jackknife; a blank one could not be "
            "estimated."
        )
        shown = frame.drop(columns=["remark", "kappa_n"]).rename(
            columns=lambda name: name.replace("_", " ")
        )
        section.tables.append(Table("agreement", "Agreement between coders", PEOPLE, shown, note))
        if waiting := int(frame["to_settle"].sum()):
            section.missing.append(
                f"Disagreements that nobody has settled: {waiting:,}. A tie counts nowhere "
                "else in this report. See `metaphorkg agreement --sheet`."
            )
    else:
        section.missing.append(
            "No item has been judged by two people. Give both the same sheet from "
            "`metaphorkg sample`."
        )
    counts = Counter(
        (j.coder, "model" if j.by_model else "adjudicator" if j.final else "person")
        for j in material.view.judgements
    )
    if counts:
        coders = pd.DataFrame(
            [[*key, n] for key, n in sorted(counts.items())],
            columns=["coder", "kind", "judgements"],
        )
        section.tables.append(Table("coders", "Coders", "the project's record", coders))
    return section


def examples(material: Material) -> Section:
    section, by_source = Section("Examples"), defaultdict(list)
    for use in material.uses:
        if use.item.end:
            by_source[use.sources[0]].append(use)
    for source, uses in sorted(by_source.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:15]:
        uses.sort(
            key=lambda u: (
                u.basis != PEOPLE,
                not 12 <= len(u.item.sentence) <= 160,
                -material.seeds[u.item.seed].count if u.item.seed in material.seeds else 0,
                u.item.term,
            )
        )
        other = [use for use in uses if use.item.word != uses[0].item.word]
        for use in (uses[0], *other[:1]):
            who = (
                f"judged by {listed(use.coders)}" if use.basis == PEOPLE else "suggested by a model"
            )
            about = [source, ", ".join(use.stages), use.item.document, who]
            section.examples.append(Example(*use.item.pieces, "; ".join(filter(None, about))))
    if not section.examples:
        section.missing.append("No use has been judged or suggested to be metaphorical.")
    return section
