"""Reads an ontology file, whose syntax is told by its content. Nothing is ever fetched."""

import codecs
import io
import re
from pathlib import Path
from typing import Any

from lxml import etree
from pyoxigraph import RdfFormat, parse

from ontology.errors import MetaphorKGError
from ontology.exchange import owlxml, seal
from ontology.store.axioms import Triple, as_triples
from ontology.terms import PREFIXES

MAX_SIZE = 10**9
_SAVE_AS = "In Protégé, choose File > Save as…, and then RDF/XML, Turtle or OWL/XML."
_COMMENTS = rb"(?:\s|#[^\n]*\n)*+"
_OTHER_SYNTAXES = {
    "OWL functional syntax": rb"(?:Prefix|Ontology)\s*\(",
    "Manchester syntax": rb"(?:Prefix|Ontology):\s",
    "JSON": rb"\{|\[\s*\{",
    "OBO format": rb"format-version:",
}
_XML = re.compile(rb"\s*<(?:[?!]|[\w:]+\s)|\xff\xfe<\x00|\xfe\xff\x00<")


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise MetaphorKGError("There is no such file.", "Check the path.", path)
    if path.stat().st_size > MAX_SIZE:
        raise MetaphorKGError("It is larger than the limit of 1 GB for an ontology.", "", path)
    return path.read_bytes()


def read_triples(data: bytes, path: Path, base: str) -> list[Triple]:
    """`base` resolves relative IRIs, in place of the file's own path, which is private."""
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        triples = _from_xml(data, base) if _XML.match(data) else _from_turtle(data, base)
    except (SyntaxError, ValueError) as error:
        cause = f"It cannot be read: {getattr(error, 'msg', None) or error}."
        remedy = "Nothing was changed. Was it cut short? Try saving it again."
        raise MetaphorKGError(cause, remedy, path) from error
    except MetaphorKGError as error:
        raise MetaphorKGError(str(error), "", path) from error
    if not triples:
        raise MetaphorKGError("It holds no statements.", "", path)
    if any(value.startswith("<<") or " " in subject for subject, _, value in triples):
        raise MetaphorKGError("It has RDF 1.2 triple terms, which OWL cannot hold.", "", path)
    return triples


def _from_turtle(data: bytes, base: str) -> list[Triple]:
    for name, opening in _OTHER_SYNTAXES.items():
        if re.match(_COMMENTS + b"(?:" + opening + b")", data):
            raise MetaphorKGError(f"It is in {name}, which MetaphorKG does not read.", _SAVE_AS)
    if seal.is_cut_short(data):
        raise ValueError("its closing comment is missing")
    return list(as_triples(parse(data, RdfFormat.TURTLE, base_iri=base)))


def _from_xml(data: bytes, base: str) -> list[Triple]:
    """libxml2 goes first: it refuses cut files, entity bombs and external entities."""
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, load_dtd=False, remove_comments=True
    )
    root: Any = etree.parse(io.BytesIO(data), parser).getroot()
    if root.tag == f"{{{PREFIXES['owl']}}}Ontology" and not root.get(f"{{{PREFIXES['rdf']}}}about"):
        return owlxml.to_triples(root, base)
    if root.tag != f"{{{PREFIXES['rdf']}}}RDF":
        raise MetaphorKGError("It is XML, but neither RDF/XML nor OWL/XML.", _SAVE_AS)
    plain = etree.tostring(root, encoding="utf-8")
    return list(as_triples(parse(plain, RdfFormat.RDF_XML, base_iri=base)))
