"""From files to graph. `Project` is the API; `detect` and `segment` need no project."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kgbuilder.detecting.api import detect
    from kgbuilder.project import Project
    from kgbuilder.text.segment import segment
    from ontology.errors import MetaphorKGError

__all__ = ["MetaphorKGError", "Project", "detect", "segment"]
_HOMES = {
    "MetaphorKGError": "ontology.errors",
    "Project": "kgbuilder.project",
    "detect": "kgbuilder.detecting.api",
    "segment": "kgbuilder.text.segment",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `metaphorkg --help` waits for no library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'kgbuilder' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
