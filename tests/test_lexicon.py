"""The bundled lexicon's tables are complete and agree with each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

import pytest

from kgbuilder.text.script import has_han
from kgbuilder.text.search import word_key
from ontology.lexicon.tables import DATA, LANGUAGES, conceptual_metaphors, domains, senses
from ontology.tables import read_table

DOMAINS = {domain.id: domain for domain in domains()}
SOURCES = {domain.id for domain in domains() if domain.role in ("source", "both")}
TARGETS = {domain.id for domain in domains() if domain.role in ("target", "both")}
TOP_LEVEL = set(
    "JOURNEY WAR GAME BURDEN BOND FIRE TEMPERATURE LIGHT BUILDING CONTAINER PLANT ANIMAL FOOD "
    "HEALTH COMMERCE WORK SCHOOL MATHEMATICS DRAMA WRITING CRIME WEATHER WATER MACHINE FORCE "
    "HUNTING MAGIC RELIGION POLITICS OBJECT SPACE BODY".split()
)
STAGES = {"Attraction", "Building", "Continuation", "Deterioration", "Ending"}
PARTS_OF_SPEECH = {"NOUN", "VERB", "ADJ", "ADV", "X"}
KINDS = {"metaphor", "metonymy", "euphemism", "idiom", "slang"}
TSAI = set(
    "以拖待變 黑暗兵法 死局 布局 決鬥 防具 小說家 結局 公約數 最佳解 劇本 角色 戰略價值 進退失據 "
    "火車 月台 關卡 難關 支援 後援 絞刑 犯案 課題 功課 破關 豬隊友 出軌 抗爭 隊友 羈絆 阻力 重擔 "
    "粉紅泡泡 冷戰 關公面前耍大刀 山海連成一線 蒙在鼓裡 投之以桃報之以李 夭鬼假小心 見笑轉生氣 "
    "軟土深掘 薑還是老的辣 做牛做馬".split()
)


def repeated(items: Iterable[Hashable]) -> list[Hashable]:
    return [item for item, count in Counter(items).items() if count > 1]


def lineage(name: str) -> list[str]:
    """A domain and those above it, the topmost last."""
    chain = [name]
    while broader := DOMAINS[chain[-1]].broader:
        assert broader not in chain, f"a cycle: {chain}"
        chain.append(broader)
    return chain


def is_stage_or_transition(label: str) -> bool:
    ends = label.split("->")
    return len(ends) <= 2 and set(ends) <= STAGES and not repeated(ends)


def test_every_row_has_as_many_cells_as_its_header() -> None:
    for path in DATA.rglob("*.tsv"):
        header, *lines = path.read_text(encoding="utf-8").splitlines()
        assert [line for line in lines if line.count("\t") != header.count("\t")] == [], path


def test_domains_have_distinct_ids_and_a_role() -> None:
    assert repeated(domain.id for domain in domains()) == []
    assert set(DOMAINS) == SOURCES | TARGETS


def test_broader_domains_exist_and_share_the_role() -> None:
    for domain in domains():
        for role in (SOURCES, TARGETS):
            if domain.broader and domain.id in role:
                assert domain.broader in role, domain.id


def test_the_hierarchy_has_no_cycle() -> None:
    assert all(lineage(name) for name in DOMAINS)


def test_there_are_enough_domains() -> None:
    assert len(TOP_LEVEL) == 32
    assert {name for name in SOURCES if not DOMAINS[name].broader} >= TOP_LEVEL
    assert sum(lineage(name)[-1] in TOP_LEVEL for name in SOURCES - TOP_LEVEL) >= 80
    assert len(TARGETS) >= 30


def test_domains_are_described_in_both_languages() -> None:
    for domain in domains():
        assert domain.labels["en"].isascii() and domain.labels["en"].strip(), domain.id
        assert has_han(domain.labels["zh"]), domain.id
        assert domain.definition.strip(), domain.id
        assert {bool(has_han(word)) for word in domain.literal_words} == {True, False}, domain.id


def test_there_are_enough_distinct_conceptual_metaphors() -> None:
    assert len(conceptual_metaphors()) >= 200
    for language in LANGUAGES:
        assert repeated(metaphor.labels[language] for metaphor in conceptual_metaphors()) == []


def test_conceptual_metaphors_map_the_roles_of_a_source_to_a_target() -> None:
    for metaphor in conceptual_metaphors():
        name = metaphor.labels["en"]
        assert name and has_han(metaphor.labels["zh"]), name
        assert metaphor.source in SOURCES and metaphor.target in TARGETS, name
        assert all(map(is_stage_or_transition, metaphor.stages)), name
        pairs = [role.split("->") for role in metaphor.roles]
        assert pairs and all(len(pair) == 2 and all(pair) for pair in pairs), name
        # A correspondence's IRI is made from its source role.
        assert repeated(source for source, _ in pairs) == [], name


@pytest.mark.parametrize(("language", "least"), [("zh", 1500), ("en", 1000)])
def test_there_are_enough_words_in_each_script(language: str, least: int) -> None:
    forms = {sense.form for sense in senses() if sense.language == language}
    assert len(forms) >= least
    assert [form for form in forms if has_han(form) != (language == "zh")] == []
    assert [form for form in forms if form != " ".join(form.split())] == []


def test_senses_lead_from_a_source_to_targets() -> None:
    for sense in senses():
        assert sense.source in SOURCES, sense
        assert sense.targets and set(sense.targets) <= TARGETS - {sense.source}, sense


def test_a_sense_is_in_the_table_of_its_top_level_source() -> None:
    for path in DATA.glob("*/*.tsv"):
        for row in read_table(path):
            assert lineage(row["source"])[-1].lower() == path.stem, row


def test_senses_have_valid_tags() -> None:
    for sense in senses():
        assert sense.pos in PARTS_OF_SPEECH, sense
        assert sense.kinds and set(sense.kinds) <= KINDS, sense
        assert all(map(is_stage_or_transition, sense.stages)), sense
        assert repeated(sense.stages) == [], sense


def test_senses_have_two_different_meanings() -> None:
    for sense in senses():
        basic, figurative = (
            re.sub(r"\W", "", gloss.casefold()) for gloss in (sense.basic, sense.figurative)
        )
        assert basic and figurative and basic != figurative, sense


def test_no_sense_is_listed_twice() -> None:
    assert repeated((s.form, s.source, target) for s in senses() for target in s.targets) == []
    assert repeated((sense.form, sense.figurative) for sense in senses()) == []


def test_no_two_forms_differ_only_in_spelling() -> None:
    spellings = defaultdict(set)
    for sense in senses():
        spellings[word_key(sense.form)].add(sense.form)
    assert [forms for forms in spellings.values() if len(forms) > 1] == []


def test_the_seeds_from_tsai_keep_their_credit() -> None:
    assert {sense.form for sense in senses() if "Tsai" in sense.credit} == TSAI
