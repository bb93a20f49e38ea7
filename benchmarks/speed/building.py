"""Large builds, beside scripts with jieba or rjieba and NLTK's collocation finder."""

import sys
from pathlib import Path

from speed import corpora
from speed.timing import command, program, seconds, show, with_memory

from kgbuilder import Project

# Adjacent words only, which is the least work that the finder can do. We count five on each side.
PEER = """
import importlib, json, sys
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
segmenter = importlib.import_module(sys.argv[3])
seeds = set(open(sys.argv[2], encoding="utf-8").read().split())
for seed in seeds if sys.argv[3] == "jieba" else (): segmenter.add_word(seed)
posts = map(json.loads, open(sys.argv[1], encoding="utf-8"))
texts = ("\\n".join(part["text"] for part in (post, *post["comments"])) for post in posts)
finder = BigramCollocationFinder.from_words(word for text in texts for word in segmenter.cut(text))
finder.apply_ngram_filter(lambda a, b: a not in seeds and b not in seeds)
finder.score_ngrams(BigramAssocMeasures.dice)
"""


def inputs(folder: Path, millions: float) -> tuple[Path, Path, int]:
    posts, seeds = folder / f"{millions:g}.jsonl", folder / "seeds.txt"
    seeds.write_text("\n".join(corpora.seeds(238, 1)[3:]), encoding="utf-8")
    return posts, seeds, corpora.write_posts(posts, millions * 1e6, 1)


def _growing(folder: Path, project: Path, millions: float, full: float) -> None:
    times = []
    for word in corpora.seeds(238, 1)[:3]:
        command("add-seeds", word, "-p", project)
        times.append(command("build", project))
    show(
        "Adding one seed, the median of three",
        sorted(times)[1],
        f"from {min(times):.3g} to {max(times):.3g} s",
        **{"full build": full},
    )
    corpora.write_posts(more := folder / "more.jsonl", millions * 1e4, 2)
    show(
        "Adding 1% more posts", command("build", project, "--corpus", more), **{"full build": full}
    )


def run(folder: Path) -> None:
    posts, seeds, _ = inputs(folder, 25)
    ours = command("build", folder / "25", "--corpus", posts, "--seeds", seeds)
    peers = {
        name: program(sys.executable, "-c", PEER, posts, seeds, name)
        for name in ("jieba", "rjieba")
    }
    show("`build`, 25 million characters, 235 seeds", ours, **peers)


def thesis(folder: Path) -> None:
    for millions in (60, 600):
        posts, seeds, count = inputs(folder, millions)
        full, memory = with_memory(
            "build", big := folder / f"{millions}", "--corpus", posts, "--seeds", seeds
        )
        show(f"`build`, {count:,} posts, {millions} million characters", full, memory)
    with Project(big) as project:
        words = project.lookup().corpus.languages["zh"].words
        common = words.filter(words["count"].to_numpy() <= 100_000).sort_by(
            [("count", "descending")]
        )[:5]
        for name in ("kwic", "collocates"):
            times = [
                seconds(lambda word=word, name=name: getattr(project, name)(word))
                for word in common["form"].to_pylist()
            ]
            show(
                f"`Project.{name}`, five words of about {common['count'][0].as_py():,} hits",
                sorted(times)[2],
                f"the first took {times[0]:.3g} s; {len(words):,} word types",
            )
    _growing(folder, big, 600, full)
