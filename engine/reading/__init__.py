"""Reads what a member typed, once, into typed values. Its words are in `engine.language`."""
