"""What features draw on besides the sentence: the graph, a thesaurus and a corpus."""
