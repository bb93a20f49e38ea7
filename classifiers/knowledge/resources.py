"""What features share. A model refers to it, and neither copies nor stores it."""

from collections.abc import Callable, Mapping
from functools import cached_property

from classifiers.knowledge.graph import Knowledge
from classifiers.knowledge.space import Space
from classifiers.knowledge.thesaurus import Thesaurus


class Resources:
    """The graph and the corpus's space are given as functions, and made only if needed."""

    def __init__(
        self,
        graph: Callable[[], Knowledge],
        space: Callable[[], Space],
        thesaurus: Thesaurus | None = None,
        norms: Mapping[str, float] | None = None,
    ) -> None:
        self._graph, self._space, self._thesaurus = graph, space, thesaurus
        self.norms = norms or {}
        """Concreteness from 0 to 1, which takes the place of the predicted one."""

    @cached_property
    def graph(self) -> Knowledge:
        return self._graph()

    @cached_property
    def space(self) -> Space:
        return self._space()

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return self._thesaurus or self.graph.thesaurus()

    def __deepcopy__(self, _: object) -> "Resources":
        return self  # `sklearn.clone` copies every parameter

    def __getstate__(self) -> dict[str, object]:
        return {}
