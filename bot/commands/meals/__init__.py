"""A meal together, after `!pick` has opened its table: deciding, going, and how it was."""
