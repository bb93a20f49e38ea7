"""The data and resources of one run of `train`, `evaluate` or `predict`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from classifiers.examples import Dataset, Use, Uses
from classifiers.features.sets import GROUPS
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.space import Space
from classifiers.recipes import Recipe
from kgbuilder.corpus.concordance import quotations
from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.detecting import api
from kgbuilder.detecting.context import Context
from kgbuilder.detecting.detector import Options as Reporting
from kgbuilder.learning import judgements, resources, sentences
from kgbuilder.learning.files import read_labelled
from kgbuilder.settings import FILE, GRAPH, AnyPath
from ontology.errors import MetaphorKGError
from ontology.store.database import transaction
from ontology.store.layers import Facts
from ontology.terms import Names

_UNLABELLED = 20_000


@dataclass(frozen=True)
class Options:
    """What `train` and `evaluate` share."""

    label: str | None = None
    entries: bool = False
    with_models: bool = False
    features: tuple[str, ...] | str = ()
    window: int | str = 2
    subspace: str = "indy"
    vif: bool = False
    self_train: bool = False
    seed: int = 0
    corpus: list[AnyPath] = field(default_factory=list)
    thesaurus: list[AnyPath] = field(default_factory=list)
    norms: AnyPath | None = None
    endpoint: str | None = None
    llm_model: str | None = None

    @property
    def of_entries(self) -> bool:
        return self.entries or self.label == "kind"

    def recipe(self, model: str, file: AnyPath | None) -> Recipe:
        given = (
            self.features.replace(",", " ").split()
            if isinstance(self.features, str)
            else self.features
        )
        if self.of_entries and not file:  # the graph holds these very labels
            allowed = ("words", "vectors", "abstractness")
            if set(given) & set(GROUPS) - set(allowed):
                raise MetaphorKGError(f"Entries take only the features: {', '.join(allowed)}.")
            given = given or allowed
        window = (
            None
            if self.window == "auto"
            else int(self.window)
            if str(self.window).isdecimal()
            else -1
        )
        # The shipped adapter has seen the public corpora, so a file must not be scored with it.
        adapted = model == "bert" and not file
        return Recipe(model, tuple(given), window, self.subspace, self.vif, self.seed, adapted)


class Workbench:
    """Outside a project, the graph is the bundled lexicon."""

    def __init__(
        self, project: Path, options: Options, progress: Callable[[str], None] = lambda _: None
    ) -> None:
        self.project, self.options, self._progress = project, options, progress
        self.in_project = (project / FILE).is_file()
        self.examples: Dataset | None = None
        """With no corpus, geometry is taken from these sentences."""
        self._scratch: TemporaryDirectory[str] | None = None

    @cached_property
    def _stored(self) -> tuple[Facts, Names, Manifest]:
        with transaction(self.project / GRAPH) as store:
            manifest = Manifest.from_json(store.setting("corpus"))
            return Facts(store.layers("bundled", "derived").visible()), store.names(), manifest

    @cached_property
    def facts(self) -> Facts:
        return self._stored[0] if self.in_project else resources.bundled_facts()

    @cached_property
    def corpus(self) -> Corpus | None:
        if paths := resources.existing(self.options.corpus):
            self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
            return resources.index_files(paths, Path(self._scratch.name))
        return Corpus(self.project / "corpus", self._stored[2]) if self.in_project else None

    @cached_property
    def resources(self) -> Resources:
        resources.existing(self.options.corpus)
        thesaurus, norms = resources.existing(self.options.thesaurus), self.options.norms
        return Resources(
            lambda: resources.graph_of(self.facts),
            self._space,
            resources.read_thesaurus(thesaurus) if thesaurus else None,
            resources.read_norms(Path(norms)) if norms else None,
            glossary=lambda: self._context.glossary,
            zero_shot=self._zero_shot,
            progress=self._progress,
        )

    @cached_property
    def _context(self) -> Context:
        return Context.read(self.project) if self.in_project else Context.bundled()

    def _zero_shot(self, uses: Uses, with_list: bool) -> list[bool]:
        options, home = self.options, self.project if self.in_project else None
        label = api.finder(
            "llm",
            self._context,
            home,
            endpoint=options.endpoint,
            llm_model=options.llm_model,
            with_list=with_list,
        )
        asked = list(dict.fromkeys(use.sentence for use in uses))
        every_word = len(uses) > sum(len(sentence.words) for sentence in asked) / 2
        rows = api.rows((s.text for s in asked), label, Reporting(all_words=every_word))
        spans = {}
        for number, (sentence, row) in enumerate(zip(asked, rows, strict=True), 1):
            self._progress(f"Asking the language model: sentence {number:,} of {len(asked):,}")
            spans[sentence] = [(own["start"], own["end"]) for own in row["metaphors"]]
        return [
            any(a < use.start + len(use.word) and b > use.start for a, b in spans[use.sentence])
            for use in uses
        ]

    def _space(self) -> Space:
        if self.corpus:
            return resources.space_of(self.corpus)
        uses = self.examples.uses if self.examples else []
        return Space.from_sentences(dict.fromkeys(use.sentence for use in uses))

    def dataset(self, file: AnyPath | None) -> Dataset:
        options = self.options
        if file:
            self.examples = read_labelled(Path(file).expanduser(), options.label)
        elif options.of_entries:
            self.examples = judgements.from_entries(self.facts, options.label or "source")
        elif not self.in_project:
            raise MetaphorKGError(
                "There is no project here.", "Name one with -p, or a labelled file.", self.project
            )
        else:
            label, names = options.label or "verdict", self._stored[1]
            self.examples = judgements.from_judgements(
                self.facts, names, label, with_models=options.with_models
            )
        return self.examples

    def unlabelled(self, data: Dataset) -> list[Use]:
        """A seeded sample of the corpus's uses of the labelled words, for self-training."""
        if not self.options.self_train:
            return []
        if not self.corpus:
            raise MetaphorKGError(
                "Self-training needs text.", "Name it with --corpus, or a project."
            )
        keys, random = (
            sorted({use.key for use in data.uses if use.key}),
            np.random.default_rng(self.options.seed),
        )
        share = min(_UNLABELLED, 5 * len(data)) // len(self.corpus.shards) + 1
        quoted = []
        for shard in self.corpus.shards:
            hits = shard.hits(keys, {})
            drawn = random.permutation(len(hits.node))[:share]
            drawn = drawn[np.argsort(hits.start[drawn])]
            quoted += list(quotations(shard, hits.start[drawn], hits.end[drawn]))
        spans = [[(each.start, each.end)] for each in quoted]
        return sentences.from_texts(
            [q.sentence for q in quoted], spans, [q.document for q in quoted]
        )
