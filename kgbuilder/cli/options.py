"""Options that several commands take. Left out, each is as in the last build."""

from typing import Annotated

from typer import Option

from ontology.errors import MetaphorKGError

Top = Annotated[int | None, Option(metavar="N", help="Collocates kept for a word; 0 is all. [20]")]
Span = Annotated[int | None, Option(metavar="N", help="Words on each side. [5]")]
Method = Annotated[
    str | None, Option(metavar="window|nearest", help="nearest: one content word on each side.")
]
MinCount = Annotated[
    int | None, Option(metavar="N", help="Fewest co-occurrences. [1 to 5, by the word's frequency]")
]
Idf = Annotated[
    float | None, Option(metavar="X", help="Drop words with a lower IDF. [by the corpus's size]")
]
KeepStopwords = Annotated[
    bool | None, Option("--keep-stopwords/--drop-stopwords", help="Count every word.")
]
Language = Annotated[str | None, Option(metavar="zh|en", help="[told by the script]")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp950. [detected]")]
Where = Annotated[
    list[str] | None,
    Option(metavar="COLUMN=VALUE", help="Only such documents; or part=body, part=comment."),
]
Timeout = Annotated[float, Option(metavar="SECONDS", help="Stop a query that takes longer.")]
Memory = Annotated[float, Option(metavar="GB", help="Stop a query that needs more.")]
Force = Annotated[bool, Option("--force", help="Go ahead although work may be lost.")]
Endpoint = Annotated[
    str | None, Option(metavar="URL", help="For llm, such as http://127.0.0.1:11434/v1.")
]
LlmModel = Annotated[str | None, Option(metavar="NAME", help="For llm: the model there.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes. [one for each core, up to 8]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]


def as_filter(conditions: list[str] | None, option: str = "--where") -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for condition in conditions or ():
        name, equals, value = condition.partition("=")
        if not equals:
            raise MetaphorKGError(
                f"{option} {condition} has no `=`.", "Write it as board=marriage."
            )
        where.setdefault(name.strip(), []).append(value.strip())
    return where
