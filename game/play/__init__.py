"""Play: the campaign of levels, which takes the whole window and leaves the lab as it was."""
