"""The places that suit what a search asks for: a food, a mood, or words from reviews."""
