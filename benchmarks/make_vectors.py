"""Makes `classifiers/models/vectors.npz`. Needs torch and transformers.

METAPHORKG_DATA=… python benchmarks/make_vectors.py
"""

import csv
import os
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPRegressor
from transformers import AutoModel, AutoTokenizer

from classifiers.vectors import FILE, unit
from kgbuilder.reading.corpus import list_files, read_documents
from kgbuilder.reading.documents import Source
from kgbuilder.text.overlay import Protected
from kgbuilder.text.script import has_han
from kgbuilder.text.search import collocate_key, lexicon_keys, word_keys
from kgbuilder.text.segment import tokenise

DATA = Path(os.environ["METAPHORKG_DATA"])
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 96


def corpus_words(language: str, *folders: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for path in (path for folder in folders for path in list_files(DATA / folder)[0]):
        texts = [u.text for d in read_documents(Source(path, path.name)) for u in d.units]
        for row in tokenise(texts, language, Protected((), ()))[0].types.to_pylist():
            counts[row["key"]] += row["count"] * row["key"].isalpha()
    return counts


def vocabularies(rated: list[str]) -> tuple[list[str], list[str]]:
    """No labelled corpus has a say in which words are listed."""
    package = find_spec("jieba")
    entries = Path(package.origin).with_name("dict.txt").read_text(encoding="utf-8").splitlines()
    listed = [(word, int(count)) for word, count, tag in map(str.split, entries) if tag != "nr"]
    common = [word for word, count in listed if count >= (3 if len(word) == 1 else 100)]
    forums = corpus_words("zh", "zh/ptt-boy-girl")
    chinese = {*word_keys(common), *(w for w, n in forums.items() if n >= 4)}
    chinese |= {key for key in lexicon_keys().values() if len(key) <= 4}
    books = corpus_words("en", "en/reddit", "en/gutenberg")
    english = {*map(collocate_key, rated), *(w for w, n in books.items() if n >= 5)}
    return sorted(filter(has_han, chinese)), sorted(filter(str.isascii, english))


def encode(words: list[str]) -> np.ndarray:
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    order = np.argsort([len(ids) for ids in tokenizer(words)["input_ids"]], kind="stable")
    encoded = np.zeros((len(words), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for batch in np.array_split(order, len(words) // 256):
            given = tokenizer([words[at] for at in batch], padding=True, return_tensors="pt")
            states = model(**given).last_hidden_state
            encoded[batch] = (states * given["attention_mask"][..., None]).sum(1).numpy()
    encoded = unit(encoded)
    return encoded - encoded.mean(0)  # each language is centred, which aligns the two


def main() -> None:
    with next((DATA / "en/brysbaert").glob("*.txt")).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        norms = {
            r["Word"].lower(): (float(r["Conc.M"]) - 1) / 4 for r in rows if r["Word"].isalpha()
        }
    chinese, english = vocabularies(list(norms))
    keys, full = chinese + english, np.vstack([encode(chinese), encode(english)])
    rated = [row for row, key in enumerate(keys) if key in norms]
    train, test = train_test_split(rated, test_size=0.1, random_state=0)
    ratings, scaled = np.array([norms.get(key, 0) for key in keys]), full / full.std()
    network = MLPRegressor(hidden_layer_sizes=[256], alpha=0.5, early_stopping=True, random_state=0)
    predicted = network.fit(scaled[train], ratings[train]).predict(scaled).clip(0, 1)
    r = np.corrcoef(predicted[test], ratings[test])[0, 1]
    print(f"{len(chinese):,} Chinese and {len(english):,} English words; concreteness r = {r:.3f}")
    pca = PCA(DIMENSIONS, random_state=0)
    reduced = pca.fit_transform(full) / pca.explained_variance_**0.25  # half whitened
    np.savez_compressed(
        FILE,
        keys=np.frombuffer("\n".join(keys).encode(), np.uint8),
        vectors=np.rint(unit(reduced) * 80).astype(np.int8),
        concreteness=np.rint(predicted * 255).astype(np.uint8),
    )


if __name__ == "__main__":
    main()
