"""Finds where a place's name stands in a line."""
