"""Removes each check of the referee in turn, in a temporary copy, and finds a test that fails.

.venv/bin/python scripts/verify/mutate.py [WORD]     only the checks whose description has this word

The vectors and the specification's tables would notice many changes for the wrong reason, so only
tests of behaviour count. Exits with 1 if some check can go unnoticed.
"""

import ast
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import hypothesis  # noqa: F401 (loaded once here, where processes are forked)
import pytest

ROOT = Path(__file__).resolve().parents[2]
GALLERY = "tests/table/test_gallery.py::test_the_audit"
PROOFS, CLAIMS, SEALS = (f"tests/crypto/test_{name}.py" for name in ("proof", "claims", "seals"))
CHEATS, LOG, TAMPERING, LEGALITY, JUDGEMENT = (
    f"tests/table/test_{name}.py"
    for name in ("cheats", "log", "tampering", "legality", "judgement")
)
# The files whose every guarded `raise` is a check, and the tests to try after the gallery.
GUARDED = {
    "crypto/group.py": (PROOFS,),
    "table/audit.py": (f"{LOG}::test_charters_are_limited_in_number", GALLERY),
    "table/chain.py": (LOG,),
    "table/charter.py": (GALLERY, "tests/table/test_charter.py"),
    "table/checks.py": (CHEATS, "tests/table/test_gallery.py::test_a_false_play_of_version_1"),
    "table/deal.py": (CHEATS,),
    "table/entry.py": (f"{TAMPERING}::test_an_oversized_entry_accuses_nobody", GALLERY),
    "table/referee.py": (GALLERY, LOG),
    "table/succession.py": (GALLERY,),
    "table/transcript.py": (TAMPERING, "-m", "not slow"),
}
EQUATIONS = {"key": [0], "share": [0, 1], "give": [0, 5, 6], "holding": [0, 1], "shuffle": range(5)}
_EACH = "for equation, commitment in zip(self.equations, commitments, strict=True)"
# Checks of other shapes: the file, the text, what replaces it, and the tests to try.
OTHERS = [
    ("table/referee.py", "entry.game == self.charter.game", "True", GALLERY),
    ("table/referee.py", "entry.seat < len(players)", "True", GALLERY),
    ("table/referee.py", "entry.is_signed_with(players[entry.seat].key)", "True", GALLERY),
    ("table/referee.py", "entry.round <= self.round", "True", GALLERY),
    ("table/referee.py", "entry.history == self.rounds[entry.round].history", "True", GALLERY),
    ("table/referee.py", "foul.evidence == evidence", "True", GALLERY),
    ("table/referee.py", "any(entry.round != self.round for entry in evidence)", "False", GALLERY),
    ("table/audit.py", "if not staying:", "if False:", JUDGEMENT),
    ("table/audit.py", "not known & theirs[-1].charter.people_keys", "False", GALLERY),
    ("table/audit.py", "charter.players[each.seat].key in known", "True", GALLERY),
    ("table/audit.py", "seat=charter.person_behind(accusation.seat)", "", GALLERY),
    ("table/succession.py", " and not outvoted", "", GALLERY),
    ("table/charter.py", "player.key in names and not player.bot", "False", GALLERY),
    ("table/transcript.py", "has_signed and ", "", GALLERY),
    ("table/audit.py", "last.players[seat].key in known", "True", GALLERY),
    ("table/charter.py", "in_group(self.key) and ", "", GALLERY),
    ("table/charter.py", "self.lender.key if self.lender else self.key", "self.key", GALLERY),
    ("table/succession.py", "voices(seats)) >", "voices(seats)) >=", GALLERY),
    ("wire/codec.py", "len(items) != len(_fields_to_write(record))", "False", GALLERY),
    ("table/entry.py", "self.body != other.body", "True", GALLERY),
    ("table/entry.py", "other.seat,", "self.seat,", GALLERY),
    ("table/entry.py", "other.round, other.seat, other.history", "*place[1:]", GALLERY),
    ("table/checks.py", 'raise Refused(seat, f"sent the', 'return Obligation([], f"', CHEATS),
    ("rules/public.py", "card not in self.unplayed:", "False:", CHEATS),
    ("rules/public.py", "not self.plays and card != rules.opening_card:", "False:", CHEATS),
    ("table/deal.py", "self.public.must_lack(card)", "frozenset()", LEGALITY),
    ("table/deal.py", "[self.rules.opening_card]", "", CHEATS),
    ("wire/codec.py", "shortest != data", "False", TAMPERING),
    ("crypto/group.py", "point == IDENTITY or in_group(point)", "True", PROOFS),
    ("crypto/proof.py", "secrets.randbits(_WEIGHT_BITS)", "1", PROOFS),
    ("crypto/proof.py", "*context.parts, *sides,", "*sides,", PROOFS),
    ("crypto/proof.py", "*sides, commitments)", "commitments)", PROOFS),
    ("crypto/proof.py", "*sides, commitments)", "*sides)", PROOFS),
    ("crypto/shuffle.py", "K, *decks,", "K,", CLAIMS),
    ("crypto/masking.py", 'b"".join(A), b"".join(S))', 'b"".join(A))', CLAIMS),
    ("crypto/seals.py", '*hand, b"".join(C))', "*hand)", SEALS),
    *(
        ("crypto/proof.py", _EACH, f"{_EACH} if self.name != 'seal' or {kept}", SEALS)
        for kept in (f"equation is not self.equations[{k}]" for k in range(3))
    ),
    *(
        ("crypto/proof.py", _EACH, f"{_EACH} if self.name != {name!r} or {kept}", CLAIMS)
        for name, kept in [
            *((n, f"equation is not self.equations[{k}]") for n in EQUATIONS for k in EQUATIONS[n]),
            ("shuffle", "equation in self.equations[:5]"),
        ]
    ),
]


