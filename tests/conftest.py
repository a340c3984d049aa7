"""Keeps every test, and every process that a test starts, on loopback and out of the real home."""

import os

import pytest
from hypothesis import settings

from tests.lan import lan_fixture  # noqa: F401
from tests.processes import start_fixture  # noqa: F401

os.environ["P2P_HEARTS_BIND"] = "127.0.0.1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the expert would ask, had no test loaded numpy first

# These need something built first, and run when they are named; see docs/releasing.md.
collect_ignore = ["bundle", "windows"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("P2P_HEARTS_HOME", str(folder))
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything that a test needs is installed, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report
