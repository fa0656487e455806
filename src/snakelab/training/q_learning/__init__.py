"""One-step Q-learning with a table (Watkins, 1989)."""
