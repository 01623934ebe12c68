"""Agents in users' own Python files."""
