"""scikit-learn transformers from uses of words to numbers, one for each feature group."""
