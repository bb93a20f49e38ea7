"""The methods paragraph, from the project's real settings."""

from importlib.metadata import version

from kgbuilder.corpus.collocations import Search
from kgbuilder.lookup import Lookup
from kgbuilder.reporting.material import LANGUAGES, Material
from kgbuilder.reporting.parts import Section, listed
from ontology.terms import MKG, value_of

_SEGMENTED = {
    "zh": (
        "Chinese was segmented with rjieba {rjieba} on a Simplified copy made by OpenCC "
        "{opencc}, unless it came segmented"
    ),
    "en": "English was lemmatised with LemmInflect {lemminflect}",
}
_SCHEMES = {"levinger": "Levinger's (1980) five stages", "knapp": "Knapp's ten stages"}


def methods(material: Material, lookup: Lookup) -> Section:
    versions = {
        name: version(name)
        for name in (
            "metaphorkg",
            "rjieba",
            "opencc",
            "lemminflect",
            "scikit-learn",
            "scipy",
            "nltk",
        )
    }
    counting, scheme, parts = lookup.counting, material.view.scheme, lookup.corpus.languages
    sizes = [
        f"{part.document_count:,} {LANGUAGES[own]} documents ({material.words[own]:,} words)"
        for own, part in parts.items()
    ]
    thresholds = [
        f"{Search(part, (), counting).threshold:.2f} in {LANGUAGES[own]}"
        for own, part in parts.items()
    ]
    window = (
        f"within {counting.span} words of a seed in its sentence"
        if counting.method == "window"
        else "as the nearest remaining word on each side of a seed"
    )
    least = (
        "1 to 5 times, by the seed's frequency"
        if counting.min_count is None
        else f"{counting.min_count} times"
    )
    sentences = [
        f"We analysed {listed(sizes)} with MetaphorKG {versions['metaphorkg']}, after "
        "removing quoted replies, signatures and duplicates.",
        f"{'; '.join(_SEGMENTED[own].format(**versions) for own in parts)}.",
        f"The {len(material.seeds):,} seeds were kept whole.",
        f"Collocates were counted {window}, had to occur at least {least}, and were ranked by "
        "logDice" + (f"; the best {counting.top} of each seed were kept." if counting.top else "."),
        "No stopwords were removed."
        if counting.keep_stopwords
        else (
            "Function "
            f"words{f', {len(lookup.stopwords):,} listed words' * bool(lookup.stopwords)} and "
            f"words with an IDF (natural logarithm) under {listed(thresholds)} were left out."
        ),
        "Uses were placed on "
        f"{_SCHEMES.get(scheme.name, f'a scheme of {len(scheme.stages)} stages')}."
        * bool(scheme.stages),
        _coding(material),
        "Suggestions come from MetaphorKG's model-labelled lexicon and its `fast` detector, "
        "and are marked as such.",
        f"Statistics were computed with SciPy {versions['scipy']}, scikit-learn "
        f"{versions['scikit-learn']} and NLTK {versions['nltk']}, with a random seed of 0, on "
        f"the project as it stood after change {material.view.revision.change}.",
    ]
    return Section("Methods", [" ".join(filter(None, sentences))])


def _coding(material: Material) -> str:
    people = [each for each in material.view.judgements if not each.by_model]
    if not people:
        return "No person has judged any use."
    coders = {each.coder for each in people if not each.final}
    finals = sum(any(j.final for j in each.judgements) for each in material.by_people)
    strata = {stratum for each, _ in material.drawn for stratum in each.item.drawn}
    samples = sorted(
        {value_of(material.view.facts.value(own, MKG.sample)).partition(": ")[2] for own in strata}
    )
    return (
        f"{len(coders)} coder{'s' * (len(coders) != 1)} judged {len(material.by_people):,} items"
        + f", {finals:,} of which were adjudicated" * bool(finals)
        + "; where coders differed, the majority stood." * (len(coders) > 1)
        + "." * (len(coders) <= 1)
        + (
            f" Rates rest on {len(material.drawn):,} judged uses of random samples alone "
            f"({'; '.join(samples)})."
        )
        * bool(samples)
    )
