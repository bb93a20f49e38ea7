"""What is known: the OWL schema, stage schemes, the lexicon, the store, SPARQL and exchange."""
