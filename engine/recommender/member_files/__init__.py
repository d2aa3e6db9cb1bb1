"""The files that members send and get: uploads, and their export."""
