"""Draws and writes results; computes none."""
