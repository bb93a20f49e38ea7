"""The errors that users see: each says where, why and what to do."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, with its place in a file when it has one."""

    cause: str
    remedy: str = ""
    file: str = ""
    row: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}, row {self.row}" if self.row else self.file
        text = f"{self.cause} {self.remedy}".strip()
        return f"{place}: {text}" if place else text


class MetaphorKGError(Exception):
    """The base of every error that is the user's to mend. It carries all its problems."""

    def __init__(
        self, cause: str, remedy: str = "", file: object = "", row: int | None = None
    ) -> None:
        super().__init__(cause)
        self.problems: tuple[Problem, ...] = (Problem(cause, remedy, str(file), row),)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    @classmethod
    def from_problems(cls, summary: str, problems: Iterable[Problem]) -> "MetaphorKGError":
        error = cls(summary)
        error.problems += tuple(problems)
        return error


class QueryError(MetaphorKGError):
    """A query that is malformed or not allowed."""


class QueryLimitError(MetaphorKGError):
    """A query that was stopped for its time or memory."""
