"""From text to words: scripts, segmentation, lemmas and protected phrases."""
