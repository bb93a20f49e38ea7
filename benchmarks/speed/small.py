"""Each command on the example and the real corpora."""

from pathlib import Path

from speed.corpora import DATA
from speed.timing import command, seconds, show

from kgbuilder import Project

EXAMPLE_SEEDS = Path(__file__).parents[2] / "kgbuilder/example/seeds.csv"
REAL = {
    "ptt": ("zh/ptt-boy-girl", DATA.parent / "love-seeds.csv"),
    "reddit": ("en/reddit", EXAMPLE_SEEDS),
}


def run(folder: Path) -> None:
    show("`--help`", command("--help", repeats=3))
    show("`demo`", command("demo", example := folder / "example", "--no-dashboard"))
    for name, (corpus, seeds) in REAL.items():
        show(
            f"`build` on {corpus}",
            command("build", folder / name, "--corpus", DATA / corpus, "--seeds", seeds),
        )
        show(
            "The same with no seeds",
            command("build", folder / f"{name}-lexicon", "--corpus", DATA / corpus),
        )
    show("`discover` on zh/ptt-boy-girl", command("discover", "-p", folder / "ptt"))
    show(
        "The first `query` on the example after a change",
        command("query", "--saved", "seeds", "-p", example),
    )
    for arguments in (("query", "--saved", "seeds"), ("kwic", "重擔"), ("collocates", "重擔")):
        show(f"`{arguments[0]}` on the example", command(*arguments, "-p", example, repeats=3))
    for arguments in (
        ("export", folder / "a.owl"),
        ("import", folder / "a.owl"),
        ("sample", folder / "a.xlsx"),
        ("train",),
        ("agreement",),
        ("report", folder / "report"),
    ):
        show(f"`{arguments[0]}` on the example", command(*arguments, "-p", example))
    with Project(example) as project:
        ids = iter(project.sample()["id"])
        show(
            "`Project.judge`",
            seconds(lambda: project.judge(next(ids), coder="A", verdict="literal"), 9),
        )
        show("The queue's next 20", seconds(project.offers, 3))
