"""The levels of Play: their files, their rules, and how an attempt at one is scored."""
