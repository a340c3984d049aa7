"""protocol/log.md: charters, entries, evidence, succession, the file and its verdict."""

import re
from collections import Counter, namedtuple

from tests.table.second.encoding import (
    Bad,
    array,
    binary,
    boolean,
    grown,
    h256,
    integer,
    optional,
    record,
    require,
    signs,
    text,
    u32,
    unpack,
)
from tests.table.second.hand import WORD, Hand, read_content
from tests.table.second.hearts import CHOICES, NUMBERS, SWITCHES, read_rules, side, worst_hand
from tests.table.second.proofs import is_valid
from tests.table.second.whose import NOTHING, conclude, voice

MAGIC = b"p2p-hearts transcript\n"
COUNT = integer(0, 2**32 - 1)
DEPARTURES = array(0, 6, record(integer(0, 5), integer(0, 2), integer(0, 999)))
TOTALS = array(0, 6, integer(-(2**31), 2**31))
PREVIOUS = grown([WORD, COUNT, WORD, COUNT, TOTALS, DEPARTURES], COUNT, 0)
LENDER = record(text(20), WORD, binary(64, 64))
PLAYERS = array(0, 6, grown([text(20), WORD, boolean, WORD], optional(LENDER), None))
TERMS = grown(
    [COUNT, array(0, 24, text(32)), text(16), boolean, PLAYERS, optional(PREVIOUS)],
    optional(record(WORD, WORD, COUNT, COUNT)),
    None,
)
SIGNED = record(binary(0, 4096), array(0, 6, binary(64, 64)))
ANSWERS = record(integer(0, 5), binary(0, 4096), binary(64, 64), binary(64, 64))
EVIDENCE = record(array(1, 6, binary(0, 16384)))
OLD_WORD = re.compile(
    "(seats|to|hands|pass-timer|play-timer)=.*|passing=(no-hold|left|none)|moon=(add|subtract)"
    "|queen-breaks-hearts|first-trick-points|lead-hearts-anytime|hearts-before-queen"
    "|jack-of-diamonds|no-tricks-bonus|exact-target-resets"
)
Player = namedtuple("Player", "name key bot machine lender")
Entry = namedtuple("Entry", "signature body game round seat history")
# An entry names all that came before it, so it is good in every file or in none.
_accepted = set()


class Foul(Exception):
    """Its argument is the seat."""


class Newer(Exception):
    """A house rule that came after this verifier."""


def is_known(word):
    name, equals, value = word.partition("=")
    if name in NUMBERS:
        return value.isdigit() and NUMBERS[name][0] <= int(value) <= NUMBERS[name][1]
    if name in CHOICES:
        return value in CHOICES[name]
    return name in SWITCHES and (not equals or value in ("on", "off"))


def read_entry(data):
    require(133 <= len(data) <= 16384)
    body = data[64:]
    return Entry(data[:64], body, body[:32], int.from_bytes(body[32:36]), body[36], body[37:69])


