"""One person at one table: what they are told, what they are asked, and what they can do."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

from p2p_hearts.advice import Coach
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import (
    FraudProved,
    GameView,
    Outcome,
    PlayersChanged,
    Question,
    Said,
    Stage,
    Started,
    Update,
)
from p2p_hearts.present import words
from p2p_hearts.present.coaching import GivenHint, TableCoach
from p2p_hearts.present.dialogs import Dialogs
from p2p_hearts.present.moments import moments_of
from p2p_hearts.present.pacing import CARD_S, Follower, RunningTable, soonest
from p2p_hearts.present.prompt import Action, Prompt
from p2p_hearts.present.talk import About, Talk
from p2p_hearts.rules import (
    PASS_SIZE,
    Card,
    IllegalMove,
    timer_play,
)
from p2p_hearts.table.events import Dealt, Scored

NUDGE_HINT_S = 15  # of waiting for someone, after which the way to nudge them is pointed out

# By an action's word, why it is not open. The conditions are in `TablePresenter`.
_CLOSED = {
    "rest": "There are still points to play for.",
    "hint": "Hints are given on your turn, in games against bots alone.",
    "nudge": "The table is not waiting for anyone who can be nudged.",
    "sit": "There is no seat that you can take.",
    "pause": "Only a player can pause, and only a table that is running.",
    "unpause": "There is no pause that you can end.",
    "away": "You have no seat for a bot to mind.",
}


@dataclass(frozen=True)
class Manner:
    """How a front end wants its tables presented."""

    pace: float = 1.0
    """Multiplies every pause."""
    auto: bool = False
    """A bot plays, or the person only watches, so nothing is asked."""
    moments: bool = False
    """Stop for a moon, the queen and the like."""
    coach: Coach | None = None
    """Goes over each hand. It gives hints only to someone who plays against bots alone."""
    worker: Executor | None = None
    """Does the coach's thinking."""
    waits_for_hints: bool = False
    """A hint is there when its action returns, as lines that were typed ahead need."""
    wake: Callable[[], None] = lambda: None
    """Called from any thread when `advance` has something new to take in."""


