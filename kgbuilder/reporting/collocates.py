"""The sections on collocates: RQ2, RQ4, and what the stopword threshold does."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from classifiers.vectors import Array, unit, vectors
from kgbuilder.corpus import stopwords
from kgbuilder.corpus.collocations import Search, count
from kgbuilder.detecting.detector import Detector
from kgbuilder.judging.records import Item, collocate_verdicts
from kgbuilder.lookup import Lookup
from kgbuilder.reporting import statistics
from kgbuilder.reporting.material import LANGUAGES, NO_DOMAIN, Material, Seed
from kgbuilder.reporting.parts import (
    COUNTS,
    MODEL,
    PEOPLE,
    STATED,
    Chart,
    Section,
    Table,
    listed,
    p_value,
)
from kgbuilder.sheets.spans import SpanFinder
from kgbuilder.text.search import word_key
from kgbuilder.text.tokens import column
from ontology.exchange.labels import as_number
from ontology.terms import MKG

_BANDS = ((5, "ranks 1–5"), (10, "ranks 6–10"), (20, "ranks 11–20"), (2**31, "ranks over 20"))
_ENOUGH = 10
_READ = 3000
"""Collocations that the model reads, at most, when people have judged too few."""


def _suggested_collocates(material: Material, detector: Detector) -> dict[str, bool]:
    facts, shown = (
        material.view.facts,
        {term: use for use, term in material.view.derived.pairs(MKG.collocation)},
    )
    terms = sorted(term for term, use in shown.items() if facts.about(term) and facts.about(use))
    pairs = [
        (Item.of(facts, term), Item.of(facts, shown[term]))
        for term in terms[:: len(terms) // _READ + 1]
    ]
    finder = SpanFinder((pair.collocate, use.sentence) for pair, use in pairs)
    spans = {
        pair.term: (use.sentence, *span)
        for pair, use in pairs
        if (span := finder.span(pair.collocate, use.sentence, [], use.start))
    }
    return {
        term: own.metaphorical
        for term, own in zip(spans, detector.assess(list(spans.values())), strict=True)
        if own
    }


def metaphorical_collocates(material: Material, detector: Detector) -> Section:
    section, said, basis = (
        Section("RQ2. Are the seeds' collocates metaphorical too?"),
        collocate_verdicts(material.view.judgements),
        PEOPLE,
    )
    if len(said) < _ENOUGH:
        section.missing.append(
            f"People have settled {len(said)} collocates, and {_ENOUGH} are needed. "
            "`metaphorkg sample --method collocations` writes a sheet of them."
        )
        said, basis = _suggested_collocates(material, detector), MODEL
    if len(said) < _ENOUGH:
        return section
    facts, groups = material.view.facts, defaultdict[tuple[int, str], list[bool]](list)
    for term, verdict in said.items():
        rank, seed = (
            as_number(facts.value(term, MKG.rank)),
            material.seeds.get(facts.value(term, MKG.seed)),
        )
        band = next(
            ((n, name) for n, (last, name) in enumerate(_BANDS, 1) if rank and rank <= last),
            (5, "unranked"),
        )
        for key in ((0, "all"), band, *((6, name) for name in (seed.sources if seed else ()))):
            groups[key].append(verdict)
    ordered = sorted(groups.items(), key=lambda pair: (pair[0][0], -len(pair[1]), pair[0][1]))
    rows = [
        [name, len(own), sum(own), *statistics.share(own)]
        for (n, name), own in ordered
        if n < 6 or len(own) >= 5
    ]
    frame = pd.DataFrame(
        rows, columns=["group", "collocations", "metaphorical", "share", "low", "high"]
    )
    whole = frame.iloc[0]
    section.findings.append(
        f"By {basis}, {whole['share']:.0%} of {whole['collocations']:,} collocates are "
        f"metaphorical (95% interval {whole['low']:.0%} to {whole['high']:.0%})."
    )
    note = (
        "By rank among the seed's collocates, and by the seed's source, with Wilson's 95% "
        "intervals. They describe these collocations, which are no random sample of all."
    )
    chart = Chart(
        "bars",
        frame.rename(columns={"group": "name", "share": "value"}).head(20),
        "Share of collocates that are metaphorical",
    )
    section.tables.append(
        Table("rq2-collocates", "Metaphorical collocates", basis, frame, note, chart)
    )
    return section


def _search(lookup: Lookup, language: str, seeds: list[Seed], **counting: object) -> Search:
    options = replace(lookup.counting, **counting)  # type: ignore[arg-type]
    return Search(
        lookup.corpus.languages[language],
        [word_key(seed.word) for seed in seeds],
        options,
        {},
        lookup.seeds,
        lookup.stopwords,
    )


def _profiles(lookup: Lookup, language: str, seeds: list[Seed]) -> Array:
    """Each seed as the mean vector of the words around it, weighted by count and positive PMI."""
    pairs = count(_search(lookup, language, seeds, top=300, min_count=1, method="window")).pairs
    keys, which = np.unique(pairs["key"].to_numpy(), return_inverse=True)
    weights = np.sqrt(column(pairs, "count")) * np.maximum(column(pairs, "pmi"), 0).clip(max=6)
    rows = np.zeros((len(seeds), vectors([""]).shape[1]))
    np.add.at(rows, column(pairs, "node"), vectors(keys.tolist())[which] * weights[:, None])
    return unit(rows)


def clusters(material: Material, lookup: Lookup) -> Section:
    kind = "stage" if material.stages else "source domain"
    section = Section(f"RQ4. Do clusters of the vocabulary match the {kind}s?")
    for language in material.corpus.languages:
        own = (
            (seed, seed.stages if material.stages else seed.sources) for seed in material.attested
        )
        labels = {
            seed.term: names[0]
            for seed, names in own
            if seed.language == language
            and seed.count >= 3
            and len(names) == 1
            and names != [NO_DOMAIN]
        }
        if len(labels) < _ENOUGH or not 2 <= len(set(labels.values())) <= len(labels) / 2:
            section.missing.append(
                f"In {LANGUAGES[language]}, {len(labels)} seeds have three or more uses and "
                f"one {kind}. At least {_ENOUGH} are needed, "
                f"of two or more {kind}s, and twice as many seeds as {kind}s."
            )
        else:
            _cluster(material, lookup, language, labels, section)
    return section


def _cluster(
    material: Material, lookup: Lookup, language: str, labels: dict[str, str], section: Section
) -> None:
    seeds, name = [material.seeds[term] for term in labels], LANGUAGES[language]
    found = statistics.clustering(_profiles(lookup, language, seeds), list(labels.values()))
    verdict = (
        "match the labels better than chance"
        if found.ari_p < 0.05
        else "match the labels no better than chance"
    )
    section.findings.append(
        f"In {name}, {found.clusters.max() + 1} clusters of {len(seeds):,} seeds {verdict}: "
        f"ARI {found.ari:.3f} ({p_value(found.ari_p)}), NMI {found.nmi:.3f} "
        f"({p_value(found.nmi_p)})."
    )
    bases = (
        sorted({seed.stage_basis for seed in seeds}) if material.stages else [STATED, "the lexicon"]
    )
    table = pd.crosstab(pd.Series(found.clusters + 1, name="cluster"), pd.Series(labels.values()))
    table = table[[label for label in material.stages or table.columns if label in table]]
    words = (
        pd.Series([seed.word for seed in seeds])
        .groupby(found.clusters + 1)
        .agg(lambda own: ", ".join(own[:8]))
    )
    note = (
        "k-means on the words around each seed, without its label or its own meaning. The "
        "test compares "
        f"{statistics.PERMUTATIONS} permutations of the labels. Where a label is a "
        "suggestion, it may itself have come from such words."
    )
    chart = Chart(
        "histogram",
        pd.DataFrame({"value": found.null}),
        "ARI with the labels shuffled; the line is the real one",
        mark=found.ari,
    )
    section.tables.append(
        Table(
            f"rq4-clusters-{language}",
            f"Clusters of {name} seeds",
            listed(bases),
            table.assign(commonest=words).reset_index(),
            note,
            chart,
        )
    )


def _threshold_rows(material: Material, lookup: Lookup, language: str) -> Iterator[list[object]]:
    seeds = [seed for seed in material.attested if seed.language == language]
    used, part = _search(lookup, language, seeds), lookup.corpus.languages[language]
    kept, frequencies = set(column(count(used).pairs, "pair").tolist()), part.frequencies({})
    for threshold in sorted({0, 1, 2, stopwords.TSAI_THRESHOLD, 4, used.threshold}) if kept else ():
        search = _search(lookup, language, seeds, idf=threshold, keep_stopwords=False)
        nearest = _search(
            lookup,
            language,
            seeds,
            idf=threshold,
            keep_stopwords=False,
            method="nearest",
            top=0,
            min_count=1,
        )
        stopped, same = (
            search.stopwords(),
            kept.intersection(column(count(search).pairs, "pair").tolist()),
        )
        shown = f"{threshold:.2f}" + " (used)" * (
            threshold == used.threshold and not lookup.counting.keep_stopwords
        )
        yield [
            LANGUAGES[language],
            shown,
            int(stopped.sum()),
            frequencies[stopped].sum() / frequencies.sum(),
            len(count(nearest).pairs),
            len(same) / len(kept),
        ]


def threshold(material: Material, lookup: Lookup) -> Section:
    section = Section("The stopword threshold")
    rows = [
        row
        for language in material.corpus.languages
        for row in _threshold_rows(material, lookup, language)
    ]
    if not rows:
        section.missing.append("There are no collocations yet. Add seeds or text, and build.")
        return section
    frame = pd.DataFrame(
        rows,
        columns=[
            "language",
            "IDF under",
            "stopwords",
            "share of tokens",
            "nearest-word pairs",
            "share of collocations kept",
        ],
    )
    for row in frame[frame["IDF under"].str.startswith("3.00")].to_numpy().tolist():
        section.findings.append(
            f"In {row[0]}, a threshold of 3.0 drops {row[2]:,} words, {row[3]:.0%} of all "
            f"tokens, and keeps {row[5]:.0%} of the present collocations."
        )
    note = (
        "IDF uses the natural logarithm. Stopwords always include function words, numbers and "
        "words of another script. Nearest-word pairs are the distinct pairs of a seed and the "
        "nearest remaining word on either side."
    )
    section.tables.append(
        Table("stopword-threshold", "The effect of the IDF threshold", COUNTS, frame, note)
    )
    return section
