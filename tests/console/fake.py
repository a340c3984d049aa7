"""A stand-in for a peer, built on the plain rules, and a player who sits at its screen."""

import queue
import random
from dataclasses import replace

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.look import Look
from p2p_hearts.console.screen.seated import TableScreen
from p2p_hearts.peer import commands, view
from p2p_hearts.peer.view import GameView, PlayerView, Question, RoomView, Stage, Update
from p2p_hearts.rules import Hand, Match, PublicHand, Rules, timer_pass
from p2p_hearts.table import events

NAMES = ("Ada", "Bo", "Cy", "Di", "Eve", "Flo")


def lobby(seats=4, **changes):
    players = (PlayerView("Ada"), PlayerView("Bo"), PlayerView("Cy", "Bo"), None, None, None)
    usual = view.LobbyView(
        players[:seats], 0, True, Rules(seats), "normal", "9f2c 41d7", False, ("Bo",), (), None
    )
    return replace(usual, **changes)


class FakeTable:
    """Deals from a seed. The other seats answer at once, as a peer with bots would."""

    def __init__(self, rules=None, seat=0, seed=1, names=NAMES, totals=(), deal=True):
        self.rules = rules or Rules()
        self.seat = seat
        self.sent = []
        self.room = RoomView(connected=2)
        self.code = "7-maple-otter"
        self.game = self.question = self.opened = None
        self._updates = queue.SimpleQueue()
        self._random = random.Random(seed)
        self._players = tuple(
            PlayerView(name, names[0] if index == 2 else None)
            for index, name in enumerate(names[: self.rules.seats])
        )
        self.match = Match(self.rules, totals)
        self._scores = ()
        self._asked = self._plays = 0
        if deal:
            self.deal()

    def next_update(self, timeout_s=None):
        try:
            return self._updates.get(timeout=timeout_s)
        except queue.Empty:
            return None

    def push(self, event=None, lobby=None, **room):
        self.room = replace(self.room, **room)
        self._updates.put(Update(event, lobby, self.game, self.room, self.code))

    def sent_of(self, kind):
        return [command for command in self.sent if isinstance(command, kind)]

    def send(self, command):
        self.sent.append(command)
        match command:
            case commands.Shown():
                limit_s = 30 if self.question.passing else 15
                self.push(timer=view.Countdown(limit_s, limit_s, True))
            case commands.Answer(number, chosen) if number == self.question.number:
                self.answer(chosen)
            case commands.Ready():
                self.deal()
            case commands.Leave():
                self.push(view.Ended(view.Outcome.LEFT, "You left."))
            case commands.Say(text):
                self.push(view.Said(self.seat, self._players[self.seat].name, text))
            case commands.Pause(paused):
                self.push(paused_by="Ada" if paused else None)
            case commands.StepAway(away):
                self.push(away=(self.seat,) * away)

    def answer(self, chosen, timed_out=False):
        passing, self.question = self.question.passing, None
        self.room = replace(self.room, timer=None)
        self._pass(chosen) if passing else self._play(chosen[0], timed_out)
        self._play_on()

    def deal(self):
        deck, seats = list(self.rules.deck), self.rules.seats
        self._random.shuffle(deck)
        number = self.match.hands_played + 1
        self.hand = Hand.deal([deck[seat::seats] for seat in range(seats)], number, self.rules)
        self._tell(events.Dealt(number))
        if self.hand.passing and self.seat is None:
            self._pass(None)
        self._play_on()

    def _pass(self, mine):
        self.hand = self.hand.pass_cards(
            mine if seat == self.seat else timer_pass(held)
            for seat, held in enumerate(self.hand.cards)
        )
        self._tell(events.Passed(self.hand.public.number))

    def _play_on(self):
        while not self.hand.passing and self.hand.turn not in (None, self.seat):
            self._play(self._random.choice(self.hand.legal_cards()), False)

    def _play(self, card, timed_out):
        seat, self.hand = self.hand.turn, self.hand.play(card)
        self._plays += 1
        public = self.hand.public
        self._tell(events.Played(public.number, seat, card, timed_out))
        if not public.over:
            return
        scored = events.Scored(public, self.match.totals, self.match.after(public))
        self.match, self._scores = scored.match, (*self._scores, scored)
        self._tell(scored)
        self.opened = self.hand
        self._tell(events.Opened(self.hand))
        if self.match.winner is None:
            fresh = PublicHand(self.rules, public.number + 1)
            self.game = replace(self.game, public=fresh, waiting_for=(0, 1), passed=(), received=())
            self.push()
        else:
            self.push(view.Ended(view.Outcome.FINISHED, "Over.", "games/9f2c41d7.hearts"))

    def _tell(self, event):
        hand, match, number = self.hand, self.match, self.hand.public.number
        mine = hand.view(self.seat or 0, match.totals)
        seated = self.seat is not None
        if seated and (hand.passing or hand.turn == self.seat):
            self._asked += 1
            self.question = Question(self._asked, hand.passing, mine)
        stage = Stage.PASSING if hand.passing else Stage.PLAYING
        if match.hands_played == number:
            stage = Stage.DEALING if match.winner is None else Stage.OVER
        self.game = GameView(
            game="9f2c41d7",
            fingerprint="9f2c 41d7",
            players=self._players,
            seat=self.seat,
            stage=stage,
            public=hand.public,
            cards=mine.cards * seated,
            passed=mine.passed * seated,
            received=mine.received * seated,
            question=self.question,
            waiting_for=(0, 1) if hand.passing else (hand.turn,) * (hand.turn is not None),
            totals=match.totals,
            scores=self._scores,
            last_opened=self.opened,
            winner=match.winner,
            checked=events.Checked(number * self.rules.seats, number, plays=self._plays),
            warnings=(),
        )
        self.push(event)


