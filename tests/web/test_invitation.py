"""The address that phones are given, and its QR code as a camera would see it."""

import re
from ipaddress import IPv4Interface

import pytest
import zxingcpp
from PIL import Image, ImageDraw

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.lending import draw_invitation, print_invitation
from p2p_hearts.console.look import Look, style
from p2p_hearts.net.interfaces import Interface
from p2p_hearts.present.room_words import Invitation
from p2p_hearts.web.invitation import likeliest_first, qr_modules

URL = "http://192.168.1.20:47480/#K7M2XQ9PWD4HZT6A"
LONGEST = "http://192.168.100.200:47480/#K7M2XQ9PWD4HZT6A"
OWN_COLOURS = {"dark": ("#cccccc", "#000000"), "light": ("#000000", "#ffffff")}


@pytest.mark.parametrize(
    "wrong, right",
    [
        ("tun0 10.8.0.2/24", "eth0 10.0.0.5/24"),
        ("corp 192.168.9.2/32", "eth0 172.20.0.5/16"),
        ("docker0 172.17.0.1/16", "enp3s0 172.20.0.5/16"),
        ("VirtualBox-Host-Only 192.168.56.1/24", "Realtek-Ethernet 10.0.0.5/24"),
        ("eth0 192.168.1.4/24", "wlan0 10.0.0.5/24"),
        ("eth0 169.254.3.4/16", "eth1 10.0.0.5/24"),
        ("tailscale0 100.64.0.9/10", "eth0 169.254.3.4/16"),
        ("lo 127.0.0.1/8", "wg0 10.9.0.2/32"),
    ],
)
def test_the_rooms_network_comes_before_any_other(wrong, right):
    assert likeliest_first(adapters(wrong, right))[0] == adapters(right)[0].ip


def adapters(*lines):
    return [Interface(name, IPv4Interface(address)) for name, address in map(str.split, lines)]


def test_the_network_of_the_other_players_wins_and_loopback_is_the_last_resort():
    both = adapters("wlan0 192.168.1.4/24", "eth0 10.0.0.5/24")
    assert likeliest_first(both, ["10.0.0.9", "192.168.1.4"]) == ["10.0.0.5", "192.168.1.4"]
    assert likeliest_first(adapters("lo 127.0.0.1/8")) == ["127.0.0.1"]


def test_an_address_that_this_machine_no_longer_has_is_not_usable():
    held, stale = adapters("lo 127.0.0.1/8", "Wi-Fi 203.0.113.7/24")
    assert held.is_usable() and not stale.is_usable()


def scanned(rows):
    """Cells are (character, ink, ground). A code that is light on dark does not count."""
    picture = Image.new("RGB", (8 * max(map(len, rows)), 16 * len(rows)))
    pen = ImageDraw.Draw(picture)
    for y, row in enumerate(rows):
        for x, (char, ink, ground) in enumerate(row):
            for half, inked in enumerate((char in "▀█", char in "▄█")):
                top = 16 * y + 8 * half
                pen.rectangle((8 * x, top, 8 * x + 7, top + 7), ink if inked else ground)
    return [found.text for found in zxingcpp.read_barcodes(picture, try_invert=False)]


@pytest.mark.parametrize("colour", [True, False], ids=["colour", "no-colour"])
@pytest.mark.parametrize("background", OWN_COLOURS)
@pytest.mark.parametrize("size, url", [((60, 16), URL), ((80, 23), LONGEST)])
def test_the_code_on_the_screen_scans(size, url, background, colour):
    look, canvas = Look(background=background, colour=colour), Canvas(*size)
    draw_invitation(canvas, canvas.box, Invitation(url, qr_modules(url)), look)

    def painted(char, ink, ground):
        named = re.findall("#[0-9a-f]{6}", style(look, ink, ground))
        return (char, *(named[::-1] or OWN_COLOURS[background]))

    assert scanned([[painted(*cell) for cell in row] for row in canvas.rows]) == [url]
    assert url.partition("#")[2] in str(canvas)


@pytest.mark.parametrize("background", OWN_COLOURS)
def test_the_printed_code_scans(background, capsys):
    print_invitation(Invitation(URL, qr_modules(URL), ("10.0.0.5",)), Look(background=background))
    lines = capsys.readouterr().out.splitlines()
    assert scanned([[(char, *OWN_COLOURS[background]) for char in line] for line in lines]) == [URL]
    assert lines[-1] == URL and "try 10.0.0.5" in lines[2]


def test_a_terminal_that_cannot_draw_the_code_says_where_it_is():
    canvas = Canvas(60, 15, ascii=True)
    draw_invitation(canvas, canvas.box, Invitation(URL, qr_modules(URL)), Look(ascii=True))
    assert URL in str(canvas) and "/tv" in str(canvas)
