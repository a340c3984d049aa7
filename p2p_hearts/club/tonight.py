"""The club as its room shows it: the season with tonight in it, and who may say who they are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from p2p_hearts.club.nights import (
    Attendee,
    ClubHistory,
    ClubNight,
    KeyClaim,
    NightHeading,
    combined,
)
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.club.reading import heading_of
from p2p_hearts.club.season import season_numbers, season_of
from p2p_hearts.evening.agenda import ClubTag
from p2p_hearts.evening.party import PartyState
from p2p_hearts.evening.record import write_night
from p2p_hearts.evening.view import ClubView, KeyOffer, SeasonRow
from p2p_hearts.wire.phrases import counted, listed
from p2p_hearts.wire.text import folded

_MOST_CLAIMS_SHOWN = 3
_MOST_LAPTOPS_NAMED = 4


@dataclass(frozen=True)
class Tonight:
    """How a club's night stands at one moment. It can be handed to another thread."""

    tag: ClubTag
    party: bytes
    opener: bytes | None  # if we have met them tonight, and they say that it is this club's
    is_opened_here: bool
    night: ClubNight | None  # from its first call on
    people: tuple[Attendee, ...]  # those who are here now
    claims: tuple[KeyClaim, ...]  # by or about them, even before a call has put them on a roll
    machines: frozenset[bytes]  # the others at which somebody has been let in
    record: bytes  # with only the games that count; empty while nobody has signed it
    result: bytes = b""  # the digest of the party's result so far
    phones: frozenset[bytes] = frozenset()  # the keys of those of `people` who have a lender
    is_over: bool = False

    @classmethod
    def of(cls, party: PartyState) -> "Tonight | None":
        """The running party as a night of its club; None if it is no club's night."""
        heading, result = heading_of(party.board, party.night), party.night
        if (tag := party.club) is None:
            return None
        results = tuple(each for each in party.games.kept if each.table in result.tables)
        players, barred = party.current.players, party.agenda.barred
        machines = sorted({each.badge.machine for each in players})
        is_signed = bool(heading and results and result.signers)
        says = party.board.opener_says
        is_vouched_for = party.has_met_opener and says is not None and says.agenda.club == tag
        here, badges = {each.key for each in players}, party.board.members.values()
        claims = (KeyClaim(m.key, p.new, p.old, p.hands_over) for m in badges for p in m.badge.same)
        return cls(
            tag,
            party.id,
            party.board.opener.key if is_vouched_for else None,
            party.board.opener.machine == party.me,
            ClubNight(heading, results) if heading else None,
            tuple(
                Attendee(
                    m.key, party.names.get(m.key, m.badge.name), machines.index(m.badge.machine)
                )
                for m in players
            ),
            tuple(claim for claim in claims if here & {claim.by, claim.new}),
            frozenset(m.badge.machine for m in party.presence.here if m.key not in barred)
            - {party.me},
            write_night(replace(party.record(), games=result.games)) if is_signed else b"",
            result.digest,
            frozenset(each.key for each in players if each.badge.lent),
            party.is_over,
        )

    @property
    def club(self) -> bytes:
        """Whose earlier nights belong here. On a founding night it is an id that has none."""
        return self.tag.id or bytes(32)

    @property
    def on_show(self) -> tuple[object, ...]:
        """All that `club_view` depends on. The signatures come one by one, and do not matter."""
        night = self.night and self.night.heading.digest
        return self.tag, night, self.people, self.claims, self.is_over

    def may_tell(self, history: ClubHistory) -> bool:
        """Anybody can put a club's name on a party, so we hold back unless a member did."""
        return self.is_opened_here or (self.opener is not None and self.opener in history.backing)


def club_view(tonight: Tonight, history: ClubHistory, awaited: int) -> ClubView:
    """`history` lacks tonight, and `awaited` of its nights have yet to come."""
    so_far = _so_far(tonight)
    everybody = frozenset(each.key for each in so_far.heading.attendees)
    signed = replace(so_far.heading, signers=everybody)
    counts = not tonight.tag.id or history.backing.backs(signed)
    nights = combined([*history.nights, so_far if counts else replace(so_far, results=())])
    people = ClubPeople(combined([*history.nights, so_far]))
    notes = [f"Fetching and checking {counted(awaited, 'earlier night')}."] if awaited else []
    if history.nights and not (counts or awaited) and len(everybody) > 1:
        notes.append(_what_would_count(signed, history, people))
    staying = replace(signed, signers=frozenset(each.key for each in tonight.people))
    is_under_way = counts and tonight.night and not tonight.is_over
    if is_under_way and not history.backing.backs(staying):
        notes.append(_who_must_come_back(staying, history))
    number, rows = tonight.tag.season, list[SeasonRow]()
    if history.nights or not tonight.tag.id:
        season = season_of(nights, people, _season_number(tonight, nights))
        number = season.number
        for each in season.players:
            moved = each.moved if len(season.nights) > 1 else 0
            figures = each.rank, each.points, each.rating, each.provisional, moved
            rows.append(SeasonRow(each.name, each.keys, *figures))
    names = people.latest_names()
    return ClubView(
        history.name if history.nights else tonight.tag.name,
        number,
        tuple(rows),
        (*notes, *_claims_told(tonight, people, names)),
        (*_returning(tonight, history, people, names), *_to_confirm(tonight, people, names)),
    )


