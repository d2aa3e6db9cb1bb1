"""Laying out a map of a few places. It gives positions in pixels, and draws nothing."""
