"""What `fast` takes from `bert`: its answers on much text, and its embeddings."""

import hashlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from detectors import labels
from detectors.passages import FORUMS, passages
from sklearn.decomposition import PCA
from tqdm import tqdm

from classifiers.detection import bert, encoders, fast
from classifiers.detection.lessons import Lesson
from classifiers.detection.outputs import METAPHOR, SOURCE, SOURCES, STAGE, TARGET
from classifiers.detection.pieces import Pieces
from classifiers.detection.quantising import read_weights
from classifiers.detection.reading import chance, read, softmax
from classifiers.detection.training.recurrent import PIECE, WORD
from classifiers.examples import Sentence
from classifiers.vectors import Array, unit, vectors
from kgbuilder.detecting import glossaries
from kgbuilder.detecting.windows import Window, windows
from kgbuilder.learning.files import read_labelled
from kgbuilder.text.passages import passages as cut_up

GLOSSARY = glossaries.bundled()
_WORDS = {"zh": (230_000, 110_000), "en": (330_000, 170_000)}
"""How much unlabelled text is read: from the forum, and from an encyclopedia or novels."""
_FORMAL = {"zh": 110_000, "en": 160_000}
"""And how much more of news and other edited prose."""
_TYPES = {"zh": (11_000, 4_200), "en": (9_000, 12_000)}


def _answers(sentences: Sequence[Sentence], language: str, stem: Path) -> list[tuple[Array, Array]]:
    """The teacher's probabilities for each sentence's words, and for its roles."""
    stamp = hashlib.sha256((fast.MODELS / f"bert-{language}.npz").read_bytes())
    teacher, answers = None, []
    for at in tqdm(range(0, len(sentences), 1000), stem.name, mininterval=30):
        own, key = sentences[at : at + 1000], stamp.copy()
        key.update(repr([sentence.words for sentence in own]).encode())
        if not (file := stem.with_name(f"{stem.name}-{key.hexdigest()[:12]}.npz")).is_file():
            teacher = teacher or bert.shipped(language)
            readings = read(teacher, GLOSSARY, own, by_character=language == "zh")
            words = np.concatenate([reading.logits for reading in readings])
            words[:, METAPHOR] = chance(np.concatenate([reading.odds for reading in readings]))
            for columns in (STAGE, SOURCE, TARGET):  # these were only ever taught for metaphors
                words[:, columns] = softmax(words[:, columns]) * words[:, [METAPHOR]]
            roles = softmax(np.concatenate([reading.roles for reading in readings]))
            sizes = np.cumsum([[len(r.odds), len(r.roles)] for r in readings], 0)[:-1]
            np.savez(
                file, words=words.astype(np.float16), roles=roles.astype(np.float16), sizes=sizes
            )
        with np.load(file) as kept:
            parts = (
                np.split(kept[name], kept["sizes"].reshape(-1, 2)[:, n])
                for n, name in enumerate(("words", "roles"))
            )
            answers += zip(*parts, strict=True)
    return answers


def with_teacher(lessons: Sequence[Lesson], language: str, stem: Path) -> list[Lesson]:
    """The teacher fills in whatever the labels leave open."""
    taught = []
    for lesson, (words, roles) in zip(
        lessons, _answers([x.sentence for x in lessons], language, stem), strict=True
    ):
        judged, wanted = lesson.weights > 0, lesson.wanted.copy()
        wanted[:, METAPHOR] = np.where(
            judged, 0.8 * wanted[:, METAPHOR] + 0.2 * words[:, METAPHOR], words[:, METAPHOR]
        )
        for columns in (STAGE, SOURCE, TARGET):
            wanted[:, columns] += (
                0.4 * words[:, columns] * ~wanted[:, columns].any(1, keepdims=True)
            )
        weights = np.where(judged, 1.5 * lesson.weights, np.float16(1))
        taught.append(
            Lesson(
                lesson.sentence,
                wanted,
                weights,
                roles if lesson.roles is None else 1.5 * lesson.roles,
            )
        )
    return taught


def _other_text(data: Path, language: str) -> list[str]:
    if language == "en":
        return [passage.text for passage in passages(data / "en/gutenberg", language)]
    files = sorted((data / "zh/drcd").glob("*.json"))
    articles = (article for file in files for article in json.loads(file.read_bytes())["data"])
    prose = (paragraph["context"] for article in articles for paragraph in article["paragraphs"])
    lyrics = (row["context"] for row in json.loads((data / "zh/cmdag/val_data.json").read_bytes()))
    return [
        text
        for whole in (*prose, *lyrics)
        for text in re.findall("[^。！？\n]{8,}[。！？]?", whole)
    ]


