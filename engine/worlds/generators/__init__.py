"""Worlds that a name and a number stand for."""
