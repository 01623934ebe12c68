"""What an agent is, and the catalog of those in the folders here."""
