"""The signed statements that a machine holds, and which calls count because of them.

Nothing here depends on the order in which statements came, or on who brought them.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.messages import MAX_STATEMENTS, TAG_BYTES
from p2p_hearts.evening.statements import (
    Badge,
    Call,
    CalledTable,
    Calling,
    ChatLines,
    Content,
    Objection,
    Opener,
    Statement,
    Wish,
    member_id,
)
from p2p_hearts.wire.text import distinct_name, folded

MAX_BADGES = 128
MAX_BADGES_A_KEY = 4
MAX_CALLS_A_KEY = 8  # in one round

# Statements with the same subject replace each other: their kind, their signer, and what about.
_Subject = tuple[type, bytes, bytes | int]


@dataclass(frozen=True)
class Member:
    """A person on one machine, as their latest badge has it."""

    key: bytes
    badge: Badge

    @property
    def id(self) -> bytes:
        return member_id(self.badge.machine, self.key)


class Board:
    """When it is full, strangers' statements make way for those of the keys in `known`."""

    def __init__(self, opener: Opener) -> None:
        self.opener, self.party = opener, opener.party
        self.known: Collection[bytes] = ()
        self.members: dict[bytes, Member] = {}  # by id, the latest to speak last
        self.chat: dict[bytes, ChatLines] = {}  # by member
        self.objections: dict[int, dict[bytes, Objection]] = {}  # by round, then key
        self.calls: dict[bytes, Call] = {}
        self.callers: dict[bytes, set[bytes]] = {}  # the keys that signed each call
        self.tables: dict[bytes, CalledTable] = {}
        self.changes = 0
        self._held: dict[_Subject, tuple[Statement, Content]] = {}
        self._tags: set[bytes] = set()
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

    @property
    def opener_says(self) -> Calling | None:
        """From the opener's latest badge, on whichever machine."""
        own = (m for m in self.members.values() if m.key == self.opener.key and m.badge.calling)
        latest = max(own, key=lambda each: (each.badge.number, each.id), default=None)
        return latest.badge.calling if latest else None

    def is_openers(self, call: Call) -> bool:
        return self.opener.key in self.callers.get(call.id, ())

    def tables_of(self, call: Call) -> list[CalledTable]:
        return [CalledTable(self.party, call, number) for number in call.numbers]

    def pin(self, statement: Statement) -> Content | None:
        """What it says, if that is news. Raises `Malformed` for a false statement."""
        if statement.tag in self._tags:
            return None
        content = statement.read(self.party)
        subject = _subject(statement.key, content)
        if old := self._held.get(subject):
            if _recency(statement, content) <= _recency(*old):
                return None
            self._unpin(subject)
        self._held[subject] = statement, content
        self._tags.add(statement.tag)
        self._index(statement.key, content)
        while not old and (surplus := self._surplus(statement.key, content)):
            self._unpin(surplus)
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
        missing.sort(key=lambda pair: (not self._is_known(pair[0].key), type(pair[1]) is Call))
        return [statement for statement, _ in missing]

    def _is_known(self, key: bytes) -> bool:
        return key == self.opener.key or key in self.known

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
        alike = [subject for subject in self._held if subject[0] is type(added)]
        own = [subject for subject in alike if subject[1] == key]
        if isinstance(added, Call):
            rounds = {call.id: call.round for call in self.calls.values()}
            own = [s for s in own if isinstance(s[2], bytes) and rounds[s[2]] == added.round]
            if len(own) > MAX_CALLS_A_KEY:
                return max(own, key=lambda subject: subject[2])
        elif not isinstance(added, Objection):
            if len(own) > MAX_BADGES_A_KEY:
                return min(own, key=lambda subject: _recency(*self._held[subject]))
            if len(alike) > MAX_BADGES:
                return self._least_missed(alike)
        return self._least_missed(self._held) if len(self._held) > MAX_STATEMENTS else None

    def _least_missed(self, subjects: Collection[_Subject]) -> _Subject:
        """A stranger's, then one of whoever has signed the most, then the oldest."""
        signed = Counter(key for _, key, _ in subjects if key != self.opener.key)
        return min(subjects, key=lambda each: (self._is_known(each[1]), -signed[each[1]]))


def _subject(key: bytes, content: Content) -> _Subject:
    if isinstance(content, Call):
        return Call, key, content.id
    if isinstance(content, Objection):
        return Objection, key, content.round
    return type(content), key, content.machine


def _recency(statement: Statement, content: Content) -> tuple[int, bytes]:
    return (0 if isinstance(content, Call) else content.number), statement.tag


def counted_calls(board: Board, played: Collection[bytes]) -> dict[bytes, Call]:
    """The calls that count, by id and in order. `played` are the tables that have a result.

    A call counts if the opener signed it. Any other counts if it is within the opener's number of
    rounds, and nobody with a voice objects to it.
    """
    says, counted = board.opener_says, dict[bytes, Call]()
    last_round = says.agenda.last_round if says else None
    on_a_roll: set[bytes] = set()
    for round in sorted({call.round for call in board.calls.values()}):
        calls = sorted((c for c in board.calls.values() if c.round == round), key=lambda c: c.id)
        on_a_roll |= _keys_on(filter(board.is_openers, calls))
        voices = {
            board.opener.key,
            *(on_a_roll or [each.key for each in (says and says.line) or ()]),
        }
        is_within = last_round is None or round <= last_round
        for call in calls:
            if board.is_openers(call) or (
                is_within and not _objectors(board, call, played) & voices
            ):
                counted[call.id] = call
        on_a_roll |= _keys_on(call for call in calls if call.id in counted)
    return counted


def _keys_on(calls: Iterable[Call]) -> set[bytes]:
    return {entrant.key for call in calls for entrant in call.roll}


def _objectors(board: Board, call: Call, played: Collection[bytes]) -> set[bytes]:
    """Whoever signed a call, or sat down at one of its tables, cannot say that they missed it."""
    objections = board.objections.get(call.round, {})
    keys = {key for key, objection in objections.items() if call.id not in objection.seen}
    for table in board.tables_of(call) if keys else ():
        if table.id in played:
            keys -= {entrant.key for entrant in table.people}
    return keys - board.callers[call.id]


def names(board: Board, counted: Iterable[Call]) -> dict[bytes, str]:
    """The name under which each key is shown. No two are the same, in any case of letters.

    A name is held by the key that has it on the latest roll, or on the opener's line if that is no
    older. Anybody else who asks for it keeps the name that they hold, or else gets a number.
    """
    says = board.opener_says
    lists = [(call.round, 0, [(e.key, e.name) for e in call.roll]) for call in counted]
    if says:
        lists.append((says.round, 1, [(each.key, each.name) for each in says.line]))
    held: dict[bytes, str] = {}  # the latest claims first
    for *_, listed in sorted(lists, reverse=True):
        for key, name in listed:
            held.setdefault(key, name)
    wanted = dict(held)
    for member in sorted(board.members.values(), key=lambda each: (each.badge.number, each.id)):
        if member.badge.wish is not Wish.WATCH and (member.key in held or not member.badge.left):
            wanted[member.key] = member.badge.name
    shown = _Names()
    for key, name in held.items():
        shown.give(key, name)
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

    def is_free(self, key: bytes, name: str) -> bool:
        return self._owners.get(folded(name), key) == key

    def give(self, key: bytes, name: str) -> None:
        if not self.is_free(key, name):
            name = distinct_name(name, self.by_key.values())
        self._owners.pop(folded(self.by_key.get(key, "")), None)
        self.by_key[key], self._owners[folded(name)] = name, key
