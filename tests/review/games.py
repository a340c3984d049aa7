"""The games that these tests look at. Each is made, and each file is checked, once a process."""

import functools
import io
from dataclasses import replace

from p2p_hearts.table.audit import audit
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.transcript import read_records
from tests.table.driver import Table, bot, person, write
from tests.table.gallery import FOLDER

SALT = "trio"  # its first hand has a winner
HOSTILE = ("</script><b id=x>", "=1+1", "王小明 <!--")


def gallery(name):
    return (FOLDER / f"{name}.hearts").read_bytes()


@functools.cache
def checked(data):
    return audit(io.BytesIO(data))


def cut(data, records):
    """A copy that stops between two records. A negative number counts from the end."""
    return write(list(read_records(io.BytesIO(data)))[:records])


def trio():
    """Ada, Bo and Cy before their one hand."""
    return Table("seats=3", "hands=1", salt=SALT)


@functools.cache
def true_game():
    return trio().finish().transcript()


@functools.cache
def continued(*names):
    """The trio's game, cut short and finished by these people. A seat marked None gets a bot."""
    table = trio().until(Phase.SHUFFLE)
    people = {seat: person(name, SALT) for seat, name in enumerate(names) if name}
    old, runner = table.terms.players, next(iter(people.values()))
    heirs = {seat: people.get(seat) or bot(f"Bot {seat}", runner) for seat in range(3)}
    table.change_players({seat: heir for seat, heir in heirs.items() if heir != old[seat]})
    return table.finish().transcript()


def renamed(found, *names):
    """The audit, as if its last players had had these names."""
    *earlier, last = found.parts
    players = tuple(replace(p, name=n) for p, n in zip(last.charter.players, names, strict=True))
    charter = replace(last.charter, terms=replace(last.charter.terms, players=players))
    return replace(found, parts=(*earlier, replace(last, charter=charter)))
