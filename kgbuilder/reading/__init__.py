"""From corpus files to clean documents."""
