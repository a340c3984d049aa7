"""A person at a simulated laptop, who sees only what the real presenter shows and answers that."""

from p2p_hearts.present.room import PartyPresenter
from p2p_hearts.present.table import Manner

UNASKED_S = 15  # the longest that a screen may lag behind a table that waits for its person
THINKS_OVER_S = 3  # anything but a card
STARTS_ALONE_AFTER_S = 45


class ScreenNotAsking(AssertionError):
    pass


class Player:
    def __init__(self, laptop, pace):
        self._laptop, self._pace = laptop, pace
        laptop.person = self

    def sit_at(self, party):
        self.evening = PartyPresenter(party, Manner(self._pace))
        self._asked_at = self._busy_at = self._laptop.world.now
        self._prompts = {}

    def look(self):
        laptop, evening, now = self._laptop, self.evening, self._laptop.world.now
        evening.advance(now)
        asking = evening.asking
        self._check_that_the_screen_asks(asking, now)
        if prompt := next((each for each in asking if each.mine or _usual(each)), None):
            self._answer(prompt, now)
        self._start_if_nothing_happens(now)
        if (wait_s := evening.wait_s()) is not None:
            laptop.step_in(wait_s)

    def _check_that_the_screen_asks(self, asking, now):
        seat = self._laptop.seat
        is_awaited = seat and seat.latest.game and seat.latest.game.asked
        if not is_awaited or any(prompt.mine for prompt in asking) or self._laptop.has_just_woken:
            self._asked_at = now
        elif now - self._asked_at > UNASKED_S:
            raise ScreenNotAsking(f"{self._laptop}'s table waits, and their screen asks nothing")

    def _answer(self, prompt, now):
        if question := prompt.question:
            view = question.view
            self.evening.on_show.answer(view.cards[:3] if question.passing else view.legal[:1])
            return
        action = _usual(prompt) or prompt.actions[0]
        is_a_poll = action.id.startswith("go-on")
        if now - self._prompts.setdefault(action.id, now) >= (THINKS_OVER_S if is_a_poll else 0):
            action.command()
        self._laptop.step_in(0.1)

    def _start_if_nothing_happens(self, now):
        room = self.evening.room
        if room.view.tables_in_play or not room.view.round:
            self._busy_at = now
        elif now - self._busy_at > STARTS_ALONE_AFTER_S:
            self._busy_at = now
            for action in room.starting:
                if action.id == "start":
                    action.command()


def _usual(prompt):
    return next((action for action in prompt.actions if action.usual), None)
