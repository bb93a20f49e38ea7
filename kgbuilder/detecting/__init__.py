"""`detect` and `discover`: from text to explained metaphors."""
