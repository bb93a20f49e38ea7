"""What a build did, as data and in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kgbuilder.corpus.index import Corpus
from kgbuilder.corpus.ingest import Reading
from ontology.store.merge import Outcome

_LANGUAGES = {"zh": "Chinese", "en": "English"}


@dataclass(frozen=True)
class Size:
    documents: int
    comments: int
    words: int


def sizes(corpus: Corpus) -> dict[str, Size]:
    return {
        language: Size(
            part.document_count,
            sum(int((shard.units["part"] > 0).sum()) for shard in part.shards),
            sum(len(shard.tokens.words) for shard in part.shards),
        )
        for language, part in corpus.languages.items()
    }


@dataclass(frozen=True)
class BuildReport:
    reading: Reading
    corpus: dict[str, Size]
    sheets: list[Outcome]
    seeds: int
    seeds_without_hits: list[str]
    collocations: int
    studies_lexicon: bool
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join([self.summary, *self.warnings])

    @property
    def summary(self) -> str:
        return "\n".join([*self._corpus_lines(), *self._graph_lines()])

    @property
    def warnings(self) -> list[str]:
        """The files and rows that could not be read, among other things."""
        return [
            *map(str, self.reading.problems),
            *self.notes,
            *(n for s in self.sheets for n in s.notes),
        ]

    def _corpus_lines(self) -> Iterator[str]:
        reading = self.reading
        unchanged = f"; {reading.unchanged:,} unchanged" if reading.unchanged else ""
        yield f"Read {counted(reading.files, 'file')}{unchanged}."
        for language, size in self.corpus.items():
            comments = f" with {counted(size.comments, 'comment')}" if size.comments else ""
            documents = counted(size.documents, f"{_LANGUAGES[language]} document")
            yield f"Corpus: {documents}{comments}, {counted(size.words, 'word')}."
        if dropped := Counter(+reading.dropped).most_common():
            yield "Dropped:"
            yield from (f"  {count:>8,}  {reason}" for reason, count in dropped)
        if reading.unknown:
            yield f"Not read as corpus files: {listed(reading.unknown, 5)}"
        if reading.missing:
            yield f"Kept the text of {counted(reading.missing, 'file')} that moved; see --remove."

    def _graph_lines(self) -> Iterator[str]:
        for sheet in self.sheets:
            changes = f"{len(sheet.added):,} statements added, {len(sheet.removed):,} removed"
            yield f"{sheet.file}: {changes if sheet.change else 'no change'}."
            yield from (f"  Not applied: {conflict}" for conflict in sheet.conflicts)
        source = " from the model-labelled lexicon" if self.studies_lexicon else ""
        collocations = counted(self.collocations, "collocation")
        yield f"Graph: {counted(self.seeds, 'seed')}{source}, {collocations}."
        if self.seeds_without_hits:
            absent = counted(len(self.seeds_without_hits), "seed")
            yield f"No hits for {absent}: {', '.join(self.seeds_without_hits)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
