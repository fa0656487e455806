"""Playing many games at once, by an agent or move by move, and the statistics of the results."""