class Log:
    def __init__(self, data, before, file_version):
        body, signatures = SIGNED(unpack(data))
        version, words, _, _, players, previous, self.occasion = TERMS(unpack(body))
        self.players = [Player(*each) for each in players]
        require(version == file_version and len(players) == len(signatures))
        for player, signature in zip(self.players, signatures, strict=True):
            require(signs(player.key, signature, "sign/charter", body))
        require(all(re.fullmatch("[a-z][a-z0-9-]*(=[a-z0-9-]+)?", word) for word in words))
        if version < 3:
            require(not self.occasion and not any(each.lender for each in self.players))
            require(not (previous and previous[-1]) and all(map(OLD_WORD.fullmatch, words)))
        elif not before and not all(map(is_known, words)):
            raise Newer
        self.rules = read_rules(words)
        seats, load = self.rules["seats"], Counter(each.machine for each in self.players)
        self.version = version
        require(len(players) == seats and all(is_valid(each.key) for each in self.players))
        require(all(len({each[field] for each in players}) == seats for field in (0, 1)))
        require(Counter(each.machine for each in self.players if not each.bot) == Counter({*load}))
        require(max(load.values()) - min(load.values()) <= 1)
        for player in self.players:
            if player.lender:
                _, key, signature = player.lender
                require(not player.bot and is_valid(key))
                require(not any(key == p.key and (p.bot or p.lender) for p in self.players))
                require(signs(key, signature, "sign/lend", player.key + player.machine))
        require((before is None) == (previous is None))
        self.game, self.hands, self.totals, self.winner = h256("game", body), 0, [0] * seats, None
        if before:
            self.follow(before, *previous)
        self.hand = Hand(self.rules, self.hands + 1, self.version)
        self.rounds, self.entered, self.convicted = [(self.game, self.hand.owed_by())], {}, []

    def follow(self, old, game, rounds, history, hands, totals, departures, _attempt):
        require((game, rounds, history) == (old.game, len(old.rounds) - 1, old.rounds[-1][0]))
        require(not old.entered and old.winner is None and old.rules == self.rules)
        pairs = enumerate(zip(old.players, self.players, strict=True))
        gone = [seat for seat, (a, b) in pairs if not a.bot and (b.bot or a.key != b.key)]
        require([seat for seat, _, _ in departures] == gone and old.occasion == self.occasion)
        self.stayers = [s for s, each in enumerate(old.players) if not each.bot and s not in gone]
        require(all(voice(old.players[s]) == voice(self.players[s]) for s in self.stayers))
        self.hands, self.totals = old.hands, list(old.totals)
        for seat, cause, charge in departures:
            caught = any(old.players[s].machine == old.players[seat].machine for s in old.convicted)
            worst = worst_hand(self.rules)
            require(caught and charge == worst if cause == 2 else charge in (0, worst))
            for each in side(self.rules, seat):
                self.totals[each] += charge
        require((hands, totals) == (self.hands, self.totals))

    def authentic(self, entry):
        require(entry.game == self.game and entry.seat < len(self.players))
        require(signs(self.players[entry.seat].key, entry.signature, "sign/entry", entry.body))

    def on_the_log(self, entry):
        require(entry.round < len(self.rounds) and entry.history == self.rounds[entry.round][0])

    def is_refused(self, entry):
        if entry.seat not in self.rounds[entry.round][1]:
            return True
        if entry.round == len(self.rounds) - 1 and entry.body not in _accepted:
            context = entry.history, u32(entry.seat)
            try:
                self.hand.check(context, entry.seat, read_content(entry.body[69:]))
            except Bad:
                return True
            _accepted.add(entry.body)
        return False

    def opening_fault(self, entries):
        return self.hand.at_fault([read_content(entry.body[69:])[1] for entry in entries])

    def enter(self, entry):
        require(not self.convicted and all(seat < entry.seat for seat in self.entered))
        require(entry.round == len(self.rounds) - 1)
        self.authentic(entry)
        self.on_the_log(entry)
        if self.is_refused(entry):
            raise Foul(entry.seat)
        self.entered[entry.seat] = entry
        if list(self.entered) != self.hand.owed_by():
            return
        if self.hand.round != "reveal":
            self.hand.close({s: read_content(each.body[69:]) for s, each in self.entered.items()})
            if self.hand.round == "reveal":
                self.hands += 1
                self.totals, self.winner = self.hand.tricks.score(self.totals, self.hands)
        elif (seat := self.opening_fault(self.entered.values())) is not None:
            raise Foul(seat)
        elif self.winner is None:
            self.hand = Hand(self.rules, self.hands + 1, self.version)
        else:
            self.hand.round = "done"
        history = h256("history", entry.history, *(each.body for each in self.entered.values()))
        self.rounds.append((history, self.hand.owed_by()))
        self.entered = {}

    def judge(self, entries):
        first, last = entries[0], entries[-1]
        for entry in entries:
            self.authentic(entry)
        if len(entries) == 2 and first.body[:69] == last.body[:69] and first.body != last.body:
            return first.seat
        for entry in entries:
            self.on_the_log(entry)
        if len(entries) == 1:
            require(self.is_refused(first))
            return first.seat
        places = [(len(self.rounds) - 1, seat) for seat in self.hand.seats]
        require(self.hand.round == "reveal" and [(e.round, e.seat) for e in entries] == places)
        require(not any(map(self.is_refused, entries)))
        seat = self.opening_fault(entries)
        require(seat is not None)
        return seat

    def judge_answers(self, seat, body, signature, refusal):
        previous = TERMS(unpack(body))[5]
        require(self.version >= 4 and previous and previous[0] == self.game)
        require(seat < len(self.players) and not self.players[seat].bot)
        key = self.players[seat].key
        require(signs(key, signature, "sign/charter", body))
        require(signs(key, refusal, "sign/vote", h256("game", body) + b"\1"))
        return seat


def verify(data):
    """The verdict, the culprit, the totals and the winner."""
    return findings(data)[:4]


def findings(data):
    """The same, who signed the ending, who confirmed it, and whether it is one game."""
    if data[:24] not in [MAGIC + bytes([0, version]) for version in (1, 2, 3, 4)]:
        return "unreadable", *NOTHING
    log, logs, at, cut = None, [], 24, False
    try:
        while at < len(data):
            prefix, length = data[at : at + 8], int.from_bytes(data[at + 1 : at + 4])
            if len(prefix) == 8:
                require(prefix[4:] == bytes(255 - byte for byte in prefix[:4]))
                require(prefix[0] in (1, 2, 3, 4) and length <= 49152)
            body, at = data[at + 8 : at + 8 + length], at + 8 + length
            if len(prefix) == 8 and at > 2**28:
                return "unreadable", *NOTHING
            if cut := at > len(data):
                require(log is None or log.hand.round != "done")
            elif prefix[0] == 1:
                logs.append(log := Log(body, log, data[23]))
                if len(logs) > 256:
                    return "unreadable", *NOTHING
            elif prefix[0] == 2:
                require(log)
                log.enter(read_entry(body))
            else:
                require(log)
                if prefix[0] == 3:
                    seat = log.judge([read_entry(each) for each in EVIDENCE(unpack(body))[0]])
                else:
                    seat = log.judge_answers(*ANSWERS(unpack(body)))
                require(all(earlier < seat for earlier in log.convicted))
                log.convicted.append(seat)
    except Newer:
        return "unreadable", *NOTHING
    except Bad:
        return "altered", *NOTHING
    except Foul as foul:
        log.convicted += foul.args
    return conclude(logs, cut)
