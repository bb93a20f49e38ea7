"""The main job. All the slow work comes first, and then one transaction makes it count."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from kgbuilder import settings as project_file
from kgbuilder.building.derived import Derivation
from kgbuilder.building.options import Request
from kgbuilder.building.report import BuildReport, sizes
from kgbuilder.building.stated import Inputs
from kgbuilder.building.study import Study
from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.indexing import update_indexes
from kgbuilder.corpus.ingest import Ingest, Reading
from kgbuilder.corpus.manifest import Manifest
from kgbuilder.corpus.workers import Workers, chosen
from kgbuilder.detecting.context import Context
from kgbuilder.settings import GRAPH, Settings
from ontology.errors import MetaphorKGError, Problem
from ontology.lexicon.statements import update_bundled
from ontology.store.database import Store, transaction
from ontology.store.layers import Edit, Facts
from ontology.terms import MKG, RDFS, A, parts

Progress = Callable[[str], None]


def build(project: Path, request: Request, progress: Progress) -> BuildReport:
    workers = chosen(request.workers, request.scheduler)
    with _exclusively(project):
        exists = (project / project_file.FILE).is_file()
        settings = request.applied_to(Settings.read(project) if exists else Settings(), project)
        progress("Reading the sheets")
        with transaction(project / GRAPH, write=True, rehearsal=True) as store:
            inputs = Inputs(project, settings, request, store)
            manifest = _surviving(project, store, request, settings.seeds)
            inputs.apply(store)
            study = Study.of(store), Context.of(store)
        ingest = Ingest(project, manifest, progress)
        ingest.read(settings.corpus, workers)
        reading = ingest.reading
        derivation, copies = _derive(project, manifest, study, settings, workers, progress)
        reading.dropped += copies
        _refuse_empty(project, manifest, reading, request)
        progress("Saving the graph")
        with transaction(project / GRAPH, write=True) as store:
            outcomes = inputs.apply(store)
            update_bundled(store, inputs.scheme)
            _save(store, manifest, derivation)
        inputs.settings.write(project)
        absent = [seed.form for seed, hits in derivation.hits.items() if not hits]
        return BuildReport(
            reading,
            sizes(Corpus(project / "corpus", manifest)),
            outcomes,
            len(derivation.hits),
            absent,
            derivation.collocations,
            study[0].studies_lexicon,
            inputs.notes,
        )


def undo(project: Path, change: int | None, derived: Facts, progress: Progress) -> int:
    """If it changes what was counted, the corpus is counted again, without reading any file."""
    with _exclusively(project):
        with transaction(project / GRAPH, write=True, rehearsal=True) as store:
            manifest, before = Manifest.from_json(store.setting("corpus")), store.revision().change
            change = store.undo(change)
            stale = _outdates(store.edit(before + 1), derived)
            study = (Study.of(store), Context.of(store)) if stale else None
        derivation = None
        if study:
            derivation, _ = _derive(
                project, manifest, study, Settings.read(project), None, progress
            )
        with transaction(project / GRAPH, write=True) as store:
            store.undo(change)
            if derivation:
                _save(store, manifest, derivation)
        return change


def _outdates(edit: Edit, derived: Facts) -> bool:
    """Whether seeds come or go, or something goes that the derived layer only adds to."""
    added, removed = ([parts(line) for line in lines] for lines in (edit.add, edit.remove))
    seeds = (
        s
        for s, p, o in added + removed
        if o == MKG.SeedMetaphor or p in (MKG.form, RDFS.subClassOf)
    )
    gone = (s for s, p, _ in removed if p == A and derived.about(s))
    return any(not derived.value(subject, A) for subject in (*seeds, *gone))


def regrade(project: Path, model: str, grades: bool, progress: Progress) -> None:
    """After training: a model that grades collocations does so from now on."""
    with transaction(project / GRAPH) as store:
        if not grades and store.setting("grader") != model:
            return
    with _exclusively(project):
        with transaction(project / GRAPH, write=True) as store:
            store.set_setting("grader", model if grades else None)
            manifest = Manifest.from_json(store.setting("corpus"))
            study = Study.of(store), Context.of(store)
        derivation, _ = _derive(project, manifest, study, Settings.read(project), None, progress)
        with transaction(project / GRAPH, write=True) as store:
            _save(store, manifest, derivation)


def _derive(
    project: Path,
    manifest: Manifest,
    studied: tuple[Study, Context],
    settings: Settings,
    workers: Workers,
    progress: Progress,
) -> tuple[Derivation, Counter[str]]:
    root, (study, context) = project / "corpus", studied
    duplicates = update_indexes(root, manifest, study.protected(), workers, progress)
    progress("Counting collocations")
    derivation = Derivation(study, context, corpus := Corpus(root, manifest), workers)
    derivation.run(settings.counting)
    with transaction(project / GRAPH) as store:
        grader = store.setting("grader")
        layers = store.layers("bundled") if grader else None
    if layers and (project / "models" / f"{grader}.zip").is_file():
        from kgbuilder.learning.grading import grades  # scikit-learn is slow to import

        progress("Grading collocations")
        layers.computed.add(derivation.statements)
        facts = Facts(replace(layers, stated=study.stated).visible())
        derivation.statements += grades(project, grader, facts, corpus)
    return derivation, duplicates


def _save(store: Store, manifest: Manifest, derivation: Derivation) -> None:
    store.replace_layer("derived", derivation.statements)
    store.replace_layer("inferred", ())
    store.set_setting("corpus", manifest.as_json())
    store.set_setting("seeds", sorted(seed.key for seed in derivation.hits))


def _surviving(project: Path, store: Store, request: Request, sheets: Iterable[str]) -> Manifest:
    """The manifest without the files to remove. If `corpus/` was deleted, all is read again."""
    manifest = Manifest.from_json(
        store.setting("corpus") if (project / "corpus").is_dir() else None
    )
    for path in request.remove:
        if not any(
            (project / key).is_relative_to(path.resolve()) for key in (*manifest.files, *sheets)
        ):
            raise MetaphorKGError("No text or sheet of the project's came from here.", "", path)
    manifest.files = {k: v for k, v in manifest.files.items() if not request.removes(project / k)}
    return manifest


def _refuse_empty(project: Path, manifest: Manifest, reading: Reading, request: Request) -> None:
    problems = [*reading.problems[:50]]
    with_text = [project / key for key, file in manifest.files.items() if file["version"]]
    for path in request.corpus:
        if not any(file.is_relative_to(path.resolve()) for file in with_text):
            remedy = "It should hold text, CSV, xlsx, JSON, TEI, CoNLL-U or docx files."
            problems += (
                [] if reading.problems else [Problem("It holds no text.", remedy, str(path))]
            )
            raise MetaphorKGError.from_problems("Nothing was changed: a corpus is empty.", problems)
    if not manifest.vocabularies:
        problems.append(Problem("Name a file or folder with --corpus."))
        raise MetaphorKGError.from_problems("The project would have no corpus.", problems)


@contextmanager
def _exclusively(project: Path) -> Iterator[None]:
    """One build at a time. Whatever it wrote and did not commit is deleted when it ends."""
    made = [folder for folder in (project, *project.parents) if not folder.exists()]
    lock = FileLock(project / "cache" / "build.lock", timeout=0)
    if not (project / GRAPH).exists() and (project / project_file.FILE).exists():
        raise MetaphorKGError("The project's graph is missing.", "Restore it.", project / GRAPH)
    try:
        lock.acquire()
    except Timeout:
        raise MetaphorKGError("Another build is running.", "Wait for it.", project) from None
    try:
        yield
    finally:
        with suppress(MetaphorKGError), transaction(project / GRAPH) as store:
            Manifest.from_json(store.setting("corpus")).sweep(project / "corpus")
        lock.release()
        if (project / GRAPH).is_file() and not (project / GRAPH).stat().st_size:
            _unmake(project, made)


def _unmake(project: Path, made: list[Path]) -> None:
    """After a first build that failed."""
    (project / GRAPH).unlink()
    (project / "cache" / "build.lock").unlink(missing_ok=True)
    for folder in (project / "cache", project / "corpus", *made):
        with suppress(OSError):  # it holds files of the user's
            folder.rmdir()
