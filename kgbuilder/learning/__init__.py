"""Feeds the classifiers: labelled files, a project's judgements, its graph and its corpus."""
