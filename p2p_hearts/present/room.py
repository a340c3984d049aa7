"""One person at a party: what the room tells and asks them, and the table that lies over it."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Protocol

from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import MAX_ROUNDS, Agenda
from p2p_hearts.evening.view import ChatHeard, PartyUpdate, PartyView, PersonView, Seated, State
from p2p_hearts.peer.view import Announcement, Ended, Outcome, Update
from p2p_hearts.present import room_words
from p2p_hearts.present.pacing import RunningTable, soonest
from p2p_hearts.present.prompt import Action, Prompt
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import About, Talk
from p2p_hearts.rules import Rules
from p2p_hearts.wire.phrases import counted, listed

_ONLY_THE_HOST = "Only the host can do that."
# By an action's word, why it is not open. The conditions are in `RoomPresenter`.
_CLOSED = {
    "in": "You are in already, or there is no round to be in for.",
    "out": "You sit out already, or there is no round to sit out.",
    "watch": "No such table is playing. Type tables to see them.",
    "remove": "Only whoever opened the party can remove a guest. Type who to see their names.",
    "count": "There are no games that you can count.",
    **dict.fromkeys(("verdict", "replay", "coach"), "You have not finished a game yet."),
}
_CLOSED_TO_THE_HOST = {
    "start": "No round can start just now.",
    "end": "No round has been played yet.",
    "more": "The night is not over.",
    "move": "Only someone with a seat at the one table can be moved. Type who to see them.",
}


class Review(Enum):
    """A way to look back at a finished game. Its value is its word."""

    VERDICT = "verdict"
    REPLAY = "replay"
    COACH = "coach"


_REVIEW_KEYS = {Review.VERDICT: "v", Review.REPLAY: "r", Review.COACH: "c"}


class RunningParty(Protocol):
    """What a presenter needs of a member of a party, such as the API's `Party`."""

    @property
    def table(self) -> RunningTable | None:
        """The one that the last `Seated` announced."""

    @property
    def watching(self) -> bool:
        """Whether this is a big screen. A view cannot say: it is empty while the room is sought."""

    @property
    def folder(self) -> Path: ...

    def save_night_page(self) -> Path: ...

    def send(self, command: commands.Command) -> None: ...

    def next_update(self, timeout_s: float | None = None) -> PartyUpdate | None: ...

    def on_change(self, callback: Callable[[], None]) -> None: ...


