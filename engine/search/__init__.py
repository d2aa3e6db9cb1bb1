"""Finds the places that match a search or a name. `finder.Finder` is the entry point."""
