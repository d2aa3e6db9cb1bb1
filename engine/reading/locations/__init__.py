"""Reads where a search is to be: an area, a street, a corner or a place."""
