"""The words and patterns that members use, kept as data in a folder for their language."""
