"""A member's visits and notes: reading days, keeping the diary, and summing it up."""
