"""Putting the headings and cells of a table in another language into English, for its readers."""
