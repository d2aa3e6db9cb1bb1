"""Knows the towns and streets of a catalogue, and limits a search to an area."""
