"""A world as arrays, and what is true of it: cheapest routes, reach and the values of policies."""
