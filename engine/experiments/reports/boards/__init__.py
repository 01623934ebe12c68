"""A board as a matplotlib drawing, and the geometry and colours that the window shares."""
