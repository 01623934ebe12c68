"""Lessons: their slides, their claims and their file."""
