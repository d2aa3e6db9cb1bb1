"""The checks that a case can hold.

A check is a few words, quoted as in a shell: `most cuisine=Thai price<=2`. `not` turns one round,
`and` joins two, and `or` binds most loosely. `tap CHECK` holds if pressing some offered choice
makes CHECK hold, and `after LINE CHECK` if CHECK holds once LINE has been said too.
"""

import itertools
import re
import shlex
import statistics
from collections.abc import Sequence

from benchmarks.conversation import answers
from benchmarks.conversation.conditions import measure, meets
from benchmarks.conversation.facts import Place
from benchmarks.conversation.scene import Scene

_SEARCHED = r"nothing (has|matches)|no place|data from"
_ADVICE = r"suits?\b|pick(?! the place)|better|go (for|with|to)|choose|prefer|edge|wins|toss|either"


def _split(words: Sequence[str], joint: str) -> list[list[str]]:
    groups = itertools.groupby(words, lambda word: word == joint)
    return [list(group) for is_joint, group in groups if not is_joint]


def alternatives(check: str) -> list[list[list[str]]]:
    """The check's words: alternatives, each of simple checks that must all hold."""
    return [_split(words, "and") for words in _split(shlex.split(check), "or")]


def holds(check: str, scene: Scene) -> bool:
    """Whether a check holds. One about a place that an earlier reply did not show does not."""
    try:
        return any(all(simple(words, scene) for words in both) for both in alternatives(check))
    except IndexError:
        return False


def simple(words: Sequence[str], scene: Scene) -> bool:
    """Whether a check with no `and` or `or` holds."""
    reply = scene.reply
    match words:
        case ["not", *rest]:
            return not simple(rest, scene)
        case ["tap", *rest]:
            return any(simple(rest, scene.then(str(choice.number))) for choice in reply.choices)
        case ["after", line, *rest]:
            return simple(rest, scene.then(line).in_one_language())
        case ["heading", pattern]:
            return any(re.search(pattern, each.heading, re.IGNORECASE) for each in scene.readings)
        case ["says", pattern]:
            return any(re.search(pattern, each.text, re.IGNORECASE) for each in scene.readings)
        case ["no-junk", *dishes]:
            quoted = re.findall(r"(?:^|with |not? |near |[,·+] )“(.*?)”", scene.english.heading)
            return all(any(dish in words.lower() for dish in dishes) for words in quoted)
        case ["same-as", line]:
            wanted = scene.instead(line).in_one_language().reply
            return (reply.heading, reply.ids) == (wanted.heading, wanted.ids)
        case ["small-talk"]:
            searched = reply.places or re.search(_SEARCHED, scene.english.text, re.IGNORECASE)
            return not (searched or reply.problem) and 0 < len(scene.english.text) <= 500
        case ["problem"]:
            return reply.problem
        case ["private"]:
            return reply.private
        case ["marked", *stars]:
            return any(str(marked) in stars for marked in answers.marked_stars(reply))
        case ["tells", reference, *fact]:
            place = scene.resolve(reference)
            return reply.ids[:1] == [place.id] and _tells(fact, place, scene)
        case ["records" | "rated" | "wanted" | "closed" | "diet" | "home" | "unchanged", *_]:
            return _is_held(words, scene)
    return _is_listed(words, scene)


def _tells(fact: Sequence[str], place: Place, scene: Scene) -> bool:
    reply = scene.english
    match fact:
        case ["hours" | "opens" | "closes" as which, day]:
            ends = {"hours": (0, 1), "opens": (0,), "closes": (1,)}[which]
            return answers.gives_hours(reply, place, day, ends)
        case ["open", when]:
            return answers.gives_open(reply, place, when)
        case ["address"]:
            return place.address.partition(",")[0] in scene.reply.heading
        case ["price"]:
            return answers.gives_price(reply, place)
        case ["prediction"]:
            return answers.gives_prediction(reply, place)
        case ["feature", feature]:
            true = ("yes",) if feature in place.features else ("no", "unknown")
            return answers.verdict(reply, place) in true
        case ["verdict", *verdicts]:
            return answers.verdict(reply, place) in verdicts
    raise ValueError(f"Unknown fact: {fact}")


def _is_held(words: Sequence[str], scene: Scene) -> bool:
    match words:
        case ["records", reference, stars]:
            recorded = scene.reply.recorded
            wanted = (scene.resolve(reference).id, float(stars))
            return recorded is not None and (recorded.id, recorded.stars) == wanted
        case ["rated", reference]:
            return scene.resolve(reference).id in scene.then("!ratings").reply.ids
        case ["wanted", reference]:
            return scene.resolve(reference).id in scene.then("!want").reply.ids
        case ["closed", reference]:
            return scene.resolve(reference).name in scene.then("!closed").reply.text
        case ["diet", diet]:
            return simple(["says", f"(?m)^diet:.*{diet}"], scene.then("!prefs"))
        case ["home", where]:
            return simple(["heading", where], scene.then("!home"))
        case ["unchanged"]:
            return scene.records() == scene.instead().records()
    raise ValueError(f"Unknown check: {words}")


def _is_listed(words: Sequence[str], scene: Scene) -> bool:
    places = scene.places
    match words:
        case ["all" | "most" | "any" | "first" as share, *conditions]:
            met = [meets(place, conditions, scene.facts, scene.resolve) for place in places]
            needed = {"all": len(met), "most": 0.6 * len(met), "any": 1, "first": 1}[share]
            return bool(met) and sum(met[:1] if share == "first" else met) >= needed
        case ["at-least", count]:
            return len(places) >= int(count)
        case ["new", *lines]:
            seen = [place for line in lines or [""] for place in scene.shown(line)]
            return bool(places) and not any(place in seen for place in places)
        case ["lower" | "higher" as way, key]:
            now, before = _mean(places, key, scene), _mean(scene.shown(), key, scene)
            if now is None or before is None:
                return False
            return now < before if way == "lower" else now > before
        case ["compares", one, another]:
            both = sorted(scene.resolve(reference).id for reference in (one, another))
            return sorted(scene.reply.ids) == both and simple(["says", _ADVICE], scene)
        case ["sets-aside", diet]:
            return _sets_aside(diet, scene)
    raise ValueError(f"Unknown check: {words}")


def _mean(places: list[Place], key: str, scene: Scene) -> float | None:
    numbers = [measure(place, key, scene.resolve) for place in places]
    known = [number for number in numbers if number is not None]
    return round(statistics.fmean(known), 6) if known else None


def _sets_aside(diet: str, scene: Scene) -> bool:
    """A place is listed with no evidence for the diet. A label will do for a meatless one."""
    meatless = diet in ("vegan", "vegetarian")
    kinds = "vegan|vegetarian" if diet == "vegetarian" else diet
    words = "gluten|gf|celiac" if diet == "gluten free" else kinds
    if not simple(["any", f"feature!={kinds}", f"mentions!={words}"], scene):
        return False
    # The advice to ask the restaurant stands over every list for a diet, so it is no label.
    lines = scene.english.text.strip().lower().split("\n")[1:]
    below = "\n".join(line for line in lines if "ask the restaurant" not in line)
    dropped = re.search(r"(set aside|without|ignor\w+)\W+veg|veg\w+\W+(is|was) set aside", below)
    return not meatless or "veg" not in below or bool(dropped)
