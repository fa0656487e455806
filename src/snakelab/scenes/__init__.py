"""Games and agents as a browser draws them, for the lab and for a page that stands alone."""
