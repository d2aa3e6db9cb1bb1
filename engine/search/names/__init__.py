"""Matches typed words to the names of places."""
