"""The colours and marks of every figure."""

# Okabe and Ito's palette, which colour-blind readers can tell apart
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#F0E442")
BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, BLACK, YELLOW = COLOURS
INK, MUTED, FAINT = "#1F2430", "#6B7280", "#E5E7EB"
MARKERS = "os^DvP*X"


def colour(lane: int) -> str:
    return COLOURS[lane % len(COLOURS)]
