"""The event loop, the layout of the screen, and recordings of it."""