class Player:
    """Drives a screen on a clock of its own, as the terminal would."""

    def __init__(self, table=None, size=(80, 24), look=None, screen=None, **options):
        self.table = table
        self.size = size
        self.now = 100.0
        self.bells = 0
        self.screen = screen or TableScreen(
            table, look or Look(), lambda: None, self._ring, **options
        )
        self.look()

    def _ring(self):
        self.bells += 1

    def _tick(self):
        """Go on until the table has nothing more to say."""
        while True:
            self.wait_s = self.screen.tick(self.now)
            updates = list(iter(lambda: self.table.next_update(0), None)) if self.table else []
            for update in updates:
                self.screen.follower.receive(update)
            if not updates:
                break

    def look(self):
        self._tick()
        self.canvas = Canvas(*self.size, self.screen.look.ascii)
        self.screen.draw(self.canvas)
        return str(self.canvas)

    def _pass_time(self, seconds):
        """Ticks only when the screen asks to be woken."""
        end = self.now + seconds
        while self.wait_s is not None and self.now + self.wait_s < end:
            self.now += self.wait_s + 0.001
            self._tick()
        self.now = end
        self._tick()

    def wait(self, seconds):
        self._pass_time(seconds)
        return self.look()

    def _catch_up(self):
        """Wait until the screen has caught up, and a person could have reacted."""
        while self.screen.follower.wait_s() is not None and not self.screen.follower.frozen:
            self._pass_time(self.screen.follower.wait_s() + 0.001)
        self._pass_time(0.4)

    def settle(self):
        self._catch_up()
        return self.look()

    def press(self, *keys):
        for key in keys:
            self.screen.press(key, self.now)
            self._tick()
        return self.look()

    def click(self, text):
        """Click the lowest place where this text is on the screen."""
        rows = self.look().splitlines()
        y = max(y for y, row in enumerate(rows) if text in row)
        return self.press(self.canvas.key_at(rows[y].index(text), y))

    def take_turn(self):
        self._catch_up()
        self.press(*["enter", "right"] * 3 * self.table.question.passing, "enter")
        self._catch_up()

    def play_until(self, condition):
        while not condition():
            self.take_turn()
        return self.look()

    def play_hand(self):
        return self.play_until(lambda: self.table.hand.over)
