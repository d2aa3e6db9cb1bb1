"""Reading reviews and tips: indexing them at import, and what they say of a wish or a place."""
