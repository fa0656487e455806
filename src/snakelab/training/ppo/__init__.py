"""Proximal policy optimisation (Schulman et al., 2017): compiled rollouts, and updates in JAX."""
