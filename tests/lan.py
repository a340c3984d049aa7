"""A private LAN of network namespaces, so that no packet of a test leaves this machine.

Host N is 10.77.0.N on one switch, and has no default route.
"""

import contextlib
import ctypes
import functools
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

_CLONE_NEWNET = 0x40000000
# Clears up when its input closes, which also happens if the tests are killed.
_JANITOR = """
read -r _
for space; do
  ip netns pids "$space" | grep -vx "$PPID" | xargs -r kill -9
  ip netns delete "$space"
done 2>/dev/null
"""


@functools.cache
def obstacle():
    """Why no LAN can be built here, or None."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "network namespaces need root on Linux"
    if not (shutil.which("ip") and shutil.which("nft")):
        return "network namespaces need iproute2 and nftables"
    if subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode:
        return "this root may not make network namespaces"
    return None


class Lan:
    """A context manager. Leaving it ends whatever still runs on its hosts."""

    def __init__(self, hosts):
        self.hosts = range(1, hosts + 1)
        self._name = f"hearts{os.getpid()}x{secrets.token_hex(3)}"
        self._addresses = {host: f"10.77.0.{host}" for host in self.hosts}

    def __enter__(self):
        spaces = map(self._space, ["switch", *self.hosts])
        self._janitor = subprocess.Popen(
            ["sh", "-c", _JANITOR, "sh", *spaces], stdin=subprocess.PIPE, start_new_session=True
        )
        try:
            self._make("switch")
            self.ip("switch", "link add br0 up type bridge mcast_snooping 0")
            for host in self.hosts:
                self._make(host)
                self.ip(
                    "switch",
                    f"link add port{host} type veth peer name eth0 netns {self._space(host)}",
                    f"link set port{host} master br0 up",
                )
                self.ip(host, "link set lo up", "link set eth0 up")
                self.move(host, self.address(host))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self._janitor.communicate()

    def address(self, host):
        return self._addresses[host]

    def command(self, host, argv, env=None):
        """The `(argv, env)` that runs `argv` on a host, free to use every interface there."""
        env = dict(os.environ if env is None else env)
        env.pop("P2P_HEARTS_BIND", None)
        return ["ip", "netns", "exec", self._space(host), *map(str, argv)], env

    @contextlib.contextmanager
    def inside(self, host):
        """Puts the calling thread on a host. Sockets and threads made there stay there."""
        with (
            Path("/proc/thread-self/ns/net").open() as before,
            Path("/run/netns", self._space(host)).open() as there,
        ):
            _enter(there)
            try:
                yield
            finally:
                _enter(before)

    def ip(self, host, *lines):
        """Runs lines of `ip` on a host."""
        argv = ["ip", "-netns", self._space(host), "-batch", "-"]
        subprocess.run(argv, input="\n".join(lines), text=True, check=True)

    def drop(self, host, match, hook="input"):
        """Silently drops the packets that an nftables expression matches."""
        self._nft(
            host,
            "add table ip lan",
            f"add chain ip lan {hook} {{ type filter hook {hook} priority 0; }}",
            f"add rule ip lan {hook} {match} drop",
        )

    def cut(self, one, other):
        self.drop(one, f"ip saddr {self.address(other)}")
        self.drop(other, f"ip saddr {self.address(one)}")

    def isolate(self, host):
        self.drop(host, "iifname eth0")
        for other in set(self.hosts) - {host}:
            self.drop(other, f"ip saddr {self.address(host)}")

    def block(self, host):
        """The host takes no incoming TCP connection, as behind a desktop firewall."""
        self.drop(host, "iifname eth0 tcp flags & (syn | ack) == syn")

    def drop_broadcast(self):
        for host in self.hosts:
            self.drop(host, "iifname eth0 ip daddr 10.77.0.255")

    def drop_multicast(self):
        for host in self.hosts:
            self.drop(host, "iifname eth0 ip daddr 224.0.0.0/4")

    def drop_discovery(self):
        self.drop_broadcast()
        self.drop_multicast()

    def add_adapter(self, host, address, *lines):
        """A second interface, `vpn0`, that leads nowhere; then more lines of `ip`."""
        made = ["link add vpn0 type veth peer name vpn1", f"addr add {address} dev vpn0"]
        self.ip(host, *made, "link set vpn0 up", "link set vpn1 up", *lines)

    def heal(self):
        """Undoes every drop, cut and block."""
        for host in self.hosts:
            self._nft(host, "flush ruleset")

    def move(self, host, address=None):
        """Gives the host another address, as after a sleep."""
        self._addresses[host] = address or f"10.77.0.{100 + host}"
        self.ip(host, "addr flush dev eth0", f"addr add {self.address(host)}/24 brd + dev eth0")

    def _space(self, host):
        return f"{self._name}-{host}"

    def _make(self, host):
        subprocess.run(["ip", "netns", "add", self._space(host)], check=True)

    def _nft(self, host, *lines):
        argv, env = self.command(host, ["nft", "; ".join(lines)])
        subprocess.run(argv, env=env, check=True)


def _enter(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns failed")


@pytest.fixture(name="lan")
def lan_fixture():
    """`lan(4)` builds a LAN of four hosts that lasts as long as the test."""
    if reason := obstacle():
        pytest.skip(reason)
    with contextlib.ExitStack() as stack:
        yield lambda hosts: stack.enter_context(Lan(hosts))
