"""What a detector knows: the bundled lexicon, or a project's graph, stage scheme and judgements."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from classifiers.detection import fast
from classifiers.detection.glossary import Glossary
from classifiers.detection.reading import Networks
from kgbuilder.detecting import glossaries
from kgbuilder.detecting.detector import Detector, SecondOpinion
from kgbuilder.detecting.experience import Experience
from kgbuilder.settings import GRAPH
from ontology.lexicon.statements import current_bundled
from ontology.stages import Scheme
from ontology.store.database import Store, transaction
from ontology.store.layers import Facts, Layers


@dataclass(frozen=True)
class Context:
    glossary: Glossary
    scheme: Scheme
    experience: Experience

    @classmethod
    def bundled(cls) -> "Context":
        return cls(glossaries.bundled(), Scheme.bundled("levinger"), Experience(Facts()))

    @classmethod
    def read(cls, project: Path) -> "Context":
        with transaction(project / GRAPH) as store:
            return cls.of(store)

    @classmethod
    def of(cls, store: Store) -> "Context":
        layers, scheme = store.layers(), Scheme.from_json(store.setting("scheme"))
        layers.computed.add(current_bundled(store, scheme))
        return cls.from_facts(layers, Facts(layers.visible()), scheme)

    @classmethod
    def from_facts(cls, layers: Layers, facts: Facts, scheme: Scheme) -> "Context":
        return cls(glossaries.of_project(layers, facts), scheme, Experience(facts))

    @property
    def stages(self) -> Callable[[str], list[str]]:
        """The scheme's names for a stage or transition of Levinger's."""
        return partial(_named, self.scheme)

    def detector(
        self, networks: Networks = fast.shipped, second: SecondOpinion | None = None
    ) -> Detector:
        return Detector(self.glossary, networks, self.stages, self.experience, second)


def _named(scheme: Scheme, stage: str) -> list[str]:
    return [scheme.names[term] for term in scheme.from_levinger(stage)]
