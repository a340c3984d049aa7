"""All that a screen may know of a party: frozen snapshots, each with the event that led to it."""

from dataclasses import dataclass, field
from enum import Enum

from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.peer.view import Announcement, Ended
from p2p_hearts.review.columns import Honour as Honour
from p2p_hearts.review.columns import Standing as Standing
from p2p_hearts.rules import Card

SEASON_RULE = (
    "Your points are your average for a game, as if you had also played five games for 50 each."
)


class State(Enum):
    IN = "in"
    UNDECIDED = "deciding"
    SITTING_OUT = "sitting out"
    PLAYING = "playing"
    AWAY = "away"  # their machine is not heard from


@dataclass(frozen=True)
class PersonView:
    name: str
    key: bytes
    state: State
    lent_by: str | None = None
    calls: bool = False
    cheat: bool = False
    table: int | None = None


@dataclass(frozen=True)
class TableView:
    """A table of the current round, as far as this machine has verified it."""

    number: int
    names: tuple[str, ...]  # by seat; empty for a bot that has not sat down yet
    bots: tuple[int, ...] = ()
    totals: tuple[int, ...] = ()
    hand: int = 0  # 0 until the game has begun
    trick: int = 0  # 0 while the cards are dealt and passed
    cards: tuple[tuple[int, Card], ...] = ()  # of the latest trick, each with its seat
    over: bool = False
    winners: tuple[int, ...] = ()
    transcript: str | None = None  # the name of its file in the party's folder
    taken: tuple[int, ...] = ()  # the points of the hand in play, by seat
    queen: int | None = None  # the seat that has taken her in this hand
    moon: int | None = None  # the seat that shot the moon in the hand just scored
    round: int = 0
    partners: bool = False  # facing seats share a score


@dataclass(frozen=True)
class SeasonRow:
    name: str
    keys: tuple[bytes, ...]
    rank: int
    points: float
    rating: int
    provisional: bool
    moved: int | None  # the places gained tonight; None for somebody new to the season


@dataclass(frozen=True)
class KeyOffer:
    """The person with the key `asked` can answer yes to `question` with a `SamePerson` of these."""

    asked: bytes
    new: bytes
    old: bytes
    question: str
    for_a_guest: str = ""  # the guest's name, if it is asked of the lender of their old phone
    hands_over: bool = False


@dataclass(frozen=True)
class ClubView:
    """The season, with tonight's games in it."""

    name: str
    season: int
    players: tuple[SeasonRow, ...] = ()
    notes: tuple[str, ...] = ()
    offers: tuple[KeyOffer, ...] = ()


@dataclass(frozen=True)
class PartyView:
    """The room as one member sees it.

    `me` is None on a big screen. `status` is one sentence on what happens next for them.
    """

    code: str = ""
    me: PersonView | None = None
    people: tuple[PersonView, ...] = ()
    agenda: Agenda = Agenda()  # noqa: RUF009 (an Agenda is frozen)
    round: int = 0
    tables: tuple[TableView, ...] = ()
    standings: tuple[Standing, ...] = ()
    honours: tuple[Honour, ...] = ()
    chat: tuple[tuple[str, str], ...] = ()  # name and text
    status: str = "Looking for the party…"
    over: bool = False
    last_game: str | None = None  # the name of the file of their own latest game
    name_in_last_game: str = ""
    must_agree: bool = False  # the rules are not those that they last agreed to
    awaited: tuple[str, ...] = ()  # the people whose answer the next round waits for
    history: tuple[tuple[Standing, ...], ...] = ()  # the standings after each settled round
    partial: str = ""  # why the standings may not be the whole night's, if they may not
    games: tuple[TableView, ...] = ()  # every finished game that counts, in order
    uncounted: tuple[TableView, ...] = ()  # finished games that do not count for everyone
    can_count: bool = False  # `CountGames` would make some of those count
    can_remove: bool = False  # only whoever opened the party can
    can_urge: bool = False  # `CallRound` would ask whoever stands in for the opener to start
    earlier_totals: tuple[tuple[str, int], ...] = ()  # by seat, if the next game continues one
    club: ClubView | None = None

    @property
    def tables_in_play(self) -> list[TableView]:
        return [table for table in self.tables if not table.over]

    @property
    def next_seats(self) -> tuple[bytes | None, ...]:
        """At the one table, the key of whoever has each seat for now; empty if there is a queue."""
        coming = [p.key for p in self.people if p.state not in (State.SITTING_OUT, State.AWAY)]
        is_settled = self.agenda.one_table and len(coming) <= self.agenda.people_a_table
        return self.agenda.arrange(coming) if is_settled else ()

    def next_partner(self, key: bytes) -> str | None:
        """The name of the person who will share their score, between games at the one table."""
        seats = () if self.tables_in_play else self.next_seats
        side = {seats[s] for s in self.agenda.rules.side(seats.index(key))} if key in seats else ()
        return next((p.name for p in self.people if p.key in side and p.key != key), None)


@dataclass(frozen=True)
class Opened:
    code: str
    port: int


@dataclass(frozen=True)
class RoundCalled:
    number: int
    tables: tuple[tuple[str, ...], ...]  # the people; bots have the other seats
    first_table: int = 1  # a higher number if the round has other tables already


@dataclass(frozen=True)
class Seated:
    """This member has a table to show: their own or, if `watching`, one that they asked for."""

    round: int
    table: int
    watching: bool = False
    seat: bytes = b""  # tells this sitting from any other


@dataclass(frozen=True)
class Ranked:
    """The games of this round, and of all before it, are verified."""

    round: int
    players: tuple[Standing, ...]


@dataclass(frozen=True)
class ChatHeard:
    """There is one chat. Those at the speaker's table are also told the line there, as `Said`."""

    name: str
    text: str
    key: bytes = field(default=b"", compare=False)
    said_at_table: bool = field(default=False, compare=False)


Event = Opened | RoundCalled | Seated | Ranked | ChatHeard | Announcement | Ended


@dataclass(frozen=True)
class PartyUpdate:
    """`Ended` comes last; its `transcript` is the folder of the night's games."""

    event: Event | None
    view: PartyView
