"""Playing many games at once, and the statistics of the results."""
