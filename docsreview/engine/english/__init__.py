"""What the typo rules know of English."""
