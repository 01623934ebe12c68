"""What the user can ask for: the table of commands, opening, saving and other scenarios."""
