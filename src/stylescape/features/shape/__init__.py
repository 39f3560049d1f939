"""Measures of a single shape's mask."""
