"""The step loop, runs, timed changes, scenarios and measures."""
