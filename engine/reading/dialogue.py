"""The state of a conversation, and what a message comes to in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from engine.core.geo import Area
from engine.reading.acts.guesses import Guess
from engine.reading.acts.own_questions import OwnQuestion
from engine.reading.acts.table_forms import TableSeen, TableTalk
from engine.reading.acts.tags import Sentence, masked
from engine.reading.asks import Ask
from engine.reading.needs import Needs
from engine.reading.references import Shown
from engine.reading.searches import Search
from engine.reading.statements.grammar import Statement
from engine.reading.tokens import Line
from engine.search.index import Scope
from engine.search.query import Clause, Filler, Listed, Query
from engine.search.results import Named


@dataclass(frozen=True, slots=True)
class Dialogue:
    """What a member's next message can build on."""

    shown: Shown
    search: Search | None = None
    """The last search, as wishes."""
    needs: Needs = ()
    topic: tuple[str, str] | None = None
    """The question that was last answered about a place, and its detail."""
    unanswered: "Message | None" = None
    """The last message, if the reply to it asked which place it was about."""
    just_told: bool = False
    """The member's last change was to tell of an allergy."""
    in_channel: bool = False
    """There may be a table to join."""
    public: Shown = field(default_factory=Shown)
    """The channel's last list, whoever asked for it."""
    table: TableSeen | None = None
    """The table that may be spoken to. While it is in view, `shown` is its list."""


@dataclass(frozen=True, slots=True)
class Message:
    act: str
    """One from examples.toml or from the closed forms, or one that `acts/rules.py` adds."""
    needs: Needs
    """The member's allergies and diets, after this message."""
    places: tuple[Named, ...] = ()
    """What it is about. One with no name was pointed at, or was left unsaid."""
    closed: bool = False
    """All of it fits a closed form, so it may store something without a tap."""
    statements: tuple[Statement, ...] = ()
    own_question: OwnQuestion | None = None
    table_talk: TableTalk | None = None
    search: Search | None = None
    query: Query | None = None
    """The search's text as it was read, so that it is not read again."""
    follows: bool = False
    """The search builds on the last one."""
    stars: float | None = None
    """Those that it states, or that its words of feeling suggest."""
    day: date | None = None
    """That of a visit, if it says that this was before today."""
    detail: str = ""
    """The time, things or aspect asked about, or the note, diets, cuisines or home stated."""
    affirms: bool = True
    """It says that they keep a diet, like a cuisine or live there, and not the opposite."""
    area: Area | None = None
    together: bool = False
    """It speaks of eating with someone."""
    invites: bool = False
    """It asks a channel who will come."""
    asks: tuple[Ask, ...] = ()
    """What it asks about its places, or else about the first place of the list that it asks for."""
    also: tuple["Message", ...] = ()
    """The other things that it says."""


@dataclass(frozen=True)
class Reading:
    """A message whose entities and likeliest act are known, in its conversation."""

    scope: Scope
    dialogue: Dialogue
    sentence: Sentence
    guess: Guess
    old: Query | None
    """The last search."""
    given: Sequence[Clause]
    """The clauses that only the conversation could tell."""

    @property
    def given_a_wish(self) -> bool:
        """Whether it has a word such as "cheaper" that changes the last search."""
        return any(not isinstance(clause.meaning, Filler | Listed) for clause in self.given)

    @cached_property
    def brief(self) -> list[str]:
        """For each word, itself, or NAME where a name starts and nothing where it goes on."""
        spans = [(name.first, name.last) for name in self.guess.names]
        return masked(self.sentence.plain.words, spans, "NAME")

    @cached_property
    def rest(self) -> Line:
        """The line with NAME for each word of a name, as a name may hold any word."""
        return self.sentence.plain.respelt([word or "NAME" for word in self.brief])

    @cached_property
    def outside(self) -> Query:
        """The clauses outside the names."""
        query = self.sentence.query
        named = {at for name in self.guess.names for at in name.span}
        return query.without([clause for clause in query.clauses if clause.start in named])
