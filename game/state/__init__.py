"""What the window is looking at, and the thread that works on it."""
