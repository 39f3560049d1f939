"""Reads users' tables: numbers, dates, groups and joins."""
