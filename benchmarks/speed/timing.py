"""Timing an action or a command, and printing the row."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

COMMAND = Path(sys.executable).with_name("metaphorkg")


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def program(*line: object, repeats: int = 1) -> float:
    return seconds(
        lambda: subprocess.run(list(map(str, line)), check=True, capture_output=True), repeats
    )


def command(*arguments: object, repeats: int = 1) -> float:
    return program(COMMAND, *arguments, repeats=repeats)


def with_memory(*arguments: object) -> tuple[float, str]:
    """Also the most that any one of its processes held, with and without the files that it
    mapped."""
    start, resident, own = time.perf_counter(), 0, 0
    process = psutil.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            for memory in (each.memory_info() for each in (process, *process.children(True))):
                resident, own = max(resident, memory.rss), max(own, memory.rss - memory.shared)
        time.sleep(0.2)
    assert not process.returncode
    return (
        time.perf_counter() - start,
        f"{own / 1e9:.2f} GB a process; {resident / 1e9:.2f} with mapped files",
    )


@contextmanager
def serving(*arguments: object) -> Iterator[str]:
    """The address that the command prints."""
    with subprocess.Popen(
        [COMMAND, *map(str, arguments), "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(
                word
                for line in process.stderr
                for word in line.split()
                if word.startswith("http://")
            )
        finally:
            process.kill()


def show(what: str, ours: float, remark: str = "", **peers: float) -> None:
    beside = [
        f"{name}: {theirs:.3g} s, {theirs / ours:.1f}× as long" for name, theirs in peers.items()
    ]
    print(f"| {what} | {ours:.3g} s | {'; '.join(filter(None, [*beside, remark]))} |", flush=True)
