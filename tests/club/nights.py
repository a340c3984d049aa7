"""Made-up nights of a club: headings and results that no record or transcript stands behind."""

from dataclasses import replace

from p2p_hearts.club.nights import Attendee, ClubHistory, ClubNight, KeyClaim, NightHeading
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.club.season import season_of
from tests.review.test_results import game, key
from tests.table.driver import secret

CLUB = secret("club")
FIRST_DAY = 740_000


def night(number, *games, lent=(), signers=None, claims=(), season=1, club=CLUB):
    """Each game is a dict of totals, in a round of its own, or else a result.

    Night 1 founds the club. `lent` maps a phone's name to its lender's; the rest have laptops.
    A claim is three names: who says it, the new key and the old. A `!` after them hands over.
    """
    lent, party = dict(lent), secret("party", number, club)
    results = []
    for round, each in enumerate(games, start=1):
        result = game(round, f"t{round}", **each) if isinstance(each, dict) else each
        people = [
            replace(p, lender=key(lent[p.name]) if p.name in lent else None) for p in result.people
        ]
        ending = secret(party, result.ending)
        results.append(replace(result, people=tuple(people), party=party, ending=ending))
    names = sorted({person.name for result in results for person in result.people})
    machines = sorted({lent.get(name, name) for name in names})
    roll = tuple(Attendee(key(name), name, machines.index(lent.get(name, name))) for name in names)
    endings = tuple(result.ending for result in results)
    heading = NightHeading(
        secret(party, endings, claims),
        party,
        club,
        "Thursdays",
        season,
        FIRST_DAY + 7 * number,
        number,
        attendees=roll,
        founders=roll if number == 1 else (),
        endings=endings,
        signers=frozenset(map(key, names if signers is None else signers)),
        claims=tuple(KeyClaim(*map(key, claim[:3]), "!" in claim) for claim in claims),
    )
    return ClubNight(heading, tuple(results))


def season(*nights, number=None):
    counted = ClubHistory(CLUB, nights).nights
    return season_of(counted, ClubPeople(counted), number)


def rows(*nights):
    return {player.name: player for player in season(*nights).players}


def random_night(number, names, rounds, chance, total=None):
    """Tables of four, drawn by lot in each round. `total(name)` is somebody's total in one game."""
    games, total = [], total or (lambda name: chance.randrange(120))
    for round in range(1, rounds + 1):
        order = chance.sample(names, len(names))
        for start in range(0, len(order), 4):
            totals = {name: total(name) for name in order[start : start + 4]}
            games.append(game(round, f"t{round}.{start}", **totals))
    return night(number, *games)
