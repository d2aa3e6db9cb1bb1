"""Fetching files for an import. Nothing else in the engine uses the network."""
