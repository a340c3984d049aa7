"""The tables in protocol/ say what the code does."""

import ast
import dataclasses
import enum
import importlib
import re
import types
import typing
from pathlib import Path

import pytest

from p2p_hearts.peer import messages
from p2p_hearts.rules import ALL_CARDS, HOUSE_RULES, Rules
from p2p_hearts.runtime import home, journal
from p2p_hearts.table import charter, entry, transcript
from p2p_hearts.wire.codec import ADDED

ROOT = Path(__file__).parents[2]
POWERS = {2**31: "2^31", -(2**31): "−2^31", 2**32 - 1: "2^32−1", 2**63: "2^63"}
# The functions that take a label, and its place among their arguments.
LABELLED = {"derive": 1, "is_signed": 2, "sign": 0, "frame": 0, "digest": 0, "wide_digest": 0}
LABELLED |= {"hash_to_scalar": 0, "hash_to_scalars": 0, "nothing_up_the_sleeve": 0}


def page(name):
    return (ROOT / "protocol" / f"{name}.md").read_text(encoding="utf-8")


def rows(name, heading):
    """Of every table whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", page(name), re.MULTILINE)
    lines = "".join(tables).replace("`", "").splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def sources(*folders):
    paths = [path for folder in folders for path in sorted((ROOT / folder).rglob("*.py"))]
    return {path: ast.parse(path.read_text(encoding="utf-8")) for path in paths}


def bracketed(text):
    return f"({text})" if " of " in text or " or " in text else text


def written(hint, met):
    """A field's type in the notation of README.md. Records inside it are added to `met`."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return f"{bracketed(written(parts[0], met))} or nil"
    if isinstance(hint, enum.EnumType):
        return " / ".join(f"{each.value} {each.name.lower()}" for each in hint).replace("_", " ")
    if origin is None:
        if dataclasses.is_dataclass(hint):
            met.append(hint)
        return hint.__name__.strip("_")
    kind, limit = parts
    span = "..".join(str(POWERS.get(n, n)) for n in dict.fromkeys([limit.least, limit.most]))
    if items := typing.get_args(kind):
        return f"{span} of {bracketed(written(items[0], met))}"
    return f"{'bin' if kind is bytes else kind.__name__} {span}"


def records(union=None, *others, described=()):
    tags = {record: str(tag) for tag, record in enumerate(typing.get_args(union))}
    met, found = [*tags, *others], {}
    for record in met:
        if record not in found and (record in tags or record not in described):
            hints = typing.get_type_hints(record, include_extras=True)
            marks = {f.name: "?" if f.metadata == ADDED else "" for f in dataclasses.fields(record)}
            fields = ", ".join(f"{n}{marks[n]}: {written(hint, met)}" for n, hint in hints.items())
            found[record] = [tags.get(record, ""), record.__name__.strip("_"), fields]
    return list(found.values())


RECORDS = {
    "deal": records(entry.Content),
    "log": records(
        None, charter.SignedCharter, charter.Terms, transcript._Evidence, transcript.TwoAnswers
    ),
    "peers": records(messages.Message, messages.Status, described=[charter.Lender])
    + records(journal.Page, described=[messages.Word]),
}


@pytest.mark.parametrize("name", RECORDS)
def test_the_records(name):
    assert sorted(rows(name, "Tag")) == sorted(RECORDS[name])


def numbers(*folders):
    """Every constant that is a number, in the module that sets it."""
    found = {}
    for path, tree in sources(*folders).items():
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        names = [node.targets[0].id for node in tree.body if isinstance(node, ast.Assign)]
        values = {name.strip("_"): getattr(module, name) for name in names if name.isupper()}
        found |= {name: str(n) for name, n in values.items() if type(n) in (int, float)}
    return found


# These limit how a machine keeps its copy of a log up to date, not the log itself.
OF_COPIES = ("MAX_ROUNDS_AHEAD", "MAX_BATCH_RECORDS", "BATCH_BYTES", "RECENT_LOGS", "RECENT_ROUNDS")


def test_the_limits_of_a_log():
    code = {name: n for name, n in numbers("p2p_hearts/table").items() if name not in OF_COPIES}
    for name in ("PREFIX_BYTES", "KEPT_ENTRIES", "KEPT_ROUNDS", "MOST_KEPT_ROUNDS"):
        del code[name]  # no other program can tell
    assert {name: value for name, value, _ in rows("log", "Limit")} == code


def test_the_limits_of_a_peer():
    code = numbers("p2p_hearts/peer")
    code |= {name: numbers("p2p_hearts/table")[name] for name in OF_COPIES}
    assert {name: value for name, value, _ in rows("peers", "Limit")} == code


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", "")


def uses_crypto(tree):
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    return any(node.module.startswith("p2p_hearts.crypto") for node in imports)


def test_the_labels():
    """Every label in the whole package, however it reaches a hash or a signature."""
    used = set()
    for tree in filter(uses_crypto, sources("p2p_hearts").values()):
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and name_of(node.func) in LABELLED:
                label = node.args[LABELLED[name_of(node.func)] :][:1]
                used |= {each.value for each in label if isinstance(each, ast.Constant)}
            elif isinstance(node, ast.Assign) and name_of(node.targets[0]).endswith("LABEL"):
                used.add(node.value.value)
    listed = rows("README", "Label")
    assert {label for label, _, _ in listed} == used | {"proof/NAME"}
    for label, _, name in listed:
        assert not name or re.search(f'["`]{label.removesuffix("NAME")}["`]', page(name))


def test_the_magic_strings():
    for name, header, version in [
        ("log", transcript.HEADER, charter.VERSION),
        ("peers", journal.HEADER, 2),
        ("peers", home.IDENTITY_MAGIC, 1),
    ]:
        assert f"{len(header) - 2} bytes `{repr(header[:-2])[2:-1]}`" in page(name)
        assert int.from_bytes(header[-2:]) == version


def test_the_house_rules():
    def row(rule):
        default = Rules().as_dict()[rule.name]
        values = rule.usage.partition("=")[2].replace("|", ", ") or "switch"
        return [rule.name, values, {None: "none", False: "off"}.get(default, str(default))]

    assert rows("hearts", "Rule") == list(map(row, HOUSE_RULES))


def test_the_decks_and_passes():
    def row(rules):
        left_out = [card.index for card in ALL_CARDS if card not in rules.deck]
        offsets = map(rules.pass_offset, range(1, rules.seats))
        return [" ".join(map(str, each)) for each in ([rules.seats], left_out, offsets)]

    assert rows("hearts", "Seats") == [row(Rules(seats=seats)) for seats in range(3, 7)]


def test_the_second_verifier_shares_no_code_with_the_product():
    nodes = [node for tree in sources("tests/table/second").values() for node in ast.walk(tree)]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {each.name for node in nodes if isinstance(node, ast.Import) for each in node.names}
    ours = {name for name in modules if name.startswith(("p2p_hearts", "tests"))}
    assert ours
    assert all(name.startswith("tests.table.second") for name in ours)
