"""From a free message, and what came before it, to a command and its arguments."""
