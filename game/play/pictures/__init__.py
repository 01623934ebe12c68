"""How Play draws its worlds, and what moves in them."""
