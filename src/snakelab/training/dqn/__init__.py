"""Deep Q-learning (Mnih et al., 2015): compiled play and replay, and updates in JAX."""
