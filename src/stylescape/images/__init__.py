"""Finds image files and decodes them to upright sRGB."""
