"""The bundled, model-labelled lexicon of domains, conceptual metaphors and words."""
