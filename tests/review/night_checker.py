"""A second checker of a night's folder, from protocol/ alone. It imports nothing of the program.

It leaves each transcript's proofs to the second verifier, and ranks only games that all their
seated people finished.
"""

from fractions import Fraction
from pathlib import Path

import msgpack

from tests.table.second.encoding import h256, require, signs, u32
from tests.table.second.verifier import verify

FOLDER = Path(__file__).parents[2] / "protocol" / "night"
HEADER = b"p2p-hearts night\n\0\1"
BADGE, CALL, OBJECTION = range(3)
WATCH = 3


def fields(names, values):
    """A record by its fields' names. Those that were left off the end are None."""
    return dict.fromkeys(names.split()) | dict(zip(names.split(), values, strict=False))


def agenda(values):
    names = "rule_words level bots rounds players fill order one_table spectators barred chairs"
    return fields(f"{names} earlier final club", values)


def badge(values):
    names = "machine number name key_name lent wish agreed away left table stay settled result"
    return fields(f"{names} calling same", values)


def check(folder):
    """The fields of expected.json. Raises `Bad` for a false statement or game."""
    data = (folder / "night.record").read_bytes()
    require(data.startswith(HEADER))
    (machine, opener), batches, games = msgpack.unpackb(data[len(HEADER) :])
    party = h256("party/id", h256("party/member", machine, opener)[:16])
    badges, calls = read_statements(party, opener, batches)
    tables = {
        h256("party/table", id, u32(number)): (id, call, number, seats)
        for id, call in calls.items()
        for number, seats in enumerate(call["tables"], (call["numbers_taken"] or 0) + 1)
    }
    counted = sorted(game for game in games if game[0] in tables)
    on_a_roll = {entrant[1] for call in calls.values() for entrant in call["roll"]}
    claims = {
        key + new + old for key, b in badges if key in on_a_roll for new, old in b["same"] or ()
    }
    endings = [ending for _, ending in counted]
    result = h256("party/result", b"".join(sorted(calls)), *endings, *sorted(claims))
    files = {ending_of(path.read_bytes()): path.read_bytes() for path in folder.glob("*.hearts")}
    played = [(tables[table], files[ending]) for table, ending in counted if ending in files]
    first = min(calls, key=lambda id: (calls[id]["round"], calls[id]["numbers_taken"] or 0, id))
    return {
        "verdict": "fair" if len(played) == len(counted) else "unfinished",
        "night": party.hex(),
        "result": result.hex(),
        "signers": sorted(
            b["name"] for _, b in badges if b["result"] == result and b["wish"] != WATCH
        ),
        "standings": rank(party, played),
        "club": (agenda(calls[first]["agenda"])["club"][1] or h256("club/id", first)).hex(),
    }


def read_statements(party, opener, batches):
    """The badges with their keys, and the calls by id. This night has only the opener's calls."""
    badges, calls = [], {}
    for key, body, signature in (statement for batch in batches for statement in batch):
        require(signs(key, signature, "sign/party", party + body))
        tag, content = msgpack.unpackb(body)
        require(tag == BADGE or (tag, key) == (CALL, opener))
        if tag == BADGE:
            badges.append((key, badge(content)))
        else:
            call = fields("round after agenda roll tables numbers_taken", content)
            calls[h256("party/call", msgpack.packb(content))] = call
    return badges, calls


def records(data):
    at = 24
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at + 1 : at + 4])
        yield data[at : at + 1], data[at + 8 : end]
        at = end


def ending_of(data):
    mark = bytes(32)
    for kind, body in records(data):
        mark = h256("party/copy", mark, kind, body)
    return mark


def rank(party, played):
    rows = {}
    for (id, call, number, seats), data in played:
        verdict, _, totals, winner = verify(data)
        terms = msgpack.unpackb(msgpack.unpackb(next(records(data))[1])[0])
        keys = [None if player[2] else player[1] for player in terms[4]]
        require(verdict == "fair" and terms[6] == [party, id, call["round"], number])
        require(keys == [None if index is None else call["roll"][index][1] for index in seats])
        plan = agenda(call["agenda"])
        is_final = bool(plan["final"]) and call["round"] == plan["rounds"] and number == 1
        people = {key: total for key, total in zip(keys, totals, strict=True) if key}
        for key, total in people.items():
            others = [each for other, each in people.items() if other != key]
            beaten = sum(Fraction((total < each) + (total <= each), 2) for each in others)
            row = rows.setdefault(key, {"key": key.hex(), "points": 0, "wins": 0, "final": False})
            row["points"] += round(100 * beaten / len(others)) if others else 50
            row["wins"] += keys[winner] == key
            row["final"] |= is_final and total <= min(others)
    orders = {
        key: (not row.pop("final"), -row["points"], -row["wins"]) for key, row in rows.items()
    }
    for key, row in rows.items():
        row["rank"] = 1 + sum(order < orders[key] for order in orders.values())
    return sorted(rows.values(), key=lambda row: (row["rank"], row["key"]))
