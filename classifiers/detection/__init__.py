"""The shipped detectors: networks that read a sentence, and what their outputs mean."""
