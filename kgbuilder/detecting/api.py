"""`detect`: a row for each line, from the model that was named."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from classifiers.detection.encoders import user_cache
from kgbuilder.corpus.workers import in_threads
from kgbuilder.detecting.context import Context
from kgbuilder.detecting.detector import Metaphor, Options
from kgbuilder.reading.documents import MAX_DOCUMENT
from ontology.errors import MetaphorKGError

Row = dict[str, Any]
Finder = Callable[[Sequence[str], Options], list[list[Metaphor]]]
_BATCH = 60_000
"""Characters that are read together."""


@cache
def bundled() -> Context:
    return Context.bundled()


@cache
def _bundled_finder(model: str) -> Finder:
    return finder(model, bundled(), None)


def finder(model: str, context: Context, project: Path | None, **llm: Any) -> Finder:
    """`bert` is the shipped one, unless the project has trained one under that name."""
    if model == "fast":
        return context.detector()
    if model == "llm":
        return _labeller(context, project, **llm)
    if project and (model != "bert" or (project / "models/bert.zip").is_file()):
        from kgbuilder.detecting.trained import trained_detector

        return trained_detector(project, model, context)
    if model != "bert":
        remedy = "Try fast, bert or llm; or with -p, a model that the project has trained."
        raise MetaphorKGError(f"There is no detector {model!r}.", remedy)
    from classifiers.detection import blend

    return context.detector(blend.shipped)


def _labeller(
    context: Context,
    project: Path | None,
    endpoint: str | None = None,
    llm_model: str | None = None,
    with_list: bool = True,
) -> Finder:
    from kgbuilder.detecting.chat import Chat, Endpoint
    from kgbuilder.detecting.llm import Labeller

    cache = (project / "cache" if project else user_cache()) / "llm.sqlite"
    chat = Chat(Endpoint.named(endpoint, llm_model), cache)
    return Labeller(chat, context.glossary, context.stages, with_list)


def _batches(text: str | Iterable[str], size: int) -> Iterator[list[str]]:
    batch, held = list[str](), 0
    for line in (
        re.split("\r\n|\r|\n", text.removesuffix("\n").removesuffix("\r"))
        if isinstance(text, str)
        else text
    ):
        if not isinstance(line, str) or len(line) > MAX_DOCUMENT:
            cause = f"A line must be text, of at most {MAX_DOCUMENT:,} characters: {line!r:.40}."
            raise MetaphorKGError(cause, "In a data frame, fill blanks first: column.fillna('').")
        batch.append(line)
        if (held := held + len(line) + 1) >= size:
            yield batch
            batch, held = [], 0
    yield from [batch] * bool(batch)


def rows(text: str | Iterable[str], find: Finder, options: Options) -> Iterator[Row]:
    """They come as they are found, so a file of any size can be read."""
    if options.threshold is not None and not 0 < options.threshold < 1:
        raise MetaphorKGError(f"--threshold must lie between 0 and 1, not {options.threshold}.")
    # A language model is asked one line at a time, so that its rows come as they are answered.
    each, size = (map, 1) if hasattr(find, "unusable") else (in_threads, _BATCH)
    for batch, found in each(lambda lines: (lines, find(lines, options)), _batches(text, size)):
        yield from (
            {"text": line, "metaphors": own} for line, own in zip(batch, found, strict=True)
        )
    if count := getattr(find, "unusable", 0):
        warnings.warn(
            f"The language model's answer could not be used, or only in part, for {count:,} "
            f"sentence{'s' * (count > 1)}.",
            stacklevel=2,
        )


def finder_without_project(model: str, **llm: Any) -> Finder:
    return finder(model, bundled(), None, **llm) if model == "llm" else _bundled_finder(model)


def detect(
    text: str | Iterable[str],
    *,
    model: str = "fast",
    pretokenized: bool = False,
    all_words: bool = False,
    threshold: float | None = None,
    **llm: Any,
) -> list[Row]:
    """A row for each line of a text, or for each of several texts: its `text` and `metaphors`.

    For `model="llm"`, give `endpoint` and `llm_model`, and if you wish `with_list=False`.
    """
    return list(
        rows(
            text, finder_without_project(model, **llm), Options(pretokenized, all_words, threshold)
        )
    )
