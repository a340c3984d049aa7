"""All that a screen may know: frozen snapshots, each with the event that led to it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from p2p_hearts.errors import with_way_back
from p2p_hearts.rules import Card, Hand, IllegalMove, PublicHand, SeatView, check_pass
from p2p_hearts.table import events
from p2p_hearts.table.events import Accusation, Cause, Checked, Scored


@dataclass(frozen=True)
class PlayerView:
    """Who is in a seat.

    `run_by` names the person whose machine runs this bot, and is None for a person. `lent_by` names
    the person whose laptop holds the cards of this person, who plays on a phone.
    """

    name: str
    run_by: str | None = None
    lent_by: str | None = None


class Stage(Enum):
    DEALING = auto()  # keys, shuffles and shares; after a hand, this runs behind the score sheet
    PASSING = auto()
    PLAYING = auto()
    OVER = auto()


class QuestionKind(Enum):
    PASS = "pass"
    PLAY = "play"
    MOON = "moon"  # the shooter's decision under `moon=choose`, which `ChooseMoon` answers


@dataclass(frozen=True)
class Question:
    """A choice that a seat owes. The answer, and `Shown`, quote `number`."""

    number: int
    kind: QuestionKind
    view: SeatView

    @property
    def passing(self) -> bool:
        return self.kind is QuestionKind.PASS

    @property
    def wants_cards(self) -> bool:
        """Whether an `Answer` with cards is what answers it."""
        return self.kind in (QuestionKind.PASS, QuestionKind.PLAY)

    def check(self, cards: tuple[Card, ...]) -> None:
        """Raise `IllegalMove`, with the reason, unless these cards answer it."""
        if not self.wants_cards:
            raise IllegalMove("That does not answer the question.")
        if self.passing:
            check_pass(self.view.cards, cards)
        elif len(cards) != 1:
            raise IllegalMove("Play one card.")
        elif refusal := self.view.public.refusal(self.view.cards, cards[0]):
            raise IllegalMove(refusal)


@dataclass(frozen=True)
class GameView:
    """The game as one seat sees it. `seat` is None for a spectator, who holds no cards."""

    game: str
    fingerprint: str
    players: tuple[PlayerView, ...]
    seat: int | None
    stage: Stage
    public: PublicHand  # with the rules and the hand's number; new once the next deal begins
    cards: tuple[Card, ...]
    passed: tuple[Card, ...]
    received: tuple[Card, ...]
    asked: Question | None
    waiting_for: tuple[int, ...]  # the seats that owe an entry; at the share, those not ready
    totals: tuple[int, ...]
    scores: tuple[Scored, ...]
    last_opened: Hand | None
    winner: int | None
    checked: Checked
    warnings: tuple[str, ...]
    level: str = "normal"  # of its bots
    is_shuffling: bool = False  # the deal is being made, and does not only wait for the players

    @property
    def question(self) -> Question | None:
        """What is `asked`, if it is a pass or a play: all that a simple program has to answer."""
        return self.asked if self.asked and self.asked.wants_cards else None


@dataclass(frozen=True)
class Countdown:
    """A clock as of the update that carries it. While `running`, a screen counts on by itself."""

    total_s: float
    left_s: float
    running: bool


@dataclass(frozen=True)
class Absence:
    """A seat whose machine is not heard from, for `seconds` as of this update."""

    seat: int
    seconds: int


@dataclass(frozen=True)
class Leaver:
    """Somebody whom a poll would drop.

    `why` follows the name in a sentence, as in "has left" or "is not answering".
    """

    seat: int
    name: str
    cause: Cause
    charge: int
    why: str


@dataclass(frozen=True)
class Poll:
    """The offer to go on with bots in some seats. Everyone who stays must accept it with `GoOn`.

    `number` changes whenever the terms do. `waiting_for` names the others who have not agreed.
    After a yes with `forgive`, `leavers` shows no charge; should another person then insist on
    the charge, a new poll asks about that.
    """

    leavers: tuple[Leaver, ...]
    agreed: bool
    waiting_for: tuple[str, ...]
    same_game: bool  # else too few remain, and it is a new game with starting scores
    number: int = 0
    may_forgive: bool = False  # there is a charge that could be waived, and nobody insists on it
    forgiven_by: tuple[str, ...] = ()  # those who have agreed to go on without that charge


@dataclass(frozen=True)
class Nudged:
    """The people in `seats` must choose before `clock` runs out, or can be left behind."""

    seats: tuple[int, ...]
    clock: Countdown


@dataclass(frozen=True)
class Elsewhere:
    """Others have gone on without this machine. `text` says who, and at what charge.

    If `is_real`, most of the people are there, so theirs is the game and this one is not.
    """

    game: str
    text: str
    is_real: bool


@dataclass(frozen=True)
class TableStatus:
    """What is true now, outside the log. A screen that lags the game still shows the latest."""

    absent: tuple[Absence, ...] = ()
    connected: int = 0  # other seated machines that are heard from
    away: tuple[int, ...] = ()  # seats that a bot is minding
    paused_by: str | None = None
    timer: Countdown | None = None  # for this seat's open question
    next_hand: Countdown | None = None  # until this seat is ready anyway; None once it is
    poll: Poll | None = None
    fraud: tuple[Accusation, ...] = ()
    can_sit: bool = False  # unseated, and `TakeSeat` would ask for a bot's seat
    wants_seat: bool = False
    spectators: int = 0
    can_nudge: bool = False  # the table waits for another person's untimed choice
    nudge: Nudged | None = None
    elsewhere: Elsewhere | None = None  # `Rejoin` goes there
    all_away: bool = False  # so the table waits, until somebody is back


@dataclass(frozen=True)
class Started:
    """This machine has a game to show: a new one, or one that it has caught up with."""


@dataclass(frozen=True)
class PlayersChanged:
    """A new charter is in force; any unfinished hand is dealt again. `text` tells the story."""

    text: str


@dataclass(frozen=True)
class FraudProved:
    accusation: Accusation


@dataclass(frozen=True)
class Said:
    seat: int
    name: str
    text: str


@dataclass(frozen=True)
class Announcement:
    """A sentence for the player: a refused choice, a wrong try at the code, a pause."""

    text: str


@dataclass(frozen=True)
class TableOpened:
    code: str
    port: int


class Outcome(Enum):
    FINISHED = auto()
    LEFT = auto()
    STOPPED = auto()  # no table, refused, or lost
    FRAUD = auto()


@dataclass(frozen=True)
class Ended:
    """The last update. `text` says why; `way_back` is the command that resumes, if one does."""

    outcome: Outcome
    text: str
    transcript: str | None = None
    way_back: str = ""

    @property
    def full_text(self) -> str:
        """Why it ended and how to go back, for someone at this machine's keyboard."""
        return with_way_back(self.text, self.way_back) if self.way_back else self.text


Event = (
    events.Event
    | Started
    | PlayersChanged
    | FraudProved
    | Said
    | Announcement
    | TableOpened
    | Ended
)


@dataclass(frozen=True)
class Update:
    """A snapshot of one table, with the event that led to it.

    With neither `lobby` nor `game`, the machine is still finding or catching up with a table. Only
    a program that came for one game gets a `lobby`: the room's `PartyView`, until that begins.
    """

    event: Event | None = None
    lobby: Any = None
    game: GameView | None = None
    room: TableStatus = TableStatus()
    code: str | None = None
