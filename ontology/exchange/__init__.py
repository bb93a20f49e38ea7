"""Ontology files, in and out."""
