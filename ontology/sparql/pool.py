"""Runs queries in worker processes, and kills one that takes too much time or memory.

Workers are plain subprocesses: they need no fork, no signals and no `__main__` guard.
"""

import pickle
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

import psutil

from ontology.errors import MetaphorKGError, QueryError, QueryLimitError
from ontology.sparql.messages import Answer, Request

TIMEOUT = 30.0
MEMORY_GB = 4.0
MAX_WORKERS = 4


class _Worker:
    def __init__(self, path: Path) -> None:
        # -P keeps the user's folder, which may well hold an `ontology.py`, off the import path.
        command = [sys.executable, "-P", "-m", "ontology.sparql.worker", str(path)]
        pipe = subprocess.PIPE
        self.process = psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._replies: SimpleQueue[object] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with cast(IO[bytes], self.process.stdout) as output:
            try:
                while True:
                    self._replies.put(pickle.load(output))
            except (EOFError, OSError, pickle.UnpicklingError):
                self._replies.put(
                    QueryLimitError("The query worker stopped unexpectedly.", _SIMPLER)
                )

    def ask(self, request: Request, timeout: float, memory_gb: float) -> Answer:
        requests = cast(IO[bytes], self.process.stdin)
        with suppress(OSError):  # a dead worker is reported by the listener
            pickle.dump(request, requests)
            requests.flush()
        reply = self._replies.get()  # loading the graph is not the query's time
        deadline, loaded = time.monotonic() + timeout, self._memory()
        while reply is None:
            with suppress(Empty):
                reply = self._replies.get(timeout=0.05)
            if reply is None and time.monotonic() > deadline:
                cause = f"The query timed out after {timeout:g} s."
                raise QueryLimitError(cause, f"{_SIMPLER} Or raise --timeout.")
            if reply is None and self._memory() - loaded > memory_gb * 2**30:
                cause = f"The query needed more than {memory_gb:g} GB of memory."
                raise QueryLimitError(cause, f"{_SIMPLER} Or raise --memory.")
        if isinstance(reply, MetaphorKGError):
            raise reply
        return cast(Answer, reply)

    def _family(self) -> list[psutil.Process]:
        # In a virtual environment on Windows, the interpreter is the child of a launcher.
        return [*self.process.children(), self.process] if psutil.WINDOWS else [self.process]

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def stop(self) -> None:
        with suppress(psutil.Error, OSError):
            for process in self._family():
                process.kill()
            self.process.wait()
            cast(IO[bytes], self.process.stdin).close()


_SIMPLER = "Join every pattern to the others by a variable, or add a LIMIT."


class QueryPool:
    """Safe to share between threads. A second worker starts only while the first is busy."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[_Worker] = []
        self._slots = threading.Semaphore(MAX_WORKERS)
        weakref.finalize(self, _stop, self._idle)

    def ask(
        self, request: Request, timeout: float = TIMEOUT, memory_gb: float = MEMORY_GB
    ) -> Answer:
        with self._slots:
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = _Worker(self._path)
            try:
                answer = worker.ask(request, timeout, memory_gb)
            except QueryError:
                self._idle.append(worker)
                raise
            except BaseException:
                worker.stop()
                raise
            self._idle.append(worker)
            return answer

    def close(self) -> None:
        _stop(self._idle)


def _stop(workers: list[_Worker]) -> None:
    while workers:
        workers.pop().stop()
