"""Writing a model file, and building and switching generations of data."""
