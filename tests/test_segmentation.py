import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuilder import segment
from kgbuilder.reading.wordfiles import read_dictionary
from kgbuilder.text.script import language_of
from kgbuilder.text.search import word_key


def cut(text, *words):
    return [token.text for token in segment([text], words=words)[0]]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("經濟重擔落在我身上", "重擔"),
        ("经济重担落在我身上", "重担"),
        ("我在月台上等他", "月台"),
        ("他在月台站了很久", "月台"),
        ("插座噴火花", "火花"),
        ("家裡由他挑重擔", "重擔"),
        ("只有工具人才會這樣", "工具人"),
        ("這叫投之以桃，報之以李啦", "投之以桃，報之以李"),
        ("We slowly drifted apart.", "drifted apart"),
        ("She turned him down.", "turned him down"),
    ],
)
def test_a_seed_stays_whole(text, word):
    seeds = "重擔 月台 火花 工具人 投之以桃報之以李".split()
    assert word in cut(text, *seeds, "drift apart", "turn down")


@pytest.mark.parametrize(
    ("text", "seed"),
    [
        ("這是面試用的衣服", "試用"),
        ("我在火車站等你", "火車"),
        ("他真是豬隊友", "隊友"),
        ("They drift, apart from him", "drift apart"),
    ],
)
def test_a_seeds_letters_inside_other_words_are_no_seed(text, seed):
    assert seed not in cut(text, seed, "豬隊友")


def test_the_order_of_seeds_does_not_matter():
    text = "豬隊友和隊友的粉紅泡泡"
    assert cut(text, "隊友", "豬隊友", "粉紅泡泡") == cut(text, "粉紅泡泡", "豬隊友", "隊友")


def test_english_has_lemmas_and_parts_of_speech():
    tokens = segment(["She didn't feel the sparks."])[0]
    assert [t.lemma for t in tokens] == ["she", "do", "not", "feel", "the", "spark", "."]
    assert [t.pos for t in tokens][3:] == ["VERB", "DET", "NOUN", "PUNCT"]


def test_irregular_and_unlisted_forms_have_their_lemmas():
    forms = "broke playing won wives gone fixed texted weddings laid sitting"
    lemmas = "break play win wife go fix text wedding lay sit"
    assert [token.lemma for token in segment([forms])[0]] == lemmas.split()
    assert "friendzoned me hard" in cut("She friendzoned me hard", "friendzone someone hard")


def test_every_spelling_has_one_key():
    assert word_key("重擔") == word_key("重担")
    assert word_key("Drift  Apart") == word_key("drift-apart")
    assert word_key("髮") != word_key("發")


def test_language_is_told_by_script():
    assert language_of("我覺得 PTT 的 CP 值很高") == "zh"
    assert language_of("He kept saying 加油 to me all through the long night") == "en"


PIECES = "重擔|落在|😀|𠮷|\r|\0| |　|drifted|apart|n't|İ|ß|é|。|ＡＢ|乾".split("|")


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join),
    st.sampled_from(["zh", "en"]),
)
def test_offsets_are_exact_and_nothing_is_lost(text, language):
    tokens = segment([text], words=["重擔", "drift apart"], language=language)[0]
    assert all(text[t.start : t.end] == t.text for t in tokens)
    assert "".join("".join(t.text for t in tokens).split()) == "".join(text.split())


def test_a_dictionary_in_jiebas_format(tmp_path):
    path = tmp_path / "dict.txt"
    path.write_bytes("戀愛腦 5 n\r\n情緒價值 n\r\n落在 0\r\n\r\nred flag 3\r\n".encode("utf-8-sig"))
    assert read_dictionary(path) == ["戀愛腦", "情緒價值", "red flag"]
    assert "情緒價值" in cut("他給不了情緒價值", *read_dictionary(path))
