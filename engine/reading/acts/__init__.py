"""Finds what a message does, such as asking for hours, where no closed form says so."""
