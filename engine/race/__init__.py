"""What a window needs: agents on one clock, rewinding, history and undo."""
