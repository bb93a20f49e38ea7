"""Queries: the in-memory graph, its rules, and the workers that answer."""
