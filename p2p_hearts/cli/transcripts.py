"""Finding and auditing the transcripts that a command is given."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.audit import Audit, Verdict, audit

STATUSES = {
    Verdict.FAIR: Status.DONE,
    Verdict.CHEATING: Status.CHEATING,
    Verdict.ALTERED: Status.CHEATING,
    Verdict.UNREADABLE: Status.USAGE,
    Verdict.UNFINISHED: Status.UNFINISHED,
}


def latest() -> Path:
    stored = Home.find().stored_transcripts()
    if not stored:
        raise Failure("No game has been played here yet; name a transcript file.")
    return stored[0]


def audit_file(path: Path) -> Audit:
    try:
        with path.open("rb") as file, ThreadPoolExecutor(os.cpu_count()) as pool:
            return audit(file, pool.map)
    except OSError as error:
        return Audit(Verdict.UNREADABLE, f"It cannot be read ({error.strerror}); check the name.")