class TablePresenter:
    """Turns a table's views into what is said, what is asked and which actions are open.

    Call `advance` whenever woken, and after `wait_s`; then draw what the properties give. At a
    party, `room_chat` sends a line to the whole room, whose own presenter adds it to `talk`.
    """

    def __init__(
        self,
        table: RunningTable,
        manner: Manner,
        talk: Talk | None = None,
        room_chat: Callable[[str], None] | None = None,
    ) -> None:
        self.follower = Follower(table, manner.pace, moments_of if manner.moments else lambda _: [])
        self.table, self.manner, self.talk = table, manner, talk or Talk()
        self.is_final = False
        """Whether the winner of this game takes the night."""
        self.playing_out = False
        self.leaving = False
        self.dismissed = manner.auto
        """The person has seen enough of the final score."""
        self.wants_rematch = False
        self.is_newly_asked = False
        """Whether the last `advance` brought a question into view."""
        self.rings = False
        """Whether it brought anything for which to sound a bell."""
        self.asked_at = 0.0
        self._room_chat = room_chat
        self._dialogs = Dialogs(self.follower, manner.auto)
        self._was_nudged = False
        self._coach = TableCoach(manner.coach, manner.worker, manner.wake) if manner.coach else None
        table.on_change(manner.wake)

    def advance(self, now: float) -> list[Update]:
        """Move on to this moment, and return the updates whose events it brings into view."""
        follower, self.talk.now = self.follower, now
        while update := self.table.next_update(0):
            follower.receive(update)
        shown = [update for update in follower.advance(now) if self._tell(update)]
        self.is_newly_asked = follower.confirm()
        if self.is_newly_asked:
            self.asked_at = now
        if self._coach:
            self._coach.advance(self._may_judge)
        self._play_out()
        self._decide_on_the_bell()
        return shown

    def wait_s(self) -> float | None:
        """The time until something that is shown changes, if nothing arrives meanwhile."""
        follower, room = self.follower, self.follower.room
        waits = [follower.wait_s(), self.talk.wait_s(), self._play_out_wait_s()]
        waits.append(self._coach.wait_s() if self._coach else None)
        if follower.game and (left_s := follower.others_left_s) and not room.paused_by:
            waits.append(left_s % 1 + 0.01)
        elif room.absent or (room.can_nudge and follower.turn_s < NUDGE_HINT_S):
            waits.append(1.0)
        return soonest(waits)

    # How things stand

    @property
    def is_over(self) -> bool:
        """Whether the final score is on show."""
        return self.follower.won

    @property
    def is_done(self) -> bool:
        """Whether there is nothing more to show."""
        ended = self.follower.ended
        if ended is None:
            return False
        return self.dismissed or ended.outcome is not Outcome.FINISHED or not self.follower.won

    @property
    def is_minded(self) -> bool:
        """Whether a bot has the seat until the person is back."""
        game = self.follower.game
        is_away = game is not None and game.seat in self.follower.room.away
        return is_away and not (self.manner.auto or self.is_over)

    @property
    def is_alone(self) -> bool:
        """Whether the others are all bots, so that nobody is kept waiting and a hint is fair."""
        game = self.follower.game
        return game is not None and sum(not player.run_by for player in game.players) == 1

    @property
    def can_chat(self) -> bool:
        """Whether this person may chat: at a party anyone, and elsewhere only a player."""
        game = self.follower.game
        is_seated = game is not None and game.seat is not None and not self.follower.ended
        return is_seated or self._room_chat is not None

    @property
    def is_saved(self) -> bool:
        """Whether a transcript is kept."""
        ended = self.follower.ended
        return bool(ended and ended.transcript)

    @property
    def question(self) -> Question | None:
        """What this person must decide now, if nothing else is about to decide it."""
        room = self.follower.room
        held_up = room.paused_by or room.fraud or self.playing_out or self.leaving
        return None if held_up or self.manner.auto or self.is_minded else self.follower.question

    @property
    def advice(self) -> GivenHint | None:
        """The hint for the open question, if one was asked for and is ready."""
        question, advice = self.question, self._coach and self._coach.given
        return advice if question and advice and advice.question == question.number else None

    @property
    def may_ask(self) -> bool:
        """Whether the coach would answer a question about the cards now."""
        return bool(self._coach and self.is_alone and self.prompt.question)

    @property
    def is_thinking(self) -> bool:
        """Whether the coach has been asked, and has not yet answered."""
        return bool(self._coach and self._coach.is_thinking and self.prompt.question)

    @property
    def points_lost(self) -> str:
        """For the score sheet, the coach's sentence on the hand, once it is ready."""
        return self._coach.summary if self._coach and self.follower.on_sheet else ""

    @property
    def _may_judge(self) -> bool:
        """Whether the coach may work. Among people it waits for the score and the next shuffle."""
        game = self.follower.game
        return bool(game and not game.is_shuffling and (self.is_alone or self.follower.on_sheet))

    # What is asked

    @property
    def prompt(self) -> Prompt:
        """What the table is waiting for."""
        game = self.follower.game
        if game is None:
            return Prompt("Waiting for the table…", topic="table")
        if self.is_over:
            ways_on, is_asked = self._ways_on(), not self.dismissed
            return Prompt(actions=ways_on, topic="over", mine=is_asked, is_boxed=True)
        return self._interruption(game) or self._own_turn(game) or self._waiting(game)

    @property
    def dialogs(self) -> list[Prompt]:
        """What must be read or decided apart from the cards. The last is the most pressing."""
        game = self.follower.game
        return self._dialogs.open(game, self.question) if game and not self.follower.ended else []

    @property
    def nudge(self) -> str:
        """Who has been nudged and how long they have left; empty if nobody has."""
        game, nudge = self.follower.game, self.follower.room.nudge
        if not (game and nudge):
            return ""
        return words.nudged(game, nudge, self.follower.left_s(nudge.clock))

    @property
    def terms_of_leaving(self) -> list[str]:
        """What somebody at this machine's keyboard should know before they leave."""
        game, back = self.follower.game, "`p2p-hearts resume` brings you back to the same cards."
        if self.follower.is_solo:
            return [f"The game is kept, and {back}"]
        said = [f"For now: your seat is kept, and {back}", "For good: a bot may take your seat."]
        if game and game.stage in (Stage.PASSING, Stage.PLAYING):
            charge = game.public.rules.worst_hand
            said.append(f"If the others go on without you, this hand can cost you {charge} points.")
        return said

    def _interruption(self, game: GameView) -> Prompt | None:
        room = self.follower.room
        if room.paused_by:
            go_on = Action(
                "unpause", "unpause", "p", "unpause", self._sender(commands.Pause(False))
            )
            go_on = replace(go_on, purpose="to go on", long_label="Go on", usual=True)
            actions = () if game.seat is None else (go_on,)
            return Prompt(f"Paused by {room.paused_by}.", actions, "pause")
        if room.wants_seat and game.seat is None:
            return Prompt("You have asked for a bot's seat at the next deal.", topic="seat wanted")
        if room.can_sit:
            sit = Action("sit", "take a seat", "enter", "sit", self._sender(commands.TakeSeat()))
            sit = replace(sit, purpose="to take it at the next deal", usual=True)
            return Prompt("A bot has a seat.", (sit,), "seat", mine=True)
        if self.is_minded:
            back = Action("back", "take your seat back", "any key", "back", self.take_seat_back)
            back = replace(back, long_label="I'm back", usual=True)
            text = "A bot is minding your seat."
            if room.all_away:
                text = "Everybody is away, so the table waits."
            return Prompt(text, (back,), "away", mine=True)
        return None

    def _own_turn(self, game: GameView) -> Prompt | None:
        follower, room, question = self.follower, self.follower.room, self.question
        if follower.on_sheet and self._plays and not (follower.ready or follower.ended):
            ready = Action("ready", "next hand", "enter", "", follower.send_ready)
            ready = replace(ready, purpose="for the next hand", usual=True)
            return Prompt(
                "", (ready,), "next hand", mine=True, countdown=room.next_hand, is_boxed=True
            )
        if question is None:
            return None
        if not question.wants_cards:
            return replace(self._dialogs.decision(game, question), text="", advice="")
        if not question.passing:
            text = f"Your turn. {words.duty(game)}"
        elif words.is_scattered(game):
            text = f"Pass {words.pass_way(game)}."
        else:
            text = f"Pass {PASS_SIZE} cards {words.pass_way(game)}."
        return Prompt(
            text, (), "cards", question.number, mine=True, question=question, countdown=room.timer
        )

    def _waiting(self, game: GameView) -> Prompt:
        follower = self.follower
        if follower.moment:
            return Prompt()
        if follower.resting:
            return Prompt(words.takes(game, follower.resting))
        text = words.missing(game, follower.room, follower.room_age_s) or self._awaited(game)
        if follower.turn_s >= NUDGE_HINT_S and (nudge := self._nudge_action()):
            return Prompt(text, (nudge,), "nudge")
        return Prompt(text)

    def _awaited(self, game: GameView) -> str:
        follower = self.follower
        if follower.on_sheet:
            slow = [s for s in game.waiting_for if s != game.seat and not game.players[s].run_by]
            if slow:
                return f"Waiting for {words.whom(game, slow)}."
        if follower.on_sheet or game.stage is Stage.DEALING:
            return "Shuffling and dealing…"
        if deciding := words.deciding(game):
            return deciding
        others = [seat for seat in follower.awaited if seat != game.seat]
        if game.stage is Stage.PASSING:
            return f"Waiting for {words.whom(game, others)} to pass." if others else "Passing…"
        if not game.public.plays:
            return f"Waiting for the {game.public.rules.opening_card.pretty}."
        return f"Waiting for {words.whom(game, others)}." if others else ""

    def _ways_on(self) -> tuple[Action, ...]:
        """The actions that lead on from the final score."""
        if self.dismissed:
            return ()
        if self._room_chat:
            return (Action("done", "back to the room", "enter", None, self.dismiss, usual=True),)
        finish = Action("done", "quit", "q", "", self.dismiss)
        if self.follower.is_solo:
            return Action("rematch", "rematch", "r", "rematch", partial(self.dismiss, True)), finish
        return (finish,)

    # What can be done unasked

    @property
    def actions(self) -> list[Action]:
        """Every action that is open, each once, with the answers to what is asked first."""
        found = [action for dialog in reversed(self.dialogs) for action in dialog.actions]
        found += [*self.prompt.actions, *self.card_actions, *self.remedies, *self.menu]
        return list({action.id: action for action in found}.values())

    def why_closed(self, word: str) -> str:
        """Why the action with this word is not open; empty if no action has the word."""
        return _CLOSED.get(word) or self._dialogs.why_closed(word)

    @property
    def card_actions(self) -> list[Action]:
        """Help with playing the hand."""
        game, room, actions = self.follower.game, self.follower.room, []
        if not (game and self._plays) or room.paused_by or room.fraud or self.is_minded:
            return []
        if game.stage is Stage.PLAYING and game.public.settled and game.cards:
            label, word = ("stop", "stop") if self.playing_out else ("play the rest", "rest")
            actions.append(Action(f"rest:{word}", label, "r", word, self._toggle_playing_out))
        if self.may_ask:
            actions.append(Action("hint", "hint", "i", "hint", self._think))
        return actions

    @property
    def remedies(self) -> list[Action]:
        """The actions that can free a table that is stuck."""
        if self.follower.ended:
            return []
        return [*self._dialogs.reopening, *filter(None, [self._nudge_action()])]

    @property
    def menu(self) -> list[Action]:
        """What a seated person can do at any time."""
        game, room, actions = self.follower.game, self.follower.room, []
        if not game or game.seat is None or self.is_over or self.follower.ended:
            return []
        if not room.paused_by:
            pause = Action("pause", "pause", "p", "pause", self._sender(commands.Pause(True)))
            actions.append(replace(pause, long_label="Pause the table"))
        if not (self.manner.auto or game.seat in room.away):
            away = Action("away", "step away", "b", "away", self._sender(commands.StepAway(True)))
            actions.append(replace(away, long_label="Let a bot play"))
        return actions

    def _nudge_action(self) -> Action | None:
        room = self.follower.room
        if not (room.can_nudge and self._plays) or room.nudge or room.paused_by:
            return None
        return Action("nudge", "nudge", "n", "nudge", self._sender(commands.Nudge()))

    # Doing it

    def answer(self, cards: Sequence[Card]) -> None:
        """Pass or play these cards. Raises `IllegalMove` with the reason."""
        question = self.prompt.question
        if question is None:
            raise IllegalMove("It is not your turn.")
        question.check(tuple(cards))
        self.follower.send_answer(question, question.view.rules.arranged(cards))
        if self._coach and (game := self.follower.game):
            self._coach.note(question, game, tuple(cards))

    def why_not(self, cards: Sequence[Card]) -> None:
        """Ask the coach about these cards; see `advice`. Raises `IllegalMove` with the reason."""
        if not (self.may_ask and (question := self.prompt.question)):
            raise IllegalMove("The coach answers on your turn, in games against bots alone.")
        question.check(tuple(cards))
        self._think(tuple(cards))

    def say(self, text: str) -> None:
        if self._room_chat:
            self._room_chat(text)
        else:
            self.table.send(commands.Say(text))

    def take_seat_back(self) -> None:
        self.table.send(commands.StepAway(False))

    def dismiss(self, rematch: bool = False) -> None:
        """Turn from the final score."""
        self.dismissed, self.wants_rematch = True, rematch

    def leave(self, for_good: bool) -> None:
        self.leaving = self.dismissed = True
        self.hurry_to_the_end()
        self.table.send(commands.Leave(for_good))

    def hurry_to_the_end(self) -> None:
        """Show whatever is still queued without a pause."""
        self.follower.pace = 0.0

    @property
    def _plays(self) -> bool:
        """Whether the person has a seat, and makes its choices."""
        game = self.follower.game
        return game is not None and game.seat is not None and not (self.manner.auto or self.leaving)

    def _sender(self, command: commands.Command) -> Callable[[], None]:
        return partial(self.table.send, command)

    def _tell(self, update: Update) -> bool:
        """Add the update's news to the talk. False if it is the room's to tell."""
        event, game = update.event, update.game
        if self._coach and isinstance(event, Dealt | PlayersChanged):
            self._coach.forget_the_hand()
        if isinstance(event, Said):
            if self._room_chat:
                return False
            self.talk.add(event.text, event.name, own=game is not None and event.seat == game.seat)
        elif isinstance(event, Dealt):
            self.talk.forget(About.HAND, About.SCORE)
        elif said := " ".join(words.announcements(update)):
            about = (
                About.GAME
                if isinstance(event, Started | PlayersChanged | FraudProved)
                else About.HAND
            )
            self.talk.announce(said, About.SCORE if isinstance(event, Scored) else about)
        return True

    def _decide_on_the_bell(self) -> None:
        """Ring for a turn, for an offer to go on, and for a nudge."""
        game, room = self.follower.game, self.follower.room
        is_offered = self._dialogs.note_poll()
        is_nudged = bool(game and room.nudge and game.seat in room.nudge.seats)
        has_turn = self.is_newly_asked and not (self.is_minded or self.playing_out)
        self.rings = is_offered or has_turn or (is_nudged and not self._was_nudged)
        self.rings &= not self.manner.auto
        self._was_nudged = is_nudged

    def _think(self, cards: tuple[Card, ...] = ()) -> None:
        game, question = self.follower.game, self.prompt.question
        if game and question and self._coach:
            if not self.manner.waits_for_hints:
                self.talk.flash("Thinking…")
            self._coach.ask(question, game, cards, self.manner.waits_for_hints)

    def _toggle_playing_out(self) -> None:
        self.playing_out = not self.playing_out

    def _play_out(self) -> None:
        game, question = self.follower.game, self.follower.question
        self.playing_out &= game is not None and game.public.settled and not game.public.over
        if question and self._play_out_wait_s() == 0:
            self.follower.send_answer(question, (timer_play(question.view),))

    def _play_out_wait_s(self) -> float | None:
        """The time until "play the rest" plays a card. It is fixed, and so tells nothing."""
        follower = self.follower
        if not (self.playing_out and follower.question) or follower.room.paused_by:
            return None
        return max(0.0, self.asked_at + CARD_S * follower.pace / 2 - follower.now)
