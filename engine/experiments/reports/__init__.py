"""Figures, pictures of worlds, and the HTML page that holds them."""
