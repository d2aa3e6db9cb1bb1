"""Questions about the member's own visits and ratings."""

from dataclasses import dataclass

from engine.reading.references import Shown
from engine.reading.tokens import Line
from engine.search.index import Scope


@dataclass(frozen=True, slots=True)
class OwnQuestion:
    kind: str


def read_own_question(scope: Scope, line: Line, plain: Line, shown: Shown) -> OwnQuestion | None:
    return None
