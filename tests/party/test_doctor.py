"""`doctor` names the trouble that a LAN was built to have."""

import errno
from ipaddress import IPv4Interface

import pytest

from p2p_hearts.net.checkup import Checkup, Wire, diagnose
from p2p_hearts.net.interfaces import Interface
from tests.party.hosts import open_table, run_on
from tests.processes import run

AT = ("--at", "10.77.0.1")


def keep_clients_apart(net):
    net.ip("switch", *(f"link set port{n} type bridge_slave isolated on" for n in net.hosts))


def doctor(net, *args):
    done = run_on(net, 2, "doctor", *args)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split("What it means")


@pytest.mark.slow
def test_a_healthy_network(lan, start):
    net = lan(2)
    number = open_table(start, net, "--open").code
    open_table(start, net, host=2)
    facts, meaning = doctor(net)
    assert "eth0  10.77.0.2/24        sends, hears itself" in facts
    assert "for playing: in use: 47447\n" in facts
    assert f"{number} (Ada) at 10.77.0.1:47447: answers questions; TCP open" in facts
    assert f"can be reached. To sit down: p2p-hearts join {number}\n" in meaning
    assert "firewall" not in meaning


TROUBLES = {
    "host's firewall": (lambda net: net.drop(1, "iifname eth0"), (), "host's firewall is probably"),
    "host's TCP": (lambda net: net.block(1), (), "blocks TCP port 47447"),
    "own firewall": (lambda net: net.drop(2, "udp dport 47446"), (), "not hear its own questions"),
    "VPN lock": (lambda net: net.drop(2, "oifname eth0", "output"), (), "VPN on this machine"),
    "no discovery": (lambda net: net.drop_discovery(), AT, "broadcasts do not get here"),
    "isolation, unasked": (keep_clients_apart, (), "doctor --at ADDRESS"),
    "isolation": (keep_clients_apart, AT, "client isolation"),
    "another subnet": (lambda net: net.move(2, "10.88.0.2"), AT, "is on another subnet"),
    "cable out": (lambda net: net.ip(2, "link set eth0 down"), (), "on no network"),
    "wrong machine": (lambda net: None, ("--at", "10.77.0.3"), "no table is open there"),
    "bound": (lambda net: None, ("--bind", "127.0.0.1"), "because of --bind"),
}


@pytest.mark.slow
@pytest.mark.parametrize("trouble", TROUBLES)
def test_the_cause_is_named(lan, start, trouble):
    arrange, args, cause = TROUBLES[trouble]
    net = lan(3)
    arrange(net)
    open_table(start, net)
    assert cause in doctor(net, *args)[1]


@pytest.mark.parametrize(("platform", "named"), [("darwin", True), ("linux", False)])
def test_no_route_to_host_means_the_local_network_permission_on_macos(platform, named):
    errors = dict.fromkeys(("broadcast", "multicast"), OSError(errno.EHOSTUNREACH, "No route"))
    wire = Wire(Interface("en0", IPv4Interface("192.168.1.5/24")), errors, echoes=False)
    (finding,) = diagnose(Checkup((wire,), False, True, (), (), {}, frozenset(), None), platform)
    assert ("Local Network permission" in finding) is named


@pytest.mark.parametrize("echoes", [False, True])
@pytest.mark.parametrize(
    ("platform", "cure"),
    [
        ("linux", "ufw allow 47446:47478/udp && sudo ufw allow 47447:47511/tcp"),
        ("win32", "mark this network Private. Then tick Python"),
        ("darwin", "Allow Python in System Settings"),
    ],
)
def test_the_firewalls_cure_is_that_of_this_system(platform, cure, echoes):
    wire = Wire(Interface("en0", IPv4Interface("192.168.1.5/24")), {}, echoes)
    findings = diagnose(Checkup((wire,), False, True, (), (), {}, frozenset(), None), platform)
    assert cure in " ".join(findings)


def test_an_empty_network_points_to_doctor(lan):
    done = run_on(lan(1), 1, "tables")
    assert (done.returncode, done.stdout) == (0, "")
    assert "p2p-hearts doctor" in done.stderr


@pytest.mark.parametrize("command", ["doctor", "tables"])
@pytest.mark.parametrize("option", ["--at", "--bind"])
def test_a_bad_address_is_one_sentence(command, option):
    done = run(command, option, "no:where")
    assert done.returncode == 2
    assert done.stderr.startswith('"no:where" is not an') and done.stderr.count("\n") == 1
