"""`Project`: detectors and classifiers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kgbuilder.project.base import Base, frame
from kgbuilder.settings import AnyPath, require_count

if TYPE_CHECKING:
    import pandas as pd

    from classifiers.detection.glossary import Glossary
    from classifiers.examples import Dataset
    from classifiers.knowledge.resources import Resources
    from kgbuilder.detecting.api import Finder
    from kgbuilder.learning.models import Trained


class ModelMethods(Base):
    def detect(
        self,
        text: str | Iterable[str],
        *,
        model: str = "fast",
        pretokenized: bool = False,
        all_words: bool = False,
        threshold: float | None = None,
        **llm: Any,
    ) -> list[dict[str, Any]]:
        """As `kgbuilder.detect`, with this project's graph, stage scheme, judgements and models."""
        from kgbuilder.detecting import api
        from kgbuilder.detecting.detector import Options

        options = Options(pretokenized, all_words, threshold)
        return list(api.rows(text, self.finder(model, **llm), options))

    def detectors(self) -> list[str]:
        """The names that `detect` takes here, but for `llm`."""
        saved = (path.stem for path in sorted((self.path / "models").glob("*.zip")))
        return list(dict.fromkeys(["fast", "bert", *saved]))

    def glossary(self) -> "Glossary":
        """The lexicon's words and domains, with this project's changes."""
        return self._context().glossary

    def finder(self, model: str = "fast", **llm: Any) -> "Finder":
        from kgbuilder.detecting import api

        return api.finder(model, self._context(), self.path, **llm)

    def discover(
        self,
        *,
        top: int = 30,
        accept: str | Iterable[str] = (),
        model: str = "fast",
        sample: int = 300_000,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> "pd.DataFrame":
        """Candidates for new seeds. Those in `accept`, or "all", become seeds and are returned."""
        from kgbuilder.corpus.workers import chosen
        from kgbuilder.detecting import discovery

        for name, value in (("top", top), ("sample", sample)):
            require_count(name, value)
        self._progress("Reading the corpus")
        found = discovery.Discovery(
            self.path, self.lookup().corpus, model, sample, chosen(workers, scheduler)
        )
        rows = (
            found.accept([accept] if isinstance(accept, str) else accept, top)
            if accept
            else found.best(top)
        )
        table = frame(rows, discovery.COLUMNS)
        return table if self.view().scheme.stages else table.drop(columns="stage")

    def train(
        self,
        file: AnyPath | None = None,
        model: str = "maxent",
        name: str | None = None,
        **options: Any,
    ) -> "Trained":
        """Train on the judgements, or on a labelled file, and save the model under `name`."""
        from kgbuilder.building.build import regrade
        from kgbuilder.learning import models, workbench

        self._graph()
        bench = workbench.Workbench(self.path, workbench.Options(**options), self._progress)
        trained = models.train(bench, file, model, name or model, self._progress)
        regrade(self.path, trained.name, trained.grades, self._progress)
        return trained

    def evaluate(
        self, file: AnyPath | None = None, model: str | Iterable[str] | None = None, **options: Any
    ) -> "pd.DataFrame":
        """A row for each model, the baseline and each ablation. With a file, needs no project."""
        from kgbuilder.learning.evaluating import evaluate

        names = (
            model.split(",")
            if isinstance(model, str)
            else [n for m in model or () for n in m.split(",")]
        )
        return evaluate(self.path, file, names, options, self._progress)

    def examples(self, file: AnyPath | None = None, **options: Any) -> "tuple[Dataset, Resources]":
        """What `train` would learn from, and what its features would draw on."""
        from kgbuilder.learning.workbench import Options, Workbench

        bench = Workbench(self.path, Options(**options))
        return bench.dataset(file), bench.resources

    def predict(self, file: AnyPath, model: str = "maxent") -> "pd.DataFrame":
        """A saved model's label for each row of a table."""
        from kgbuilder.learning.models import predict

        self._graph()
        return frame(predict(self.path, file, model), ["text", "word", "prediction", "score"])
