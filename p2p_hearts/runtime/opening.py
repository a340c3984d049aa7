"""The ways into a room: opening one, looking for one by its code, and coming back from its file."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from p2p_hearts.errors import FileTrouble
from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.evening.members import Arrival, HeldSeat
from p2p_hearts.evening.room import Room
from p2p_hearts.evening.view import Opened
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.network import Network
from p2p_hearts.peer.view import Announcement
from p2p_hearts.runtime.home import SECRET_BYTES
from p2p_hearts.runtime.journal import DamagedJournal, Sitting, read_journal
from p2p_hearts.runtime.node import Node
from p2p_hearts.runtime.party_files import PartyFiles, damaged, read_party
from p2p_hearts.runtime.places import extra_copy, same_network
from p2p_hearts.runtime.room_network import RoomNetwork
from p2p_hearts.runtime.running_room import RunningRoom
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.table.keyring import curve_secret
from p2p_hearts.table.transcript import Record
from p2p_hearts.wire.codec import Malformed


def opened(
    node: Node, agenda: Agenda, is_open: bool, earlier: Sequence[Record], one_game: bool
) -> RunningRoom:
    with contextlib.ExitStack() as on_failure:
        secret, network = _new_network(node, on_failure)
        running = _assembled(node, secret, network, network.free_code(is_open), one_game)
        on_failure.pop_all()
    running.earlier = earlier
    running.room.open(agenda, node.platform.today().toordinal())
    running.room.tell(Opened(running.code, running.port))
    running.link.is_found.set()
    return running


def visited(node: Node, code: TableCode, at: str | None, one_game: bool) -> RunningRoom:
    """The search for the code goes on in the loop."""
    with contextlib.ExitStack() as on_failure:
        secret, network = _new_network(node, on_failure)
        running = _assembled(node, secret, network, code, one_game)
        on_failure.pop_all()
    running.link.search(at)
    return running


def resumed(node: Node, path: Path, one_game: bool) -> RunningRoom:
    """Return to the room that this file keeps.

    Raises `AlreadyRunning` if another process has that place.
    """
    setup, disk = node.members[0].setup, node.platform.disk
    saved = read_party(disk, path)
    sitting = saved.sitting
    with contextlib.ExitStack() as on_failure:
        files = PartyFiles(node.store, setup.home, sitting.machine, saved.folder)
        on_failure.callback(files.close, forget=False)
        arrival = _arrival(replace(setup, name=saved.names[0]), one_game)
        room, held = Room(sitting.machine, arrival, node.platform.entropy, files), []
        damaged_journals = []
        for journal in files.journals():
            try:
                found = read_journal(disk, journal)
                held.append(HeldSeat(found.sitting.machine, (*found.charters, found.signed)))
            except DamagedJournal as trouble:  # they come back as a latecomer would
                room.tell(Announcement(str(trouble)))
                damaged_journals.append(journal)
        files.rename_games_of_format_1()
        try:
            room.resume(saved.room, held)
        except Malformed as error:
            raise damaged(path, error) from error
        if not room.knows_its_owner:
            raise FileTrouble(
                "That party was joined under another identity file; restore it first."
            )
        for journal in damaged_journals:
            disk.delete(journal, wipe=True)
        extra, code = extra_copy(setup, sitting), TableCode.parse(sitting.code or "")
        link = RoomNetwork(room, same_network(setup, sitting), code)
        on_failure.pop_all()
    link.to_redial = {each.machine: each.address for each in saved.addresses}
    link.is_found.set()
    running = RunningRoom(node, room, link, files, sitting)
    running.extra, running.first_game = extra, saved.first_game
    return running


def _arrival(setup: Setup, one_game: bool) -> Arrival:
    mode = setup.mode
    # A big screen has a key of its own, so that it can share a home folder with a player.
    identity = setup.platform.entropy(SECRET_BYTES) if mode.watching else setup.home.identity()
    unattended = mode.auto or (mode.watching and not mode.paced)
    arrival = Arrival(setup.name, identity, unattended, mode.watching, one_game=one_game)
    return replace(arrival, club_key_names=setup.club_key_names)


def _new_network(node: Node, on_failure: contextlib.ExitStack) -> tuple[bytes, Network]:
    setup, secret = node.members[0].setup, node.platform.entropy(SECRET_BYTES)
    network = node.platform.network(curve_secret(secret), setup.bind, setup.port)
    on_failure.callback(network.close)
    return secret, network


def _assembled(
    node: Node, secret: bytes, network: Network, code: TableCode, one_game: bool
) -> RunningRoom:
    setup, machine = node.members[0].setup, network.machine
    arrival = _arrival(setup, one_game)
    files = PartyFiles(node.store, setup.home, machine, None)
    extra = os.fsencode(setup.transcript) if setup.transcript else None
    sitting = Sitting(secret, machine, str(code), setup.bind, network.port, extra)
    room = Room(machine, arrival, node.platform.entropy, files)
    return RunningRoom(node, room, RoomNetwork(room, network, code), files, sitting)
