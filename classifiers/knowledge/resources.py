"""What features share. A model refers to it, and neither copies nor stores it."""

from collections.abc import Callable, Mapping
from functools import cached_property

from classifiers.detection.glossary import Glossary
from classifiers.examples import Uses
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
        *,
        glossary: Callable[[], Glossary] = Glossary,
        zero_shot: Callable[[Uses, bool], list[bool]] | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`zero_shot` asks a language model about uses, with or without the graph's entries."""
        self._glossary, self.zero_shot, self.progress = glossary, zero_shot, progress
        self._graph, self._space, self._thesaurus = graph, space, thesaurus
        self.norms = norms or {}
        """Concreteness from 0 to 1, which takes the place of the predicted one."""

    @cached_property
    def graph(self) -> Knowledge:
        return self._graph()

    @cached_property
    def glossary(self) -> Glossary:
        return self._glossary()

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
