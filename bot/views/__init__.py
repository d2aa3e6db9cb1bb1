"""The cards, lists, phrases and charts that replies are built from."""
