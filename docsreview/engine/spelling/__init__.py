"""Finding words that are not words, and what was meant."""
