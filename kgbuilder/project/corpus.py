"""`Project`: building, and looking things up in the corpus."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from kgbuilder.project.base import Base, frame
from kgbuilder.settings import AnyPath, paths, require_count

if TYPE_CHECKING:
    import pandas as pd

    from kgbuilder.building.report import BuildReport


class CorpusMethods(Base):
    def build(
        self,
        corpus: AnyPath | Iterable[AnyPath] = (),
        seeds: AnyPath | Iterable[AnyPath] = (),
        *,
        remove: AnyPath | Iterable[AnyPath] = (),
        **options: Any,
    ) -> "BuildReport":
        """Add and update. `options` are the command's, such as `top=50` or `stages="knapp"`."""
        from kgbuilder.building.build import build
        from kgbuilder.building.options import Request

        request = Request(paths(corpus), paths(seeds), paths(remove), **options)
        return build(self.path, request, self._progress)

    def demo(self) -> "BuildReport":
        """Build the bundled example here."""
        from kgbuilder.building.demo import copy_example

        return self.build(*copy_example(self.path))

    def kwic(
        self,
        word: str,
        *,
        limit: int = 50,
        width: int | None = None,
        where: Mapping[str, object] | None = None,
    ) -> "pd.DataFrame":
        """A concordance; `limit=0` gives every line. `attrs["hits"]` says how many there are."""
        found = self.lookup().kwic(word, limit, width, where)
        return frame(found.rows, found.columns, **found.about)

    def collocates(
        self,
        word: str,
        *,
        where: Mapping[str, object] | None = None,
        language: str | None = None,
        **counting: Any,
    ) -> "pd.DataFrame":
        """Ranked by logDice. `counting` overrides the last build's `span`, `top` and the rest."""
        found = self.lookup().collocates(word, where, language, **counting)
        return frame(found.rows, found.columns, **found.about)

    def new_words(self, *, top: int = 50, min_count: int = 5) -> "pd.DataFrame":
        """What holds together in the corpus and is in no dictionary, the most cohesive first."""
        from kgbuilder.corpus.newwords import new_words

        require_count("top", top)
        require_count("min-count", min_count, 1)
        found = new_words(self.lookup().corpus, min_count)
        return frame(found[: top or None], ["word", "count", "cohesion"])
