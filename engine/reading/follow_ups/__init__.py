"""What a message does to the last search."""
