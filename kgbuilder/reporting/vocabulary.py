"""The sections on the corpus and its vocabulary: RQ1, and the comparison across metadata."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import stats

from kgbuilder.reporting import statistics
from kgbuilder.reporting.material import LANGUAGES, NO_DOMAIN, Material, Seed
from kgbuilder.reporting.parts import COUNTS, PEOPLE, Chart, Section, Table, listed

_GROUPS = 12
"""Values of a metadata column that are compared. The rest are taken together."""
_USUAL = ("board", "forum", "subreddit", "genre", "year", "language", "folder", "file", "part")
_ENOUGH = 10
_CHARTED = 20


def corpus(material: Material) -> Section:
    rows = []
    for language, part in material.corpus.languages.items():
        comments = sum(int((shard.units["part"] > 0).sum()) for shard in part.shards)
        seeds = [seed for seed in material.attested if seed.language == language]
        sizes = part.document_count, comments, material.words[language], len(part.words)
        rows.append([LANGUAGES[language], *sizes, len(seeds), sum(seed.count for seed in seeds)])
    frame = pd.DataFrame(
        rows,
        columns=[
            "language",
            "documents",
            "comments",
            "words",
            "word types",
            "seeds found",
            "their uses",
        ],
    )
    said = (
        f"The corpus has {frame['words'].sum():,} words in {frame['documents'].sum():,} "
        f"documents. It uses {len(material.attested):,} of the {len(material.seeds):,} seeds."
    )
    section = Section("The corpus", [said], [Table("corpus", "The corpus", COUNTS, frame)])
    if uncounted := [seed.word for seed in material.seeds.values() if not seed.language]:
        section.missing.append(
            "Seeds that were added since the last build are not counted "
            f"({len(uncounted):,}). Build again."
        )
    return section


def _grouped(
    material: Material, key: Callable[[Seed], list[str]]
) -> dict[tuple[str, str], list[Seed]]:
    groups = defaultdict(list)
    for seed in material.attested:
        for name in key(seed):
            groups[name, seed.language].append(seed)
    return groups


def _supply(material: Material, name: str, key: Callable[[Seed], list[str]]) -> pd.DataFrame:
    rows = []
    for (group, language), seeds in _grouped(material, key).items():
        tokens = sum(seed.count for seed in seeds)
        estimated = round(sum(seed.count * (seed.share or 0) for seed in seeds))
        words = ", ".join(f"{seed.word} ({seed.count:,})" for seed in seeds[:6])
        rows.append(
            [
                group,
                LANGUAGES[language],
                len(seeds),
                tokens,
                1000 * tokens / material.words[language],
                estimated,
                words,
            ]
        )
    columns = [
        name,
        "language",
        "types",
        "tokens",
        "per 1,000 words",
        "metaphorical (model)",
        "commonest",
    ]
    return pd.DataFrame(rows, columns=columns).sort_values(
        ["language", "tokens", name], ascending=[True, False, True]
    )


def _bars(frame: pd.DataFrame) -> Chart:
    top = frame.groupby("language").head(_CHARTED // frame["language"].nunique())
    data = pd.DataFrame(
        {"name": top.iloc[:, 0], "group": top["language"], "value": top["per 1,000 words"]}
    )
    data["words"] = [
        ", ".join(re.sub(r" \([\d,]+\)", "", own).split(", ")[:2])[:28] for own in top["commonest"]
    ]
    return Chart("bars", data, "Tokens per 1,000 words")


def supply(material: Material) -> Section:
    section = Section("RQ1. Which vocabulary does each source domain supply?")
    if not material.attested:
        section.missing.append("The corpus uses none of the seeds. Add seeds or text, and build.")
        return section
    frame = _supply(material, "source", lambda seed: seed.sources)
    for language, own in frame[frame["source"] != NO_DOMAIN].groupby("language"):
        most = [
            f"{row.source} ({row.tokens:,} tokens of {row.types:,} types)"
            for row in own.head(3).itertuples()
        ]
        section.findings.append(f"In {language}, the most tokens come from {listed(most)}.")
    note = (
        "A seed with several sources counts under each. The estimate of metaphorical tokens is a "
        "model's, from up to 30 uses of each seed."
    )
    section.tables.append(
        Table("rq1-sources", "Vocabulary by source domain", COUNTS, frame, note, _bars(frame))
    )
    if any(seed.stages for seed in material.attested):
        frame = _supply(material, "stage", lambda seed: seed.stages)
        frame = frame.sort_values(
            "stage", key=lambda own: own.map(material.stages.index), kind="stable"
        ).sort_values("language", kind="stable")
        bases = pd.Series(
            [seed.stage_basis for seed in material.attested if seed.stages]
        ).value_counts()
        note = (
            "A seed's stage rests on "
            f"{listed([f'{basis} for {count:,}' for basis, count in bases.items()])}. A "
            "transition counts at the stage that it leads to."
        )
        section.tables.append(
            Table(
                "rq1-stages",
                "Vocabulary by stage",
                f"{COUNTS}, and on {listed(list(bases.index))}",
                frame,
                note,
                _bars(frame),
            )
        )
    _rates(material, section)
    return section


def _rate_rows(material: Material) -> Iterator[list[object]]:
    groups = defaultdict(list)
    for each, weight in material.drawn:
        seed = material.seeds.get(each.item.seed)
        for name in ("all", *(seed.sources if seed else ())) if each.verdict != "doubtful" else ():
            groups[name].append((each.verdict == "metaphorical", weight))
    for name, own in sorted(
        groups.items(), key=lambda pair: (pair[0] != "all", -len(pair[1]), pair[0])
    ):
        if len(own) >= (_ENOUGH if name == "all" else 5):
            yield [
                name,
                len(own),
                sum(hit for hit, _ in own),
                *statistics.share(*zip(*own, strict=True)),
            ]


def _rates(material: Material, section: Section) -> None:
    frame = pd.DataFrame(
        _rate_rows(material), columns=["source", "judged", "metaphorical", "share", "low", "high"]
    )
    if "all" not in set(frame["source"]):
        section.missing.append(
            "How many tokens are metaphorical is only a model's estimate here. People have "
            f"settled {len(material.drawn)} uses of a random sample, "
            f"and {_ENOUGH} are needed: draw one with `metaphorkg sample`. Other judgements "
            "would bias the rate."
        )
        return
    whole = frame.iloc[0]
    section.findings.append(
        f"By a random sample of {whole['judged']:,} judged uses, {whole['share']:.0%} of the "
        f"seeds' tokens are metaphorical (95% interval {whole['low']:.0%} to "
        f"{whole['high']:.0%})."
    )
    covered = sum(weight for _, weight in material.drawn) / sum(s.count for s in material.attested)
    if covered < 0.995:
        section.findings.append(
            f"The strata that it was drawn from hold {covered:.0%} of the tokens, and it says "
            "nothing of the rest."
        )
    note = (
        "Random samples only, weighted by their strata, with Wilson's 95% intervals. Doubtful "
        "uses and unsettled ties are left out; off-topic ones count as not metaphorical."
    )
    chart = Chart(
        "bars",
        frame.rename(columns={"source": "name", "share": "value"}).head(_CHARTED),
        "Share of uses that are metaphorical",
    )
    section.tables.append(
        Table("rq1-rates", "Metaphorical uses in the random sample", PEOPLE, frame, note, chart)
    )


def usual_column(material: Material) -> str | None:
    """The first that parts the corpus into a few groups."""
    own = material.corpus.columns
    for name in dict.fromkeys(
        [
            *(n for n in _USUAL[:6] if n in (*own, "language")),
            *(n for n in own if n not in _USUAL),
            *_USUAL[6:],
        ]
    ):
        if name in (*own, "language") and 2 <= len(material.corpus.groups(name)[0]) <= 40:
            return name
    return None


def comparison(material: Material, column: str | None) -> Section:
    section = Section(f"Source domains by {column or 'metadata'}")
    names, words, counts = (
        material.by_metadata(column) if column else ([], np.zeros(0), np.zeros(0))
    )
    if len(names) < 2 or not counts.any():
        section.missing.append(
            "There is nothing to compare. Give the corpus a column with a few values, such "
            "as a board or a year, and name it with --by."
        )
        return section
    uses, sizes = (
        pd.DataFrame(counts, columns=[name or "(blank)" for name in names]),
        pd.Series(words),
    )
    uses["domain"], sizes.index = (
        [seed.sources for seed in material.attested],
        uses.columns[: len(names)],
    )
    uses = uses.explode("domain").groupby("domain").sum()
    if len(rest := sizes.sort_values(ascending=False, kind="stable").index[_GROUPS:]):
        uses, sizes = (
            uses.drop(columns=rest).assign(**{"(others)": uses[rest].sum(axis=1)}),
            pd.concat([sizes.drop(rest), pd.Series({"(others)": sizes[rest].sum()})]),
        )
    uses = uses.loc[uses.sum(axis=1).sort_values(ascending=False, kind="stable").index, sizes > 0]
    sizes, rates = sizes[sizes > 0], 1000 * uses / sizes[sizes > 0]
    tests = stats.power_divergence(
        uses.to_numpy(),
        np.outer(uses.sum(axis=1), sizes / sizes.sum()),
        axis=1,
        lambda_="log-likelihood",
    )
    frame = rates.add_prefix(f"{column}: ").assign(
        **{"G²": tests.statistic, "p (adjusted)": stats.false_discovery_control(tests.pvalue)}
    )
    differing = [
        f"{name} (highest in {rates.loc[name].idxmax()})"
        for name in frame[frame["p (adjusted)"] < 0.05].nlargest(4, "G²").index
    ]
    section.findings.append(
        f"The rates differ most for {listed(differing)}."
        if differing
        else "No domain's rate differs by more than chance would give."
    )
    note = (
        "G² tests each row against equal rates, with Benjamini and Hochberg's correction. It "
        "treats tokens as independent, so one long text can make a difference."
    )
    chart = Chart("grid", rates.head(_CHARTED), "Tokens per 1,000 words")
    section.tables.append(
        Table(
            "comparison-rates",
            f"Tokens per 1,000 words, by {column}",
            COUNTS,
            frame.rename_axis("source").reset_index(),
            note,
            chart,
        )
    )
    types = pd.DataFrame(counts > 0).sum().to_numpy()
    totals = pd.DataFrame(
        {
            "value": names,
            "words": words,
            "types": types,
            "tokens": counts.sum(0),
            "per 1,000 words": 1000 * counts.sum(0) / np.maximum(words, 1),
        }
    )
    section.tables.append(
        Table(
            "comparison-totals",
            f"All seeds, by {column}",
            COUNTS,
            totals.nlargest(100, "words").sort_index(),
        )
    )
    return section
