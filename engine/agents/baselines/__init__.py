"""Agents that learn nothing: a random walk, an oracle and a person."""
