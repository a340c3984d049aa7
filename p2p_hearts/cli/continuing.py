"""Reading the transcript that `host --continue` goes on from."""

import contextlib
import io
from pathlib import Path

from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.table.audit import Verdict, audit
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.transcript import MAX_TRANSCRIPT_BYTES, CutShort, Record, read_records


def read_earlier(path: Path) -> tuple[Charter, list[Record]]:
    """The charter in force and the records, once every proof in them has been checked."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TRANSCRIPT_BYTES + 1)
    except OSError as error:
        raise Failure(f"Cannot read {path} ({error.strerror}); check the name.") from error
    found = audit(io.BytesIO(data))
    if found.match is None or not found.ends_cleanly:
        status = Status.CHEATING if found.verdict is not Verdict.UNREADABLE else Status.USAGE
        raise Failure(f"Cannot continue {path}. {found.reason}", status)
    if found.match.winner is not None:
        raise Failure(f"The game in {path} is over; leave out --continue to start a new one.")
    records = []
    with contextlib.suppress(CutShort):
        for record in read_records(io.BytesIO(data)):
            records.append(record)  # what came before a torn end is kept
    return found.parts[-1].charter, records
