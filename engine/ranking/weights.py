"""Every fixed weight that orders a list. The learned ones are in the model's `blend` table."""

NEARNESS_WEIGHT = 0.7
"""Per doubling of distance, in the units of appeal."""
MENTION_WEIGHT = 0.5
"""Per doubling of the mentions of a dish."""

THRIFT_PER_PRICE_STEP = 0.6
"""What one more $ costs a place in the order, for each level of thrift."""
USUAL_PRICE = 2

STARS_WEIGHT = 4.0
"""What a star of the least happy person's prediction is worth, in the units of appeal."""
CONTENT_STARS = 4.3
"""Once everyone is this happy, where they are likely to go decides."""
WANTED_STARS = 0.4
"""What being on someone's to-try list is worth, in stars."""
