"""What the player has done: in the level at hand, and in all the others."""