@dataclass(frozen=True)
class Mutant:
    file: str
    description: str
    source: str
    selections: tuple[tuple[str, ...], ...]


def mutants(copy: Path) -> Iterator[Mutant]:
    gallery = copy / "protocol/gallery"
    verdicts = json.loads((gallery / "verdicts.json").read_text(encoding="utf-8"))
    smallest_first = sorted(verdicts, key=lambda file: (gallery / file).stat().st_size)
    for file, tests in GUARDED.items():
        source = (copy / "p2p_hearts" / file).read_text(encoding="utf-8")
        for node, instead, outcome in _checks(ast.parse(source)):
            named = [f for f in smallest_first if verdicts[f]["reason"] in ast.unparse(outcome)]
            likely = [tuple(f"{GALLERY}[{each}]" for each in named)] if named else []
            description = f"{file}:{node.lineno} {ast.unparse(node)}"
            yield Mutant(file, description, _replaced(source, node, instead), (*likely, tests))
    for file, old, new, tests in OTHERS:
        source = (copy / "p2p_hearts" / file).read_text(encoding="utf-8")
        if source.count(old) != 1:
            sys.exit(f"{file} no longer has {old!r} exactly once; mend OTHERS in this script.")
        change = new.removeprefix(old) if new.startswith(old) else f" {old} -> {new}"
        yield Mutant(file, file + change, source.replace(old, new), ((tests,), (CHEATS,)))


def _checks(tree: ast.AST) -> Iterator[tuple[ast.expr, str, ast.AST]]:
    """Each condition that leads to a `raise`, and each proof that is handed on to be settled."""
    for node in ast.walk(tree):
        match node:
            case ast.If(ast.BoolOp(ast.Or(), conditions), [*_, ast.Raise() as outcome]):
                yield from ((condition, "False", outcome) for condition in conditions)
            case ast.If(condition, [*_, ast.Raise() as outcome]):
                yield condition, "False", outcome
            case ast.Call(ast.Name("Obligation"), [sums, _]):
                yield sums, "[]", node


def _replaced(source: str, node: ast.expr, instead: str) -> str:
    lines = source.encode().splitlines(keepends=True)
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    last = node.end_lineno or node.lineno
    after = lines[last - 1][node.end_col_offset :] + b"".join(lines[last:])
    return before.decode() + instead + after.decode()


class _Failures:
    def __init__(self) -> None:
        self.names: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.names.append(report.nodeid)


def _run(copy: Path, selection: tuple[str, ...], answer: Connection) -> None:
    os.chdir(copy)
    sys.path.insert(0, str(copy))
    failures = _Failures()
    options = ["-x", "--assert=plain", "-p", "no:terminal", "-p", "no:cacheprovider"]
    status = pytest.main([*options, *selection], [failures])
    ran = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    in_copy = ran and Path(sys.modules["p2p_hearts"].__path__[0]).is_relative_to(copy)
    answer.send(failures.names if in_copy else None)


def first_failure(copy: Path, selection: tuple[str, ...]) -> str | None:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_run, args=(copy, selection, theirs))
    process.start()
    theirs.close()
    failed = ours.recv()
    process.join()
    if failed is None:
        sys.exit(f"These tests could not be run in the copy: {' '.join(selection)}")
    return next(iter(failed), None)


def noticed_by(copy: Path, mutant: Mutant) -> str | None:
    path = copy / "p2p_hearts" / mutant.file
    original = path.read_text(encoding="utf-8")

    def put(source: str) -> None:
        path.write_text(source, encoding="utf-8")
        for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
            compiled.unlink()

    put(mutant.source)
    failures = (first_failure(copy, selection) for selection in mutant.selections)
    test = next(filter(None, failures), None)
    put(original)
    return test


def main() -> int:
    word, found = "".join(sys.argv[1:2]), []
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve()
        for name in ("p2p_hearts", "protocol", "tests"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        for mutant in [each for each in mutants(copy) if word in each.description]:
            found.append(noticed_by(copy, mutant))
            print(f"{mutant.description}\n    {found[-1] or 'NOT NOTICED'}", flush=True)
        tests = tuple(sorted(set(filter(None, found))))
        if tests and (broken := first_failure(copy, tests)):
            sys.exit(f"{broken} fails with every check in place, so it shows nothing.")
    print(f"{len(found)} checks removed, {found.count(None)} not noticed.")
    return int(None in found or not found)


if __name__ == "__main__":
    sys.exit(main())
