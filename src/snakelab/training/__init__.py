"""Recipes, trainers and the one run loop."""
