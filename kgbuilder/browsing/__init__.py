"""What the dashboard shows: selections of uses, the network, a word's sketch, and previews."""
