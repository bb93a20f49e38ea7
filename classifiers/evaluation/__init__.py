"""Comparing models on the same folds, without leakage."""
