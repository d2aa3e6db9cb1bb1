"""Turns the text and the fields of a search into a query of typed clauses."""
