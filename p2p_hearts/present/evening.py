"""One person's whole evening: the room, and over it the table at which they play or watch."""

from dataclasses import replace

from p2p_hearts.evening.view import PartyUpdate, Seated
from p2p_hearts.peer.view import Ended, Outcome, Update
from p2p_hearts.present.pacing import soonest
from p2p_hearts.present.prompt import Prompt
from p2p_hearts.present.room import RoomPresenter, RunningParty
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import About, Talk


class EveningPresenter:
    """Presents a whole evening: the room, and whichever table is on show.

    Call `advance` whenever woken, and after `wait_s`. It needs no thread and reads no clock.
    """

    def __init__(self, party: RunningParty, manner: Manner, talk: Talk | None = None) -> None:
        self.talk = talk or Talk()
        self.room = RoomPresenter(party, self.talk)
        self.table: TablePresenter | None = None
        """From `Seated` until the person has turned from the game's end."""
        self.manner = replace(manner, auto=manner.auto or party.watching)
        party.on_change(manner.wake)

    def advance(self, now: float) -> list[PartyUpdate | Update]:
        """Move on to this moment, and return the updates that it brings into view, in order."""
        self.talk.now = now
        shown: list[PartyUpdate | Update] = []
        while update := self.room.next_update():
            if isinstance(update.event, Seated | Ended) and self.table:
                self.table.hurry_to_the_end()
                shown += self.table.advance(now)
                self._stand_up()
            shown.append(update)
            if isinstance(update.event, Seated):
                self.table = self.room.present_table(self.manner)
        if self.table:
            shown += self.table.advance(now)
            if self.table.is_done:
                self._stand_up()
        return shown

    def wait_s(self) -> float | None:
        """The time until something that is shown changes, if nothing arrives meanwhile."""
        return soonest([self.talk.wait_s(), self.table.wait_s() if self.table else None])

    @property
    def on_show(self) -> TablePresenter | None:
        """The table, once it has a game. Until then the room says where the person is going."""
        return self.table if self.table and self.table.follower.game else None

    @property
    def asking(self) -> list[Prompt]:
        """Whatever on the screen can be answered now, the most pressing first.

        One with a `question` is answered by `on_show.answer`; any other by an action's `command`.
        """
        table = self.on_show
        prompts = [*reversed(table.dialogs), table.prompt] if table else [self.room.prompt]
        return [prompt for prompt in prompts if prompt.is_answerable]

    def _stand_up(self) -> None:
        ended = self.table.follower.ended if self.table else None
        self.table = None
        self.talk.forget(About.GAME, About.HAND, About.SCORE)
        if ended and ended.outcome in (Outcome.STOPPED, Outcome.FRAUD):
            self.talk.add(ended.text)
