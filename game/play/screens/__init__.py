"""The map, a level under way, and its result."""
