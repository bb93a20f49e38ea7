"""Runs a function over shards, in worker processes when there are enough of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from kgbuilder.startup import without_pandas
from ontology.errors import MetaphorKGError

Task = TypeVar("Task")
Result = TypeVar("Result")


def run(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int | None
) -> Iterator[Result]:
    """The results in order. Tasks are drawn only a little ahead, so that they can be streamed."""
    tasks = iter(tasks)
    first = list(islice(tasks, 3))
    # Two shards are done here in the time that workers take to start.
    if len(first) < (2 if workers else 3) or workers == 1:
        yield from map(function, chain(first, tasks))
        return
    # loky needs neither fork nor a `__main__` guard in the user's script.
    from loky import BrokenProcessPool, cpu_count, get_reusable_executor

    workers = workers or min(cpu_count(), 8)
    executor = get_reusable_executor(workers, timeout=20, initializer=without_pandas)
    pending: deque[Future[Result]] = deque()
    try:
        for task in chain(first, tasks):
            pending.append(executor.submit(function, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenProcessPool):
            remedy = "If memory ran out, try again with fewer --workers."
            raise MetaphorKGError("A worker process was stopped.", remedy) from error
        raise
