"""Small labelled sets for the tests. They show that the code works, and measure nothing."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from classifiers.examples import Dataset, Task, Use
from classifiers.knowledge.resources import Resources
from classifiers.knowledge.space import Space
from kgbuilder.learning.labels import with_sets
from kgbuilder.learning.resources import bundled_facts, graph_of
from kgbuilder.learning.sentences import from_tokens

THINGS = "bridge roof tower wall barn shed".split()
IDEAS = "marriage trust friendship hope romance faith".split()
VERBS = "collapsed burned crumbled cracked shook".split()
ROWS = [
    (f"Their {noun} {verb} at last", verb, noun) for verb, noun in product(VERBS, THINGS + IDEAS)
]


@cache
def recognition():
    texts = [text for text, *_ in ROWS]
    uses = [Use(sentence, 2) for sentence in from_tokens([t.split() for t in texts], texts)]
    return Dataset(Task.RECOGNITION, uses, np.array([int(noun in IDEAS) for *_, noun in ROWS]))


def labelled():
    sets = [
        ["idea" if noun in IDEAS else "thing", *["fire"] * (verb == "burned")]
        for _, verb, noun in ROWS
    ]
    return with_sets(recognition().uses, sets, "")


def rated():
    data = recognition()
    return replace(data, task=Task.RATINGS, y=1.5 + 4.0 * data.y)


def table(label=lambda verb, noun: int(noun in IDEAS), column="label"):
    return f"text,word,{column}\n" + "".join(f"{t},{v},{label(v, n)}\n" for t, v, n in ROWS)


RESOURCES = Resources(
    lambda: graph_of(bundled_facts()),
    lambda: Space.from_sentences(use.sentence for use in recognition().uses),
)
