"""Environments: rewards, the one batch stepper, and its Gymnasium and Stable-Baselines3 faces."""
