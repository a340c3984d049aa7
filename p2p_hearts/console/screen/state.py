"""All that the table's screen has on show, for its keys to change and its drawing to read."""

from dataclasses import dataclass, field

from p2p_hearts.console.drawing.panels import Form, Reader
from p2p_hearts.console.look import Look
from p2p_hearts.console.screen.talk import Talk
from p2p_hearts.console.screen.turn import Turn
from p2p_hearts.peer.view import Elsewhere
from p2p_hearts.present.offers import Offer
from p2p_hearts.present.pacing import Follower


@dataclass
class Scene:
    look: Look
    follower: Follower
    turn: Turn
    offer: Offer
    talk: Talk
    auto: bool  # nothing is asked of the player
    is_lesson: bool
    back_to: str | None  # where enter leads after the game, if not to a rematch or out
    panel: Reader | Form | None = None
    lesson: str = ""
    last_trick: bool = False
    leaving: bool = False
    declined: set[Elsewhere] = field(default_factory=set)
    finished: bool = False  # there is nothing more to wait for from the player
    rematch: bool = False

    @property
    def minded(self) -> bool:
        """Whether a bot has the seat until the player's next key."""
        game, away = self.follower.game, self.follower.room.away
        return game is not None and game.seat in away and not (self.auto or self.is_over)

    @property
    def is_over(self) -> bool:
        """A lesson is one hand, even if that ends in a tie."""
        return self.follower.won or (self.is_lesson and self.follower.on_sheet)

    @property
    def elsewhere(self) -> Elsewhere | None:
        """A game that goes on elsewhere, until the player has chosen to stay here."""
        elsewhere = self.follower.room.elsewhere
        return None if elsewhere in self.declined or self.auto else elsewhere

    def close_panel(self) -> None:
        self.panel = None
