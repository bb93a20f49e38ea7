"""Gives each collocation the score of the geometry model that was last trained."""

from collections.abc import Iterator
from pathlib import Path

from classifiers.saving import Model
from kgbuilder.corpus.index import Corpus
from kgbuilder.learning import models, sentences
from kgbuilder.text.script import has_han
from ontology.exchange.labels import name_of
from ontology.store.layers import Facts
from ontology.terms import MKG, number, statement, value_of


def grades(project: Path, name: str, facts: Facts, corpus: Corpus) -> Iterator[str]:
    """Only for the languages that the model has seen. `facts` and `corpus` are not yet stored."""
    bench = models.workbench_for(project, name)
    bench.facts = facts
    if not bench.options.corpus:
        bench.corpus = corpus
    model = Model.load(models.path_of(project, name), bench.resources)
    seen = {has_han(use.key) for use in model.data.uses}
    pairs = {
        term: (form, value_of(word))
        for term, word in facts.pairs(MKG.collocate)
        if has_han(form := name_of(facts, facts.value(term, MKG.seed))) in seen
    }
    scores = models.scores(model, sentences.from_pairs(list(pairs.values()))) if pairs else []
    for term, score in zip(pairs, scores, strict=True):
        yield statement(term, MKG.metaphoricity, number(score or 0.0))
