"""The signed statements that a machine holds, and which calls count because of them.

Nothing here depends on the order in which statements came, or on who brought them.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.agenda import MAX_ROUNDS
from p2p_hearts.evening.messages import MAX_STATEMENTS
from p2p_hearts.evening.statements import (
    MAX_NUMBERS_TAKEN,
    TAG_BYTES,
    Badge,
    Call,
    CalledTable,
    Calling,
    ChatLines,
    Content,
    Entrant,
    Listed,
    Objection,
    Opener,
    Statement,
    Wish,
    member_id,
)
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.text import folded, name_stem, numbered_names

MAX_BADGES = 192
MAX_BADGES_A_KEY = 3
MAX_CALLS_A_KEY = 8  # in one round

# Statements with the same subject replace each other: their kind, their signer, and what about.
_Subject = tuple[type, bytes, bytes | int]


@dataclass(frozen=True)
class Member:
    """A person on one machine, as their latest badge has it."""

    key: bytes
    badge: Badge

    @cached_property
    def id(self) -> bytes:
        return member_id(self.badge.machine, self.key)


class Board:
    """When it is full, the statements of the keys that `need` the least make way for the rest."""

    def __init__(self, opener: Opener) -> None:
        self.opener, self.party = opener, opener.party
        self.need: Mapping[bytes, int] = {}  # by key; a stranger has 0
        self.members: dict[bytes, Member] = {}  # by id, the latest to speak last
        self.chat: dict[bytes, ChatLines] = {}  # by member
        self.objections: dict[int, dict[bytes, Objection]] = {}  # by round, then key
        self.calls: dict[bytes, Call] = {}
        self.callers: dict[bytes, set[bytes]] = {}  # the keys that signed each call
        self.tables: dict[bytes, CalledTable] = {}
        self.opener_says: Calling | None = None  # from her latest badge, on whichever machine
        self.changes = 0
        self._held: dict[_Subject, tuple[Statement, Content]] = {}
        self._tags: set[bytes] = set()
        self._by_key: dict[bytes, set[_Subject]] = {}
        self._digest: tuple[int, bytes] = -1, b""

    def __iter__(self) -> Iterator[Statement]:
        return (statement for statement, _ in self._held.values())

    def lasting(self, but: Collection[bytes] = ()) -> list[Statement]:
        """All except chat, and the calls with these ids."""
        return [
            statement
            for (kind, _, about), (statement, _) in self._held.items()
            if kind is not ChatLines and not (kind is Call and about in but)
        ]

    def is_openers(self, call: Call) -> bool:
        return self.opener.key in self.callers.get(call.id, ())

    def has_room(self, key: bytes, round: int, calls: int = 1) -> bool:
        """Whether so many more calls of that round by that key would be held."""
        signed = sum(c.round == round and key in self.callers[id] for id, c in self.calls.items())
        return signed + calls <= MAX_CALLS_A_KEY or key == self.opener.key

    def tables_of(self, call: Call) -> list[CalledTable]:
        return [CalledTable(self.party, call, number) for number in call.numbers]

    def pin(self, statement: Statement) -> Content | None:
        """What it says, if that is news. Raises `Malformed` for a false statement."""
        if statement.tag in self._tags:
            return None
        content = statement.read(self.party)
        if (
            isinstance(content, Call)
            and content.agenda.earlier
            and statement.key != self.opener.key
        ):
            raise Malformed("only the opener can continue a game")
        subject = _subject(statement.key, content)
        if old := self._held.get(subject):
            if _recency(statement, content) <= _recency(*old):
                return None
            self._unpin(subject)
        self._held[subject] = statement, content
        self._tags.add(statement.tag)
        self._by_key.setdefault(statement.key, set()).add(subject)
        self._index(statement.key, content)
        while not old and (surplus := self._surplus(statement.key, content)):
            self._unpin(surplus)
        if statement.key == self.opener.key:
            own = (m for m in self.members.values() if m.key == statement.key and m.badge.calling)
            latest = max(own, key=lambda each: (each.badge.number, each.id), default=None)
            self.opener_says = latest.badge.calling if latest else None
        if subject not in self._held:
            return None
        self.changes += 1
        return content

    def tags(self) -> bytes:
        return b"".join(sorted(self._tags))

    def digest(self) -> bytes:
        if self._digest[0] != self.changes:
            self._digest = self.changes, digest("party/board", self.tags())
        return self._digest[1]

    def missing_from(self, tags: bytes) -> list[Statement]:
        """Objections go first, so that nobody acts on a call before hearing what is against it."""
        held = {tags[start : start + TAG_BYTES] for start in range(0, len(tags), TAG_BYTES)}
        missing = [pair for pair in self._held.values() if pair[0].tag not in held]
        missing.sort(key=lambda pair: (-self._need_of(pair[0].key), type(pair[1]) is Call))
        return [statement for statement, _ in missing]

    def _need_of(self, key: bytes) -> float:
        return math.inf if key == self.opener.key else self.need.get(key, 0)

    def _index(self, key: bytes, content: Content) -> None:
        match content:
            case Badge(machine):
                self.members[member_id(machine, key)] = Member(key, content)
            case ChatLines(machine):
                self.chat[member_id(machine, key)] = content
            case Objection(round):
                self.objections.setdefault(round, {})[key] = content
            case Call():
                self.calls.setdefault(content.id, content)
                self.callers.setdefault(content.id, set()).add(key)
                for table in self.tables_of(content):
                    self.tables.setdefault(table.id, table)

    def _unpin(self, subject: _Subject) -> None:
        statement, content = self._held.pop(subject)
        self._tags.discard(statement.tag)
        self._by_key[statement.key].remove(subject)
        if not self._by_key[statement.key]:
            del self._by_key[statement.key]
        match content:
            case Badge(machine):
                del self.members[member_id(machine, statement.key)]
            case ChatLines(machine):
                del self.chat[member_id(machine, statement.key)]
            case Objection(round):
                del self.objections[round][statement.key]
            case Call():
                self.callers[content.id].remove(statement.key)
                if not self.callers[content.id]:
                    del self.callers[content.id], self.calls[content.id]
                    for table in self.tables_of(content):
                        del self.tables[table.id]

    def _surplus(self, key: bytes, added: Content) -> _Subject | None:
        """The statement that must go, if one more of this key and kind has passed a limit."""
        own = [subject for subject in self._by_key.get(key, ()) if subject[0] is type(added)]
        if isinstance(added, Call):
            contents = (self._held[subject][1] for subject in own)
            ids = [c.id for c in contents if isinstance(c, Call) and c.round == added.round]
            if len(ids) > MAX_CALLS_A_KEY and key != self.opener.key:
                return Call, key, max(ids)
        elif not isinstance(added, Objection):
            if len(own) > MAX_BADGES_A_KEY:
                return min(own, key=lambda subject: _recency(*self._held[subject]))
            if len(self.members if isinstance(added, Badge) else self.chat) > MAX_BADGES:
                return self._least_missed(each for each in self._held if each[0] is type(added))
        return self._least_missed(self._held) if len(self._held) > MAX_STATEMENTS else None

    def _least_missed(self, subjects: Iterable[_Subject]) -> _Subject:
        """Of the key that is needed least, then that has signed the most, and then the oldest."""
        return min(subjects, key=lambda each: (self._need_of(each[1]), -len(self._by_key[each[1]])))


def _subject(key: bytes, content: Content) -> _Subject:
    if isinstance(content, Call):
        return Call, key, content.id
    if isinstance(content, Objection):
        return Objection, key, content.round
    return type(content), key, content.machine


def _recency(statement: Statement, content: Content) -> tuple[int, bytes]:
    return (0 if isinstance(content, Call) else content.number), statement.tag


@dataclass(frozen=True)
class CallsHeld:
    counted: dict[bytes, Call]  # by id, in order
    voiced: set[bytes]  # the stand-ins' calls that could count, having a signer with a voice
    objectors: dict[bytes, set[bytes]]  # for each of those, the voices whose objection stands


def counted_calls(
    board: Board, played: Collection[bytes], but: Collection[bytes] = ()
) -> CallsHeld:
    """Which calls count. `played` are the tables that have a result; `but` are yet to be judged.

    A call counts if the opener signed it. Any other counts if it is within the opener's number of
    rounds, was signed by somebody with a voice, and nobody with a voice objects to it; and, if it
    calls people again, the call whose tables it numbers on from counts too.
    """
    says, held = board.opener_says, CallsHeld({}, set(), {})
    line = {each.key for each in says.line} if says else set()
    last_round = says.agenda.last_round if says else MAX_ROUNDS
    by_round: dict[int, list[Call]] = {}
    for call in sorted(board.calls.values(), key=lambda call: (call.numbers_taken, call.id)):
        by_round.setdefault(call.round, []).append(call)
    on_a_roll: set[bytes] = set()
    for round, calls in sorted(by_round.items()):
        on_a_roll |= _keys_on(filter(board.is_openers, calls))
        voices = {board.opener.key, *line, *on_a_roll}
        numbered = {0}
        for call in calls:
            counts = board.is_openers(call)
            if not counts and round <= last_round and board.callers[call.id] & voices:
                held.voiced.add(call.id)
                counts = call.numbers_taken in numbered and call.id not in but
                held.objectors[call.id] = _objectors(board, call, voices, played)
                counts &= not held.objectors[call.id]
            if counts:
                held.counted[call.id] = call
                numbered.add(min(call.numbers[-1], MAX_NUMBERS_TAKEN))
        on_a_roll |= _keys_on(call for call in calls if call.id in held.counted)
    return held


def _keys_on(calls: Iterable[Call]) -> set[bytes]:
    return {entrant.key for call in calls for entrant in call.roll}


def _objectors(
    board: Board, call: Call, voices: set[bytes], played: Collection[bytes]
) -> set[bytes]:
    """Whoever played at one of the call's tables cannot object to it."""
    objections = board.objections.get(call.round, {})
    objectors = {key for key in objections.keys() & voices if objections[key].doubts(call.id)}
    for table in board.tables_of(call) if objectors else ():
        if table.id in played:
            objectors -= {entrant.key for entrant in table.people}
    return objectors


