"""Value iteration and policy iteration: agents that are told the world, and think on the clock."""
