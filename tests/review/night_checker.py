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
    badges, calls, of_stand_ins = counting_calls(party, opener, batches, games)
    tables = dict(pair for id, call in calls.items() for pair in tables_of(id, call))
    counted = sorted(game for game in games if game[0] in tables)
    on_a_roll = {entrant[1] for call in calls.values() for entrant in call["roll"]}
    claims = {
        key + new + old + bytes([hands_over])
        for key, b in badges
        for new, old, hands_over in b["same"] or ()
        if {key, new} & on_a_roll
    }
    parts = *sorted(of_stand_ins), *(ending for _, ending in counted), *sorted(claims)
    result = h256("party/result", b"".join(sorted(calls)), *parts)
    files = {ending_of(path.read_bytes()): path.read_bytes() for path in folder.glob("*.hearts")}
    played = [(tables[table], files[ending]) for table, ending in counted if ending in files]
    first = min(calls, key=lambda id: (calls[id]["round"], taken(calls[id]), id))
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


def read_statements(party, batches):
    """The badges and the objections with their keys, and the calls by id with their signers."""
    badges, objections, calls = [], [], {}
    for key, body, signature in (statement for batch in batches for statement in batch):
        require(signs(key, signature, "sign/party", party + body))
        tag, content = msgpack.unpackb(body)
        if tag == BADGE:
            badges.append((key, badge(content)))
        elif tag == OBJECTION:
            objections.append((key, fields("round number refused seen", content)))
        else:
            require(tag == CALL)
            call = fields("round after agenda roll tables numbers_taken", content)
            id = h256("party/call", msgpack.packb(content))
            calls.setdefault(id, call | {"signers": set()})["signers"].add(key)
    return badges, objections, calls


def tables_of(id, call):
    for number, seats in enumerate(call["tables"], taken(call) + 1):
        yield h256("party/table", id, u32(number)), (id, call, number, seats)


def taken(call):
    return call["numbers_taken"] or 0


def counting_calls(party, opener, batches, games):
    """The badges, the calls that count, and the ids of those that the opener did not sign."""
    badges, objections, calls = read_statements(party, batches)
    hers = [b for key, b in badges if key == opener and b["calling"]]
    says = fields("agenda round line day", max(hers, key=lambda b: b["number"])["calling"])
    line, kept = {key for _, key, _ in says["line"]}, {table for table, _ in games}
    counting = {id: call for id, call in calls.items() if opener in call["signers"]}
    of_stand_ins = set()
    for id, call in sorted(calls.items(), key=lambda each: (each[1]["round"], taken(each[1]))):
        round, rounds = call["round"], agenda(says["agenda"])["rounds"]
        if id in counting or (rounds is not None and round > rounds):
            continue
        voices = {
            entrant[1]
            for other in counting.values()
            if other["round"] < round or (other["round"] == round and opener in other["signers"])
            for entrant in other["roll"]
        }
        voices |= {opener, *line}
        cannot_object = {
            call["roll"][index][1]
            for table, (*_, seats) in tables_of(id, call)
            for index in seats
            if table in kept and index is not None
        }
        is_doubted = any(
            id in each["refused"] or (len(each["refused"]) == 256 and id not in each["seen"])
            for key, each in objections
            if each["round"] == round and key in voices - cannot_object
        )
        follows = not taken(call) or any(
            other["round"] == round and min(taken(other) + len(other["tables"]), 48) == taken(call)
            for other in counting.values()
        )
        if call["signers"] & voices and follows and not is_doubted:
            counting[id] = call
            of_stand_ins.add(id)
    return badges, counting, of_stand_ins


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
        names = [player[0] for player in terms[4] if not player[2]]
        require(names == [call["roll"][index][2] for index in seats if index is not None])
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
