"""The stored corpus: shards, their indexes, concordances and collocations."""
