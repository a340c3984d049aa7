import contextlib

import pytest

from tests.net.room import Room


@pytest.fixture
def room():
    with Room() as room:
        yield room


@pytest.fixture
def lan_room(lan):
    with contextlib.ExitStack() as stack:
        yield lambda hosts: stack.enter_context(Room(lan(hosts)))
