"""Deciding whether two descriptions are of the same place."""
