"""One game, played from Python: `Game`, its records, and a person's keys."""
