"""Runs a function over shards: here, in worker processes, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from typing import Any, TypeVar

from kgbuilder.startup import without_pandas
from ontology.errors import MetaphorKGError

Task = TypeVar("Task")
Result = TypeVar("Result")
Workers = int | str | None
"""A number of processes, the address of a Dask scheduler, or None for one process a core."""
_PATIENCE = 15
"""Seconds to wait for a scheduler, and for its first worker."""


def chosen(count: int | None, scheduler: str | None) -> Workers:
    if count is not None and (scheduler or not isinstance(count, int) or count < 1):
        raise MetaphorKGError(
            "--workers must be a whole number from 1 up, and does not go with --scheduler."
        )
    return scheduler or count


def _in_order(submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int) -> Iterator[Any]:
    """Tasks are drawn only a little ahead, so that they can be streamed."""
    pending: deque[Any] = deque()
    for task in tasks:
        pending.append(submit(task))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def in_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """For the detectors: one batch is prepared in Python while a network reads another."""
    with ThreadPoolExecutor(2) as threads:
        yield from _in_order(lambda task: threads.submit(function, task), tasks, 2)


def run(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: Workers
) -> Iterator[Result]:
    """The results in order."""
    if isinstance(workers, str):
        yield from _on_cluster(function, tasks, workers)
        return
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
    try:
        yield from _in_order(
            lambda task: executor.submit(function, task), chain(first, tasks), 2 * workers
        )
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenProcessPool):
            remedy = "If memory ran out, try again with fewer --workers."
            raise MetaphorKGError("A worker process was stopped.", remedy) from error
        raise


def _on_cluster(
    function: Callable[[Task], Result], tasks: Iterable[Task], address: str
) -> Iterator[Result]:
    """Dask gives a dead worker's tasks to another, so a task must bear being run twice."""
    if not find_spec("distributed"):
        raise MetaphorKGError(
            "--scheduler needs Dask.", 'Install it with: pip install "metaphorkg[dask]"'
        )
    from distributed import Client, KilledWorker

    remedy = (
        "Start `dask scheduler`, and `dask worker ADDRESS` where the project's folder can be seen."
    )
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MetaphorKGError(f"No Dask scheduler answers at {address}.", remedy) from error
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
            ahead = 2 * sum(client.nthreads().values())
            # Wrapped, a task is not taken apart in search of Dask's own keys.
            yield from _in_order(
                lambda task: client.submit(partial(function, task), pure=False), tasks, ahead
            )
        except (TimeoutError, KilledWorker, CancelledError) as error:
            raise MetaphorKGError(
                f"The cluster at {address} has no worker that lasts.", remedy
            ) from error