def _what_would_count(night: NightHeading, history: ClubHistory, people: ClubPeople) -> str:
    """For a night that its signers cannot back: whose laptop it lacks."""
    names = people.names()
    wanted = {
        names[people[key]]
        for key in people.laptop_keys - night.signers
        if history.backing.backs(replace(night, signers=night.signers | {key}))
    }
    whose = [f"{name}'s" for name in sorted(wanted)[:_MOST_LAPTOPS_NAMED]]
    needs = "two laptops that have played at one of its nights"
    if whose:
        needs = f"{' or '.join(whose)} laptop from an earlier night"
    return f"Tonight will not count for the club without {needs}."


def _who_must_come_back(night: NightHeading, history: ClubHistory) -> str:
    """For a night that those who are still here, its `signers`, cannot back."""
    wanted = [
        each.name
        for each in night.attendees
        if history.backing.backs(replace(night, signers=night.signers | {each.key}))
    ]
    who = " or ".join(sorted(wanted)[:_MOST_LAPTOPS_NAMED])
    unless = f"{who} comes back" if who else "two members come back"
    return f"The rest of tonight will not count for the club unless {unless} before the end."


def _season_number(tonight: Tonight, nights: Sequence[ClubNight]) -> int | None:
    """The season in which tonight's games count; None until there are any."""
    numbered = zip(nights, season_numbers(nights), strict=True)
    return next(
        (n for each, n in numbered if each.heading.party == tonight.party and each.results), None
    )


def _so_far(tonight: Tonight) -> ClubNight:
    """Tonight as a night of the club, with everybody who is here, whether seated yet or not."""
    tag = tonight.tag
    blank = partial(NightHeading, b"", tonight.party, tonight.club, tag.name, tag.season, tag.day)
    night = tonight.night or ClubNight(blank(tag.second, (), (), (), frozenset()), ())
    attendees = {each.key: each for each in (*night.heading.attendees, *tonight.people)}
    claims = (*night.heading.claims, *tonight.claims)
    heading = replace(night.heading, attendees=tuple(attendees.values()), claims=claims)
    return ClubNight(heading, night.results)


def _claims_told(tonight: Tonight, people: ClubPeople, names: Mapping[bytes, str]) -> Iterator[str]:
    """Everybody sees who says that they are somebody of an earlier night."""
    here = {each.key: each.name for each in tonight.people}
    pairs = sorted({(claim.new, claim.old) for claim in tonight.claims})
    joined = [names[people[new]] for new, old in pairs if people[new] == people[old]]
    if joined:
        yield f"Welcome back on another device, {listed(sorted(set(joined)))}."
    waiting = [pair for pair in pairs if pair in people.pending and pair[0] in here]
    for new, old in waiting[:_MOST_CLAIMS_SHOWN]:
        lenders = {people[key] for key in people.speakers(old)} - {people[old]}
        whose = " or ".join(sorted(f"{names[each]}'s" for each in lenders if each in names))
        yield f"{here[new]} says they played here before; {whose or 'their old'} laptop must agree."


def _returning(
    tonight: Tonight, history: ClubHistory, people: ClubPeople, names: Mapping[bytes, str]
) -> Iterator[KeyOffer]:
    """For a new key under a member's name: is that you?"""
    members = {folded(names[person]): person for person in names if person in history.backing}
    claiming = {claim.new for claim in tonight.claims if claim.by == claim.new}
    for each in tonight.people:
        is_new = people[each.key] not in history.backing and each.key not in claiming
        # A room calls its second Ada "Ada 2", as it does when she has brought both laptops.
        stems = folded(each.name), folded(each.name).rstrip("0123456789").rstrip()
        if is_new and (old := next((members[stem] for stem in stems if stem in members), None)):
            text = f"Are you the {names[old]} of earlier nights?"
            yield KeyOffer(each.key, each.key, people.key_to_name(old), text)


def _to_confirm(
    tonight: Tonight, people: ClubPeople, names: Mapping[bytes, str]
) -> Iterator[KeyOffer]:
    """Only a laptop hands over, and only to a laptop, since a lender holds a phone's key."""
    here = {each.key for each in tonight.people}
    laptops = (people.laptop_keys | here) - people.lent - tonight.phones
    for (new, old), said in sorted(people.pending.items()):
        if people.is_by_phone((new, old)):  # it must be said again, of the laptops' own keys
            new, old = people.key_to_name(new), people.key_to_name(old)
            if new in here and new not in people.pending.get((new, old), ()):
                text = f"Are you the {names[people[old]]} of earlier nights?"
                yield KeyOffer(new, new, old, text)
            continue
        if not said & people.speakers(new):
            continue
        name, was = names[people[new]], names[people[old]]
        for key in sorted(people.speakers(old) & here):
            if people[key] == people[old]:
                hands_over = {key, new} <= laptops
                device = "a new laptop" if hands_over else "another device"
                text = f"Is the {name} who came on {device} you?"
                yield KeyOffer(key, new, old, text, hands_over=hands_over)
            else:
                text = f"Is {name} the {was} whose phone played through your laptop?"
                yield KeyOffer(key, new, old, text, for_a_guest=name)
