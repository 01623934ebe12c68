"""Agents that keep a table of action values, one rule to a file."""
