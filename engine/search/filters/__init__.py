"""The conditions that a search puts on places: features, diets, hours, prices and refusals."""