def line_of(openers: Iterable[Listed], counted: Iterable[Call]) -> list[Listed]:
    """The opener's line, and then the rest as the counting calls first list them.

    Each of the rest is on the machine of their latest roll.
    """
    line = {each.key: each for each in openers}
    later: dict[bytes, Listed] = {}
    for call in sorted(counted, key=lambda call: (call.round, call.numbers_taken, call.id)):
        later |= {e.key: Listed(e.machine, e.key, e.name) for e in call.roll if e.key not in line}
    return [*line.values(), *later.values()]


def names(board: Board, counted: Iterable[Call]) -> dict[bytes, str]:
    """The name under which each key is shown. No two look the same.

    A name is held by the key to which the opener last gave it, or else by the first to have it on
    a roll. Anybody else who asks for it keeps the name that they hold, or else gets a number.
    """
    says = board.opener_says
    calls = sorted(counted, key=lambda call: (call.round, call.numbers_taken, call.id))
    openers = [call for call in calls if board.is_openers(call)]
    lists: list[Iterable[Listed | Entrant]] = [says.line if says else ()]
    lists += [call.roll for call in (*reversed(openers), *calls)]
    held: dict[bytes, str] = {}  # the strongest claims first
    for listed in lists:
        for each in listed:
            held.setdefault(each.key, each.name)
    wanted = dict(held)
    for member in sorted(board.members.values(), key=lambda each: (each.badge.number, each.id)):
        if member.badge.wish is not Wish.WATCH and (member.key in held or not member.badge.left):
            wanted[member.key] = member.badge.name
    shown = _Names()
    for key, name in held.items():
        if shown.is_free(key, name):
            shown.give(key, name)
    for key in [key for key in held if key not in shown.by_key]:
        shown.give(key, held[key])
    for key in sorted(wanted.keys() - held.keys()):
        shown.give(key, wanted[key])
    for key in held:
        if wanted[key] != shown.by_key[key] and shown.is_free(key, wanted[key]):
            shown.give(key, wanted[key])
    return shown.by_key


class _Names:
    def __init__(self) -> None:
        self.by_key: dict[bytes, str] = {}
        self._owners: dict[str, bytes] = {}
        self._numbers: dict[str, Iterator[str]] = {}  # by stem, so that a crowd is numbered quickly

    def is_free(self, key: bytes, name: str) -> bool:
        return self._owners.get(folded(name), key) == key

    def give(self, key: bytes, name: str) -> None:
        if not self.is_free(key, name):
            stem = name_stem(name)
            numbered = self._numbers.setdefault(stem, numbered_names(stem))
            name = next(each for each in numbered if self.is_free(key, each))
        self.by_key[key], self._owners[folded(name)] = name, key
