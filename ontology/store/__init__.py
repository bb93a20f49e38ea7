"""The record: statements in layers, changed only through change sets."""
