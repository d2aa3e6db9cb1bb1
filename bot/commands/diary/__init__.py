"""`!went`, `!note`, `!diary` and `!recap`."""
