"""A table that `!pick` has opened: its seats, its decisions, and how its meal was."""
