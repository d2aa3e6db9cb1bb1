"""Scores the bot's replies to free messages, by checks stored with each message."""
