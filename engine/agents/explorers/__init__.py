"""Agents that count what happens, and plan on a hopeful reading of the counts."""
