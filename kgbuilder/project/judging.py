"""`Project`: judgements, samples, agreement, domains and the report."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgbuilder.project.base import Base, frame
from kgbuilder.settings import AnyPath
from ontology.errors import MetaphorKGError

if TYPE_CHECKING:
    import pandas as pd

    from kgbuilder.judging.queue import Offer
    from kgbuilder.judging.seeds import NewSeed
    from kgbuilder.reporting.material import Material

Words = str | Iterable[str]


def _several(given: Words) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


class JudgingMethods(Base):
    def judge(
        self,
        id: Words | None = None,
        *,
        coder: str,
        final: bool = False,
        retract: bool = False,
        **said: Any,
    ) -> int | None:
        """Say the same of one or several items. Returns the change's number, or None for no change.

        Instead of ids: `word` with `sentence` or `collocate`, or `document` with `start` and `end`.
        """
        ids = [None] if id is None else _several(id)
        return self.judge_all(
            [said | {"id": each} for each in ids], coder=coder, final=final, retract=retract
        )

    def judge_all(
        self,
        judgements: Iterable[Mapping[str, Any]],
        *,
        coder: str,
        final: bool = False,
        retract: bool = False,
        by_model: bool = False,
    ) -> int | None:
        """Each has the keywords of `judge`. They are saved as one change set, or not at all."""
        from kgbuilder.judging import requests
        from kgbuilder.judging.opinions import Writer

        wanted = list(judgements)
        corpus = self.lookup().corpus if any(each.get("document") for each in wanted) else None
        with self._writing() as (store, view):
            writer = Writer(view, coder, final=final, by_model=by_model)
            return requests.judge(store, writer, view, corpus, wanted, retract=retract)

    def judgements(self, coder: str | None = None) -> "pd.DataFrame":
        from kgbuilder.judging.vocabulary import JUDGEMENT_COLUMNS, judgement_row

        view = self.view()
        own = (j for j in view.judgements if not coder or j.coder.casefold() == coder.casefold())
        table = frame((judgement_row(view, each) for each in own), JUDGEMENT_COLUMNS)
        return table.astype({"start": "Int64", "end": "Int64"}).drop(
            columns=[] if view.scheme.stages else ["stages"]
        )

    def add_seeds(
        self,
        words: "str | Iterable[str | NewSeed]" = (),
        *,
        source: str | None = None,
        target: str | None = None,
        from_collocates: bool = False,
    ) -> list[str]:
        """Returns the new ones. `from_collocates` takes those that people found metaphorical."""
        from kgbuilder.judging import seeds
        from kgbuilder.sheets.rows import require_word

        given = [words] if isinstance(words, str) else list(words)
        with self._writing() as (store, view):
            given += seeds.metaphorical_collocates(view) if from_collocates else []
            own = [seeds.NewSeed(w, source, target) if isinstance(w, str) else w for w in given]
            wanted = {require_word(seed.word): seed for seed in own}
            new = seeds.not_yet_seeds(view, wanted)
            seeds.add_seeds(store, [wanted[word] for word in new])
        return new

    def offers(
        self,
        method: str = "queue",
        size: int = 20,
        *,
        words: Words = (),
        seed: int = 0,
        skipped: Collection[str] = (),
    ) -> "list[Offer]":
        """What the queue would hand out next. Nothing is recorded."""
        from kgbuilder.judging.handouts import Request, offers

        request = Request(method, size, words=tuple(_several(words)), seed=seed)
        return offers(request, self.view(), self.lookup(), self._context, skipped)[0]

    def sample(
        self,
        file: AnyPath | None = None,
        *,
        method: str = "random",
        size: int = 200,
        by: str | None = None,
        words: Words = (),
        where: Mapping[str, object] | None = None,
        seed: int = 0,
    ) -> "pd.DataFrame":
        """Draw what is to be judged, record the draw, and perhaps write it as a coder's .xlsx."""
        from kgbuilder.judging import handouts

        request, lookup = (
            handouts.Request(method, size, by, tuple(_several(words)), where, seed),
            self.lookup(),
        )
        path = handouts.new_workbook(file) if file else None
        self._progress("Choosing")
        offers, sample = handouts.offers(request, self.view(), lookup, self._context)
        with self._writing() as (store, view):
            sheet = handouts.record(store, view, offers, sample, path)
        return frame(*handouts.as_rows(sheet), method=sample.method if sample else method)

    def agreement(self, coders: Words = (), *, with_models: bool = False) -> "pd.DataFrame":
        """A row for each layer, before adjudication."""
        from kgbuilder.judging import agreement

        return agreement.as_frame(
            agreement.layers(self.view(), _several(coders), with_models=with_models)
        )

    def disagreements(
        self, coders: Words = (), *, with_models: bool = False, sheet: AnyPath | None = None
    ) -> "pd.DataFrame":
        """Those still to settle. `sheet` writes them as an adjudicator's .xlsx."""
        from kgbuilder.judging import agreement, handouts
        from kgbuilder.judging.items import item_id

        view = self.view()
        found = agreement.disputes(
            agreement.layers(view, _several(coders), with_models=with_models)
        )
        if sheet and found:
            handouts.new_workbook(sheet).write_bytes(
                handouts.for_adjudicator(view, found).as_xlsx()
            )
        rows = (
            [
                item_id(view, d.item),
                d.item.word,
                d.item.sentence or d.item.collocate,
                layer,
                agreement.summary(d),
            ]
            for layer, d in found
        )
        return frame(rows, ["id", "word", "sentence", "layer", "said"])

    def domains(
        self,
        name: str | None = None,
        *,
        rename: str | None = None,
        merge_into: str | None = None,
        move_under: str | None = None,
    ) -> "pd.DataFrame":
        """List the domains; or change one, and give its row, or that of the one it was
        merged into."""
        from kgbuilder.judging import domains, vocabulary

        steps = [
            (verb, change, to)
            for verb, change, to in (
                ("Rename {} to {}", domains.rename, rename),
                ("Merge {} into {}", domains.merge, merge_into),
                ("Move {} under {}", domains.move, move_under),
            )
            if to is not None
        ]
        if len(steps) > bool(name):
            raise MetaphorKGError(
                "Name one domain, and one of --rename, --merge-into and --move-under."
            )
        for verb, change, to in steps:
            with self._writing() as (store, view):
                store.commit(change(view, name or "", to), verb.format(name, to))
        view = self.view()
        table = frame(vocabulary.domain_rows(view), vocabulary.DOMAIN_COLUMNS)
        return (
            table[table["domain"] == vocabulary.domain_name(view, domains.find(view, name))]
            if name
            else table
        )

    def material(self) -> "Material":
        """The seeds and their metaphorical uses, as the report counts them."""
        from kgbuilder.reporting.material import Material

        view, corpus, kept = self.view(), self.lookup().corpus, self._material
        if not kept or kept.view is not view or kept.corpus is not corpus:
            kept = self._material = Material(view, corpus)
        return kept

    def report(self, folder: AnyPath, *, by: str | None = None) -> Path:
        """Write the page, tables and figures. `by` is the metadata to compare. Returns the page."""
        from kgbuilder.reporting import report

        target, material = Path(folder).expanduser(), self.material()
        if target.is_file():
            raise MetaphorKGError("This is a file, and the report needs a folder.", "", target)
        found = list(
            report.sections(
                self.path, material, self.lookup(), self._context().detector(), by, self._progress
            )
        )
        report.save(
            target, report.files(f"Metaphors in {self.path.name}", material, found, self._progress)
        )
        for lack in dict.fromkeys(
            line for section in found for line in section.missing if "font" in line
        ):
            warnings.warn(lack, stacklevel=2)
        return target / report.PAGE
