"""The bundled example: model-written posts, their seeds, and a model's judgements."""

import shutil
from pathlib import Path

from kgbuilder.settings import FILE
from ontology.errors import MetaphorKGError

EXAMPLE = Path(__file__).parents[1] / "example"


def copy_example(project: Path) -> tuple[Path, list[Path]]:
    """Its corpus and its sheets, as copies in the project that the user is free to edit."""
    folder = project / "example"
    if (project / FILE).exists() and not folder.is_dir():
        raise MetaphorKGError(
            "This is another project.", "Name a new folder for the demo.", project
        )
    folder.mkdir(parents=True, exist_ok=True)
    for source in EXAMPLE.glob("*.csv"):
        if not (folder / source.name).exists():
            shutil.copyfile(source, folder / source.name)
    return folder / "posts.csv", [folder / "seeds.csv", folder / "judgements.csv"]
