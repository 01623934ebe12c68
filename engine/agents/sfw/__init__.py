"""SFW, the graph-based explorer of Li et al. (2019)."""
