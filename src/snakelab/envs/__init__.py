"""The batch stepper's faces for Gymnasium and Stable-Baselines3."""
