"""Why a place is worth a member's attention, in ways that tell it from the others on its page."""