class RoomPresenter:
    """Turns a room's views into what is said, what is asked and which actions are open.

    Call `next_update` until it gives None; then draw what the properties give.
    """

    def __init__(self, party: RunningParty, talk: Talk) -> None:
        self.party, self.talk = party, talk
        self.view = PartyView()
        self.ended: Ended | None = None
        self.page: Path | None = None  # the night's, once it has been asked for
        self._seated: Seated | None = None

    def next_update(self) -> PartyUpdate | None:
        """Take in one update, if one is waiting, and return it."""
        update = self.party.next_update(0)
        if update is None:
            return None
        self.view = view = update.view
        match update.event:
            case ChatHeard(name, text):
                self.talk.add(text, name, own=view.me is not None and name == view.me.name)
            case Seated() as seated:
                self._seated = seated
            case Announcement(text):
                self.talk.add(text)
            case Ended() as ended:
                self.ended = ended
        return update

    def present_table(self, manner: Manner) -> TablePresenter | None:
        """A presenter for the table last announced. One that is under way is shown from now."""
        if not (self._seated and self.party.table):
            return None
        presenter = TablePresenter(self.party.table, manner, self.talk, self.say)
        presenter.is_final = self.view.agenda.is_final(self._seated.round, self._seated.table)
        for table in self.view.tables_in_play:
            if table.number == self._seated.table:
                presenter.follower.start_at(table.hand, table.trick)
        return presenter

    @property
    def is_host(self) -> bool:
        return self.view.me is not None and self.view.me.calls

    @property
    def prompt(self) -> Prompt:
        """What happens next for this person, and whether they are in for it."""
        view = self.view
        details = (*(each.warning for each in self.knowing), *room_words.notices(view))
        if self.page and view.over:
            details = (f"The night's page: {self.page}", *details)
        if view.over:
            return Prompt(room_words.champion(view), topic="over", details=details)
        answers = self._answers()
        is_asked = bool(answers and view.me and view.me.state is State.UNDECIDED)
        return Prompt(view.status, answers, "round", view.round, mine=is_asked, details=details)

    @property
    def actions(self) -> list[Action]:
        """Every open action that needs nothing of a screen, with the answers to the prompt first.

        The others are those of `looking_back` and `editing`.
        """
        found = [*self.prompt.actions, *self.starting, *self.ending, *self.watching.values()]
        found += [*self.knowing, *self.keeping]
        for person in self.view.people:
            found += [*self.moving(person), *self.removing(person)]
        return found

    def why_closed(self, word: str) -> str:
        """Why the action with this word is not open; empty if no action has the word."""
        if word in _CLOSED_TO_THE_HOST:
            return _CLOSED_TO_THE_HOST[word] if self.is_host else _ONLY_THE_HOST
        return _CLOSED.get(word, "")

    @property
    def starting(self) -> list[Action]:
        """The actions that get a round under way, or settle the last one."""
        view, agenda, actions = self.view, self.view.agenda, []
        is_busy = agenda.one_table and view.tables_in_play
        if self.is_host and view.round < agenda.last_round and not (view.over or is_busy):
            start = Action("start", "start", "s", "start", self._sender(commands.CallRound()))
            actions.append(replace(start, warning=self._starting_early()))
        if view.can_urge:
            urge, purpose = self._sender(commands.CallRound()), "to ask for the next round"
            actions.append(Action("urge", "ask to start", "s", "start", urge, purpose))
        if self.is_host and not view.over and None in self.rows:
            add = partial(self.set_agenda, with_bots(agenda, 1))
            actions.append(Action("bot", "add a bot", "b", "bot", add))
        if view.can_count:
            count = self._sender(commands.CountGames())
            warning = "Count the games that were played out of the room's sight?"
            actions.append(
                Action("count", "count those games", "g", "count", count, warning=warning)
            )
        return actions

    @property
    def pointed_out(self) -> list[Action]:
        """The actions that are seldom open, so that a screen with no bar of keys tells of them."""
        seldom = [action for action in self.starting if action.id in ("urge", "count")]
        return [*seldom, *self.knowing, *self.keeping]

    @property
    def ending(self) -> list[Action]:
        """The host's actions that make the night shorter or longer."""
        view = self.view
        if not (self.is_host and view.round):
            return []
        if not view.over:
            end = self._sender(commands.EndNight())
            if view.agenda.ended_after(view.round).rounds != view.round:
                return [Action("final", "final next", "e", "end", end, warning="End with a final?")]
            return [Action("end", "end the night", "e", "end", end, warning="End the night here?")]
        if view.round == MAX_ROUNDS:
            return []
        more = partial(self.set_agenda, replace(view.agenda, rounds=view.round + 1))
        return [Action("more", "one more round", "s", "more", more)]

    @property
    def knowing(self) -> list[Action]:
        """The action that says that a new key is somebody of a club's earlier night.

        A lender answers for all its old guests at once.
        """
        club, me = self.view.club, self.view.me
        offers = [each for each in club.offers if each.asked == me.key] if club and me else []
        if own := [each for each in offers if not each.for_a_guest]:
            offers = own[:1]
        if not offers:
            return []

        def say_yes() -> None:
            for each in offers:
                self.party.send(commands.SamePerson(each.new, each.old, each.hands_over))

        question = offers[0].question
        if len(offers) > 1:
            names = listed([each.for_a_guest for each in offers])
            question = f"Are {names} those whose phones played through your laptop before?"
        id = "same:" + "".join(f"{each.new[:4].hex()}{each.old[:4].hex()}" for each in offers)
        label = "that's me" if own else "that's them"
        return [
            Action(
                id, label, "a", "yes", say_yes, "if so", "I played here before", warning=question
            )
        ]

    @property
    def keeping(self) -> list[Action]:
        """The action that writes the night's page into the party's folder, at the end."""

        def save() -> None:
            self.page = self.party.save_night_page()

        is_due = self.view.over and self.view.standings
        page = Action("page", "the night's page", "k", "page", save, "for the night's page")
        return [page] if is_due else []

    @property
    def watching(self) -> dict[int, Action]:
        """The action that watches each table in play, by its number."""
        me = self.view.me
        if me is None:
            return {}
        return {
            n: Action(f"watch:{n}", "watch", str(n), f"watch {n}", self._sender(commands.Watch(n)))
            for n in (table.number for table in self.view.tables_in_play)
        }

    def looking_back(self, show: Callable[[Review, str], None]) -> list[Action]:
        """The actions that review this person's last game, and replay each finished table.

        The screen does the showing, and is given a file of the party's folder.
        """
        actions = []
        if file := self.view.last_game:
            for review, key in _REVIEW_KEYS.items():
                word = review.value
                actions.append(Action(word, word, key, word, partial(show, review, file)))
        for table in reversed(self.view.tables):
            if table.transcript:
                replay = partial(show, Review.REPLAY, table.transcript)
                actions.append(
                    Action(f"replay:{table.transcript}", "", str(table.number), None, replay)
                )
        return actions

    def editing(self, options: Callable[[], None], rules: Callable[[], None]) -> list[Action]:
        """The actions with which the host opens a screen's forms for the options and the rules."""
        if self.why_no_editing:
            return []
        return [
            Action("options", "options", "p", None, options),
            Action("rules", "rules", "u", None, rules),
        ]

    @property
    def why_no_editing(self) -> str:
        """Why this person cannot change the options or the rules now; empty if they can."""
        if not self.is_host:
            return _ONLY_THE_HOST
        return "The night is over." if self.view.over else ""

    def moving(self, person: PersonView) -> list[Action]:
        """The action with which the host moves this person to the next seat."""
        view = self.view
        if self.why_no_editing or person.key not in view.next_seats or view.tables_in_play:
            return []
        move = partial(self.set_agenda, _moved_down(view, person.key))
        label = "new partner" if view.round and view.agenda.rules.partners else "move down"
        return [Action(f"move:{person.key.hex()}", label, "m", f"move {person.name}", move)]

    def removing(self, person: PersonView) -> list[Action]:
        """The action with which the opener removes this person."""
        view = self.view
        if view.over or view.me is None or not view.can_remove or person.key == view.me.key:
            return []
        send = self._sender(commands.Remove(person.key))
        remove = Action(f"remove:{person.key.hex()}", "remove", "x", f"remove {person.name}", send)
        return [replace(remove, warning=f"Remove {person.name}?")]

    @property
    def rows(self) -> list[PersonView | None]:
        """The people, by seat or by rank. None is a seat of the one table that nobody has."""
        view = self.view
        by_key = {person.key: person for person in view.people}
        if view.next_seats and not view.round:
            seated = [by_key.pop(key) if key else None for key in view.next_seats]
            return [*seated, *by_key.values()]
        ranked = [by_key.pop(each.key) for each in view.standings if each.key in by_key]
        return [*ranked, *by_key.values()]

    @property
    def may_just_leave(self) -> bool:
        """Whether there is nothing to come back to, so that leaving needs no question."""
        view = self.view
        return view.over or self.party.watching or (len(view.people) == 1 and not view.round)

    def say(self, text: str) -> None:
        self.party.send(commands.Say(text))

    def rename(self, name: str) -> None:
        self.party.send(commands.Rename(name))

    def set_agenda(self, agenda: Agenda) -> None:
        self.party.send(commands.SetAgenda(agenda))

    def leave(self, for_good: bool) -> None:
        self.party.send(commands.Leave(for_good))

    def _answers(self) -> tuple[Action, ...]:
        """The actions "in" and "out". To be in is to agree to the rules, so its id holds them."""
        view, me, rules = self.view, self.view.me, self.view.agenda.rules
        is_last = view.round >= view.agenda.last_round
        if me is None or me.cheat or (is_last and (view.last_game or not view.tables_in_play)):
            return ()
        agree = self._sender(commands.PlayNext(True, rules))
        come = Action(f"in:{' '.join(rules.words())}", "I'm in", "enter", "in", agree, "to play")
        come = replace(come, long_label="Play again" if view.last_game else "", usual=True)
        rest = Action("out", "sit out", "o", "out", self._sender(commands.PlayNext(False)))
        by_state = {State.IN: (rest,), State.UNDECIDED: (come, rest), State.SITTING_OUT: (come,)}
        return by_state.get(me.state, ())

    def _starting_early(self) -> str:
        view = self.view
        left_out = sum(person.state in (State.UNDECIDED, State.PLAYING) for person in view.people)
        if not left_out:
            return ""
        word = room_words.round_word(view.agenda)
        question = f"Start the {word} without {counted(left_out, 'player')} not yet in?"
        is_out = view.me is not None and view.me.state is State.UNDECIDED
        return f"You are not in. {question}" if is_out else question

    def _sender(self, command: commands.Command) -> Callable[[], None]:
        return partial(self.party.send, command)


def with_rules(agenda: Agenda, rules: Rules) -> Agenda:
    return replace(agenda, rule_words=rules.words(), bots=min(agenda.bots, rules.seats - 1))


def with_bots(agenda: Agenda, step: int) -> Agenda:
    return replace(agenda, bots=(agenda.bots + step) % agenda.rules.seats)


def _moved_down(view: PartyView, key: bytes) -> Agenda:
    seats = list(view.next_seats)
    here = seats.index(key)
    there = (here + 1) % len(seats)
    seats[here], seats[there] = seats[there], seats[here]
    return replace(view.agenda, chairs=tuple(seats))


class PartyPresenter:
    """Presents a whole party: the room, and whichever table is on show.

    Call `advance` whenever woken, and after `wait_s`. It needs no thread and reads no clock.
    """

    def __init__(self, party: RunningParty, manner: Manner) -> None:
        self.talk = Talk()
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
