"""What the bot cannot do, said in a line with the way to do it oneself."""

from bot.views import wording
from engine.core.places import Place
from engine.language.formats import joined
from engine.language.translation import mark, tr

REFUSALS = {
    "errand": mark("I cannot book, order, call, remind or plan: I only find places"),
    "book": mark("I cannot make or change bookings"),
    "order_food": mark("I cannot order or deliver food"),
    "call": mark("I cannot call or message a restaurant"),
    "remind": mark("I cannot set reminders"),
    "ride": mark("I cannot call a ride"),
    "plan": mark("I cannot plan a trip or a day, but I can find a place for each meal in turn"),
}
_BY_CONTACT = ("errand", "book", "order_food", "call")


def cannot(topic: str, place: Place | None) -> str:
    refusal = tr(REFUSALS[topic])
    if place is not None and topic == "ride" and place.address:
        return f"{refusal}. " + tr(
            "{name} is at {address}", name=place.name, address=wording.where(place)
        )
    if topic not in _BY_CONTACT:
        return refusal
    if place is None:
        # Translators: {refusal} is a sentence, such as "I cannot make bookings".
        return tr(
            "{refusal}. Name a place, and I will give you its phone or website if I have them",
            refusal=refusal,
        )
    if contact := joined([*filter(None, [place.phone, wording.website(place)])], "or"):
        return tr(
            "{refusal}. You can reach {name} at {contact}",
            refusal=refusal,
            name=place.name,
            contact=contact,
        )
    return tr(
        "{refusal}, and I have no phone or website for {name}. Try its map link",
        refusal=refusal,
        name=place.name,
    )
