"""Measures one image: a file for each family of features."""
