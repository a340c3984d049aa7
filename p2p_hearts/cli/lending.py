"""`--web`: lending seats to phones. The server's libraries are imported only when it starts."""

import json
from typing import TYPE_CHECKING, Self

import p2p_hearts as hearts
from p2p_hearts.console.look import Look
from p2p_hearts.net.interfaces import chosen_bind
from p2p_hearts.runtime.home import Home

if TYPE_CHECKING:
    from p2p_hearts.console.drawing.canvas import Box, Canvas
    from p2p_hearts.console.evening.link import Extra
    from p2p_hearts.web.server import PhoneServer
    from p2p_hearts.web.venue import Venue


class Lending:
    """The phones of a running party. Nothing is served until the address is asked for."""

    def __init__(self, party: "hearts.Party", look: Look | None) -> None:
        self._party, self._look = party, look
        self._server: PhoneServer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._server:
            self._server.close()

    @property
    def was_serving(self) -> bool:
        """Before the crash or the stop that this run resumes from."""
        from p2p_hearts.web.register import register_path

        return register_path(Home.find(), self._venue().id).exists()

    def serve(self) -> "PhoneServer":
        """Raises `hearts.Error`."""
        from p2p_hearts.web.server import PhoneServer

        bind = chosen_bind(self._party.options.get("bind"))
        self._server = self._server or PhoneServer(self._venue(), Home.find(), bind)
        return self._server

    def announce(self) -> None:
        announce(self.serve(), self._look)

    def panel(self, at_once: bool) -> "Extra":
        """For the room's key."""
        from p2p_hearts.console.evening.link import Extra
        from p2p_hearts.console.invitation import draw_invitation, draw_trouble

        look = (self._look or Look()).fitted()

        def draw(canvas: "Canvas", box: "Box") -> None:
            try:
                draw_invitation(canvas, box, self.serve().invitation(), look)
            except hearts.Error as trouble:
                draw_trouble(canvas, box, str(trouble))

        def lines() -> list[str]:
            try:
                self.announce()  # which colours the code, as the room's own lines would not
            except hearts.Error as trouble:
                return [str(trouble)]
            return []

        return Extra("phones", draw, lines, at_once)

    def _venue(self) -> "Venue":
        from p2p_hearts.web.party import PartyVenue

        return PartyVenue(self._party)


def announce(server: "PhoneServer", look: Look | None) -> None:
    from p2p_hearts.console.invitation import print_invitation

    if look:
        print_invitation(server.invitation(), look.fitted())
    else:
        print_json(hearts.events.Web(server.invitation().url))


def print_json(event: "hearts.events.Event") -> None:
    print(json.dumps(event.as_json(), separators=(",", ":")), flush=True)
