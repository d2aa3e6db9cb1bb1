"""Requests, replies, command specifications and the context that a handler is given."""
