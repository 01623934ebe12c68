"""Where to draw the nodes of a graph."""
