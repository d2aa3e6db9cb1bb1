"""What members say of a place that may be stored: a rating, a visit, a note or a wish."""
