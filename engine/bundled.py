"""Where the data that ships with the lab lies."""

from pathlib import Path

# Found by its place, not imported: a user's own assets.py would take the name.
ASSETS = Path(__file__).parents[1] / "assets"