def _formal_text(data: Path, language: str, taken: set[str]) -> list[str]:
    """In English, the texts of the other public sets, without their labels."""
    if language == "zh":
        return [text for text in _other_text(data, language) if text not in taken]
    files = [
        path
        for name in ("reuters5", "pets", "sengupta", "mohx")
        for path in sorted((data / "en" / name).glob("*"))
        if path.suffix in (".csv", ".jsonl")
    ]
    texts = {use.sentence.text for path in files for use in read_labelled(path).uses}
    return [own for text in sorted(texts) for _, own in cut_up(" ".join(text.split()), language)]


def _most_telling(texts: list[str], language: str, size: int) -> list[Window]:
    """Sentences with the lexicon's rarer entries come first, so that each is seen in many uses."""
    texts = random.Random(0).sample(texts := sorted(set(texts)), min(len(texts), 60_000))
    cut = [
        w
        for w in windows(texts, glossaries.protected(GLOSSARY))
        if w.language == language and 4 <= len(w.keys) <= 50
    ]
    seen, ranks, lots = Counter[str](), [], random.Random(1)
    for window in cut:
        seen.update(keys := [match.key for match in GLOSSARY.matches(window)])
        ranks.append(min([*(seen[key] for key in keys), lots.uniform(0, 150)]))
    ordered = [cut[row] for row in np.argsort(ranks, kind="stable")]
    return ordered[: np.searchsorted(np.cumsum([len(w.keys) for w in ordered]), size)]


def unlabelled(data: Path, language: str, work: Path) -> list[Lesson]:
    """No post of the development set is read, and no passage that has labels."""
    items = list(labels.forum(data, language))
    known = {item.text for item in items}
    posts = passages(data / FORUMS[language], language)
    forum = [p.text for p in posts if not labels.is_development(p.document) and p.text not in known]
    sources = zip((forum, _other_text(data, language)), _WORDS[language], strict=True)
    cut = [window for texts, size in sources for window in _most_telling(texts, language, size)]
    more = _most_telling(
        _formal_text(data, language, {w.text for w in cut}), language, _FORMAL[language]
    )
    answers = [pair for own in (cut, more) for pair in _answers(own, language, work / "unlabelled")]
    return [
        Lesson(
            window,
            words * np.r_[1, [0.5] * (words.shape[1] - 1)].astype(np.float16),
            np.ones(len(words), np.float16),
            roles,
        )
        for window, (words, roles) in zip(cut + more, answers, strict=True)
    ]


def entries(language: str) -> list[Lesson]:
    """Each word of the lexicon alone, with its source: they teach the source of words like them."""
    senses = [own[0] for key, own in GLOSSARY.senses.items() if key.isascii() == (language == "en")]
    lessons = []
    for window in windows([sense.form for sense in senses], glossaries.protected(GLOSSARY)):
        top = GLOSSARY.top(senses[window.line].source)
        if window.language == language and top is not None:
            lessons.append(lesson := Lesson.blank(replace(window, document="entry")))
            lesson.wanted[:, SOURCE.start + top] = 1 / len(window.keys)
    return lessons


def starting_point(
    lessons: Sequence[Lesson], language: str
) -> tuple[fast.Vocabulary, Array, Array, Array]:
    """The vocabulary, the source domains' centroids, and embeddings cut down from the encoder's."""
    keys = Counter(key for lesson in lessons for key in lesson.sentence.keys)
    forms = Counter(
        "".join(keys.elements())
        if language == "zh"
        else (w.lower().replace("’", "'") for x in lessons for w in x.sentence.words)
    )
    words, pieces = (
        [k for k, n in own.most_common(size) if n > 1]
        for own, size in zip((keys, forms), _TYPES[language], strict=True)
    )
    folder = encoders.folder_of(language)
    table, encode = (
        read_weights(folder)["embeddings.word_embeddings.weight"],
        Pieces(folder, language).encode,
    )

    def reduced(types: list[str], size: int) -> Array:
        rows = [table[encode(" " * (language == "en") + each)].mean(0) for each in types]
        return 0.4 * PCA(size, whiten=True, random_state=0).fit_transform(unit(np.array(rows)))

    plain = defaultdict(list)
    for key, domains in GLOSSARY.literal.items():
        for domain in domains:
            plain[GLOSSARY.top(domain)].append(key)
    centroids = unit(np.array([vectors(plain[top]).mean(0) for top in range(len(SOURCES))]))
    return (
        fast.Vocabulary(words, pieces, language),
        centroids,
        reduced(words, WORD) / 2,
        reduced(pieces, PIECE),
    )
