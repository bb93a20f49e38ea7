"""Questions for learners, from the lexicon and model-written sentences."""
