"""The genetic trainer and its parts."""
