"""What the bot cannot do, said in a line with the way to do it oneself."""

from bot.views import wording
from engine.core.places import Place

REFUSALS = {
    "errand": "I cannot book, order, call, remind or plan: I only find places",
    "book": "I cannot make or change bookings",
    "order_food": "I cannot order or deliver food",
    "call": "I cannot call or message a restaurant",
    "remind": "I cannot set reminders",
    "ride": "I cannot call a ride",
    "plan": "I cannot plan a trip or a day, but I can find a place for each meal in turn",
}
_BY_CONTACT = ("errand", "book", "order_food", "call")


def cannot(topic: str, place: Place | None) -> str:
    refusal = REFUSALS[topic]
    if place is not None and topic == "ride" and place.address:
        return f"{refusal}. {place.name} is at {wording.where(place)}"
    if topic not in _BY_CONTACT:
        return refusal
    if place is None:
        return f"{refusal}. Name a place, and I will give you its phone or website if I have them"
    if contact := " or ".join(filter(None, [place.phone, wording.website(place)])):
        return f"{refusal}. You can reach {place.name} at {contact}"
    return f"{refusal}, and I have no phone or website for {place.name}. Try its map link"
