"""Keeping a running bot's data fresh and safe: retraining, switching and backing up."""

from bot.upkeep.upkeep import Upkeep

__all__ = ["Upkeep"]
