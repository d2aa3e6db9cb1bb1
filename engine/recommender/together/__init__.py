"""A table: when it will eat, and the places that suit everyone at it."""
