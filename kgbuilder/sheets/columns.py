"""The columns of seed and annotation sheets, by the names that people give them."""

import re

from kgbuilder.reading.tables import name_key

_NAMES = {
    "word": "word|words|seed|seeds|seed word|seed words|seed metaphor|seed metaphors|metaphor|"
    "metaphors|love metaphor|love metaphors|metaphorical word|lexical metaphor|expression|"
    "metaphorical expression|keyword|term|form|lemma|詞|詞彙|詞語|詞條|單詞|種子|種子詞|種子隱喻|"
    "隱喻|隱喻詞|隱喻詞彙|愛情隱喻|愛情隱喻詞|譬喻|譬喻詞|關鍵詞|關鍵字",
    "source": "source|sources|source domain|source domains|來源域|來源|源域|始源域|來源領域",
    "target": "target|targets|target domain|target domains|目標域|目標|目的域|靶域|目標領域",
    "stage": "stage|stages|relationship stage|relationship stages|levinger stage|levinger|phase|"
    "transition|annotation|annotations|階段|關係階段|愛情階段|感情階段|發展階段|標註|標注|標記",
    "collocate": "collocation|collocations|collocate|collocates|搭配|搭配詞|搭配詞彙|共現詞",
    "sentence": "sentence|sentences|context|句子|語句|語境|上下文",
    "example": "example|examples|example sentence|例句",
    "verdict": "verdict|judgement|judgment|metaphorical|is metaphor|判斷|判定|是否隱喻|是否為隱喻",
    "collocate_verdict": "collocate is metaphorical|搭配詞是否為隱喻",
    "coder": "coder|annotator|rater|標記者|標註者|標注者|編碼者",
    "coder_type": "coder type",
    "start": "start|offset",
    "document": "document|文件|文章編號",
    "note": "note|notes|comment|comments|remark|remarks|備註|備注|註記|說明",
}
_OF_METAPHOR = re.compile("metaphor|figurative|verdict|隐喻|譬喻")
_ROLES = {name_key(name): role for role, names in _NAMES.items() for name in names.split("|")}
ALSO_WORDS = ("seed", "term", "form", "expression", "metaphor", "種子", "种子")
_OF_SEED_SHEETS = ("word", "source", "target", "stage", "collocate", "note")


def role_of(name: str) -> str | None:
    """A heading may also give its name twice, as in `Source domain (來源域)`."""
    pieces = [name, *re.split(r"[(（/\n]|(?<=[a-z]) ?(?=[^ -~])|(?<=[^ -~]) ?(?=[A-Za-z])", name)]
    return next(filter(None, (_ROLES.get(name_key(piece)) for piece in pieces[:3])), None)


def header_score(cells: list[str]) -> int:
    roles = {role_of(cell) for cell in cells if len(cell) < 60} - {None}
    # A lone "stage" or "target" is a word in a bare list, and no header.
    return len(roles) + ("word" in roles) if "word" in roles or len(roles) > 1 else 0


def looks_like_verdicts(name: str, cell: str) -> bool:
    """For a column of the user's own, which would otherwise turn "no" into no judgement at all."""
    about_use = _OF_METAPHOR.search(name_key(name)) and not re.search("colloc|搭配", name_key(name))
    return bool(about_use) or name_key(cell) in ("literal", "metaphorical", "字面", "隐喻")


def assign(header: list[str]) -> tuple[bool, list[str | None]]:
    """Whether this is an annotation sheet, and each column's role: None for the user's own."""
    roles = [role_of(name) for name in header]
    # Beside `Word`, a `Metaphor` column holds the conceptual metaphor.
    words = [place for place, role in enumerate(roles) if role == "word"]
    for place in sorted(
        words, key=lambda place: bool(_OF_METAPHOR.search(name_key(header[place])))
    )[1:]:
        roles[place] = None
    domains = "source" in roles or "target" in roles
    sentences = "sentence" in roles or ("example" in roles and "collocate" in roles)
    if "collocate" in roles and sentences:
        annotated = True
    else:
        uses = sentences or "collocate" in roles
        annotated = uses and ("verdict" in roles or not domains)
    if not annotated:
        return False, [role if role in _OF_SEED_SHEETS else None for role in roles]
    stand_in = None if "sentence" in roles else "sentence"
    return True, [stand_in if role == "example" else role for role in roles]
