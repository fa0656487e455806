"""The agents, runs and sweeps that the browser can name."""
