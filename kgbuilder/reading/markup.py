"""XML documents: TEI, with or without word tags, and Word's docx."""

import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from kgbuilder.reading.cleaning import clean, mask, user_ids
from kgbuilder.reading.documents import Document, Source, Unit
from kgbuilder.reading.files import check_archive
from kgbuilder.reading.segmented import as_unit
from kgbuilder.reading.unwrapping import rejoin
from ontology.errors import MetaphorKGError

_SAFELY = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}
_BLOCKS = ("{*}p", "{*}l", "{*}ab", "{*}head", "{*}u", "{*}item", "{*}s")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read_tei(source: Source) -> Iterator[Document]:
    number = 0
    try:
        with source.path.open("rb") as file:
            for _, tei in etree.iterparse(file, tag=("{*}TEI", "{*}TEI.2"), **_SAFELY):
                yield _tei_document(tei, source, number := number + 1)
                tei.clear()
    except etree.XMLSyntaxError as error:
        raise MetaphorKGError(
            f"It is not well-formed XML: {error.msg}.", "", source.path
        ) from error
    if not number:
        raise MetaphorKGError("It is XML, but has no TEI element.", "Save it as text.", source.path)


def _tei_document(tei: Any, source: Source, number: int) -> Document:
    fields = {m.get("name", ""): (m.text or "").strip() for m in tei.iterfind(".//{*}metadata")}
    fields.setdefault("title", tei.findtext("{*}teiHeader//{*}title", "").strip())
    ids = user_ids([fields.pop("author", ""), *tei.xpath(".//@author")])
    name = fields.pop("post_id", "")
    etree.strip_elements(tei, "{*}teiHeader", "{*}note", "{*}del", "{*}sic", with_tail=False)
    comments = list(tei.iter("{*}comment"))
    for comment in comments:
        comment.getparent().remove(comment)
    bodies = tei.findall(".//{*}body") or [tei]
    units = [_tei_unit(bodies, source, ids, False)]
    units += [_tei_unit([comment], source, ids, True) for comment in comments]
    metadata = {key: mask(value, source.dropped, ids) for key, value in fields.items() if key}
    return Document(name or f"{source.name}#{number}", units, metadata, bool(name))


def _tei_unit(elements: list[Any], source: Source, ids: frozenset[str], is_comment: bool) -> Unit:
    words = [w for element in elements for w in element.iter("{*}w", "{*}c", "{*}pc")]
    if any(etree.QName(word).localname == "w" for word in words):
        sentences: dict[Any, list[tuple[str, bool]]] = {}
        for word in words:
            if next(word.iterancestors("{*}w"), None) is None:
                block = next(word.iterancestors(*_BLOCKS), None)
                sentences.setdefault(block, []).append(("".join(word.itertext()), True))
        return as_unit(sentences.values(), source.dropped, ids, is_comment=is_comment)
    for element in elements:
        for block in element.iter(*_BLOCKS):
            block.tail = "\u2029" + (block.tail or "")
        for line_break in element.iter("{*}lb"):
            line_break.text = "\n"
    blocks = "\u2029".join("".join(e.itertext()) for e in elements).split("\u2029")
    return Unit(clean("\n\n".join(map(rejoin, blocks)), source.dropped, ids), is_comment)


def docx_paragraphs(source: Source) -> Iterator[str]:
    """The paragraphs of the main text, each followed by a blank line. Tracked deletions are out."""
    check_archive(source.path)
    try:
        with zipfile.ZipFile(source.path) as archive, archive.open("word/document.xml") as file:
            for _, paragraph in etree.iterparse(file, tag=f"{_WORD}p", **_SAFELY):
                # A text box is stored twice, and moved text at its old place as well.
                etree.strip_elements(paragraph, f"{_WORD}moveFrom", f"{_WORD}pPr")
                if next(paragraph.iterancestors("{*}Fallback"), None) is None:
                    runs = paragraph.iter(f"{_WORD}t", f"{_WORD}tab", f"{_WORD}br")
                    breaks = {f"{_WORD}tab": " ", f"{_WORD}br": "\n"}
                    yield "".join(breaks.get(run.tag, run.text or "") for run in runs) + "\n"
                    yield "\n"
                paragraph.clear()
    except (KeyError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError) as error:
        remedy = "Open it in Word and save it again."
        raise MetaphorKGError("It is not a whole Word document.", remedy, source.path) from error
