"""What the game needs beyond the public API. Doors only re-export; each loads what it lists."""
