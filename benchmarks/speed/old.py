"""Times each feature through the command line and the API, beside its peer.

METAPHORKG_DATA=… python benchmarks/speed.py [MILLIONS OF CHARACTERS]
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from kgbuilder import Project
from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import Source
from ontology.sparql.saved import saved_queries

DATA = Path(os.environ["METAPHORKG_DATA"])
COMMAND = Path(sys.executable).with_name("metaphorkg")
EXAMPLE_SEEDS = Path(__file__).parents[1] / "kgbuilder/example/seeds.csv"
QUERIES = "seeds top-collocations collocation-stages domain-by-stage mappings shared-collocates"
PEER = """
import json, sys, jieba
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
seeds = set(open(sys.argv[2], encoding="utf-8").read().split())
for seed in seeds: jieba.add_word(seed)
posts = (json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8"))
finder = BigramCollocationFinder.from_words((w for post in posts for w in jieba.cut(post)), 6)
finder.apply_ngram_filter(lambda a, b: a not in seeds and b not in seeds)
finder.score_ngrams(BigramAssocMeasures.dice)
"""


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command(*arguments: object, repeats: int = 1) -> float:
    line = [COMMAND, *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True), repeats)


def show(what: str, ours: float, peer: str = "", theirs: float = 0) -> None:
    beside = f"{peer}: {theirs:.3g} s, {theirs / ours:.1f}× as long" if peer else ""
    print(f"| {what} | {ours:.3g} s | {beside} |", flush=True)


def recombine(path: Path, characters: int, seed: int) -> None:
    """Distinct posts, made of real forum lines drawn at random."""
    sources = (Source(file, file.name) for file in list_files(DATA / "zh/ptt-boy-girl")[0])
    units = (unit for s in sources for document in read_documents(s) for unit in document.units)
    lines = [line for unit in units for line in re.split("[\n。]", unit.text) if len(line) > 4]
    draw = random.Random(seed)
    with path.open("w", encoding="utf-8") as file:
        while characters > 0:
            text = "。\n".join(draw.choices(lines, k=draw.randint(10, 180)))
            print(
                json.dumps({"text": text, "half": draw.randrange(2)}, ensure_ascii=False), file=file
            )
            characters -= len(text)


def small(folder: Path) -> None:
    show("`--help`", command("--help", repeats=3))
    show("`demo`", command("demo", example := folder / "example", "--no-dashboard"))
    for name, corpus, seeds in (
        ("ptt", "zh/ptt-boy-girl", DATA.parent / "love-seeds.csv"),
        ("reddit", "en/reddit", EXAMPLE_SEEDS),
    ):
        given = ("--corpus", DATA / corpus)
        show(f"`build` on {corpus}", command("build", folder / name, *given, "--seeds", seeds))
        show("The same with no seeds", command("build", folder / f"{name}-lexicon", *given))
    for arguments in (("kwic", "重擔"), ("collocates", "重擔"), ("query", "--saved", "seeds")):
        show(f"`{arguments[0]}` on the example", command(*arguments, "-p", example, repeats=3))
    for action in ("export", "import"):
        show(f"`{action}` of the example", command(action, folder / "a.owl", "-p", example))


def large(folder: Path, millions: float) -> None:
    recombine(posts := folder / "posts.jsonl", int(millions * 1e6), 1)
    recombine(more := folder / "more.jsonl", int(millions * 1e4), 2)
    query = "SELECT ?w { [] a mkg:SeedMetaphor ; mkg:form ?w ; mkg:count ?n FILTER (?n > 9) }"
    with Project(folder / "ptt-lexicon") as project:
        first, *words = random.Random(3).sample(sorted(project.query(query)["w"]), 236)
    (seeds := folder / "seeds.txt").write_text("\n".join(words), encoding="utf-8")
    (another := folder / "another.txt").write_text(first, encoding="utf-8")
    ours = command("build", big := folder / "big", "--corpus", posts, "--seeds", seeds)
    peer = [sys.executable, "-c", PEER, posts, seeds]
    theirs = seconds(lambda: subprocess.run(peer, check=True, capture_output=True))
    show(f"`build`, {millions:g} million characters, 235 seeds", ours, "jieba and NLTK", theirs)
    show("Adding one seed", command("build", big, "--seeds", another))
    show("Adding 1% more posts", command("build", big, "--corpus", more))
    with Project(big) as project:
        hits = f"{project.kwic('女生').attrs['hits']:,} hits"
        show(f"`Project.kwic`, {hits}", seconds(lambda: project.kwic("女生"), 5))
        show(f"`Project.collocates`, {hits}", seconds(lambda: project.collocates("女生"), 5))
        half = seconds(lambda: project.collocates("女生", where={"half": 1}), 5)
        show("The same with a filter", half)


def graph(folder: Path) -> None:
    import rdflib

    with Project(folder / "ptt-lexicon") as project:
        show("First query, which loads the graph", seconds(lambda: project.query("ASK {}")))
        peer: rdflib.Graph = project.query("CONSTRUCT WHERE { ?s ?p ?o }", timeout=300)
        queries = [saved_queries()[name] for name in QUERIES.split()]
        ours = [seconds(lambda query=query: project.query(query), 3) for query in queries]
        theirs = [seconds(lambda query=query: list(peer.query(query))) for query in queries]
        means = (statistics.geometric_mean(times) for times in (ours, theirs))
        show(f"Six saved queries on {len(peer):,} triples", next(means), "rdflib", next(means))
        exported = project.to_rdflib()
        theirs_once = seconds(lambda: exported.serialize(folder / "b.owl", format="xml"))
        ours_once = seconds(lambda: project.export(folder / "c.owl"))
        show(f"Export of {len(exported):,} triples", ours_once, "rdflib", theirs_once)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("| Work | Time | Peer |\n|---|---|---|")
        small(Path(scratch))
        large(Path(scratch), float(sys.argv[1]) if sys.argv[1:] else 25)
        graph(Path(scratch))
