"""From seed and annotation sheets to statements."""
