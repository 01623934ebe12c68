"""One reader for each format of maze."""
