"""Who plays in a league when no agents are named."""

from engine.experiments.league.families import GROUPS

USUAL_AGENTS = (
    *("scout", "scout:headings=no", "freespace", "sfw", "entropy", "ql", "qlm"),
    *("r-max", "mbie-eb", "psrl", "prioritized-sweeping", "dyna-q", "dyna-q+"),
    *("q", "double-q", "sarsa", "expected-sarsa", "sarsa-lambda", "monte-carlo"),
    *("random", "oracle"),
)
# The settings that beat an agent's defaults, by the families that they were tuned on.
TUNED_AGENTS = {
    "sure": (
        *("entropy:rate=0.05", "qlm:alpha=1,reward=cost,gamma=0.95,epsilon=0.01", "q:gamma=0.95"),
        *("dyna-q:gamma=0.95", "prioritized-sweeping:gamma=0.9"),
        "sarsa:reward=goal,gamma=0.95,optimism=1,confidence=0.01,decay=0.02",
        "sarsa-lambda:alpha=0.7,gamma=0.95,epsilon=0.003,trace=0.7",
        *("r-max:gamma=0.99,forget=0.0001", "mbie-eb:gamma=0.99,forget=0.0003"),
        "psrl:prior=0.001,period=50,forget=0.0001,memory=10",
    ),
    "chance": (
        *("r-max:memory=10", "mbie-eb:gamma=0.95,forget=0.0003,memory=10"),
        *("psrl:forget=0.0003,memory=10", "q:horizon=100,gamma=0.99,epsilon=0"),
        "double-q:epsilon=0.01",
    ),
    "deep-sea": (
        *("mbie-eb:beta=0.01", "q:horizon=100,optimism=1,epsilon=0"),
        "double-q:horizon=100,optimism=30000,epsilon=0",
    ),
    "classic": ("q:optimism=30000,epsilon=0", "double-q:horizon=10,optimism=30000,epsilon=0"),
    "river-swim": ("mbie-eb:beta=0.1", "r-max:m=16", "psrl:period=10"),
    "six-arms": ("mbie-eb:beta=1.5", "r-max:m=4", "psrl:prior=0.1,period=20"),
}


def usual_field(family: str) -> list[str]:
    tuned = (specs for on, specs in TUNED_AGENTS.items() if family in GROUPS.get(on, (on,)))
    return [*USUAL_AGENTS, *(spec for specs in tuned for spec in specs)]
