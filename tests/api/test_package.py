"""What importing the package costs, what it exports, and how its modules depend on each other."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening import commands

PACKAGE = Path(hearts.__file__).parent
GALLERY = PACKAGE.parent / "protocol" / "gallery"


def test_importing_loads_nothing_else_and_makes_no_file(home):
    program = "import sys; old = {*sys.modules}; import p2p_hearts; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names] == [
        "p2p_hearts"
    ]
    assert not home.exists() and (PACKAGE / "py.typed").exists()


def test_type_checkers_see_the_names_that_exist():
    tree = ast.parse((PACKAGE / "__init__.py").read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    declared = {alias.asname: node.module for node in imports for alias in node.names}
    assert sorted(declared) == hearts.__all__
    for name, module in declared.items():
        assert getattr(hearts, name) is getattr(__import__(module, fromlist=[name]), name)


def test_no_two_classes_have_one_name():
    files = defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ClassDef):
                files[node.name].add(path)  # a file may define a class once for each system
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}


def test_classes_that_were_renamed_keep_the_names_of_the_first_release():
    assert commands.Play is commands.PlayNext
    assert hearts.events.Party is hearts.events.PartyOpened


def test_no_modules_import_each_other_in_a_circle():
    grimp = pytest.importorskip("grimp", reason="it comes with import-linter")
    graph = grimp.build_graph("p2p_hearts", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    graphlib.TopologicalSorter(imports).prepare()


def test_the_rules_have_no_circle_even_among_their_annotations():
    grimp = pytest.importorskip("grimp", reason="it comes with import-linter")
    graph = grimp.build_graph("p2p_hearts", cache_dir=None)
    rules = graph.find_descendants("p2p_hearts.rules")
    imports = {name: graph.find_modules_directly_imported_by(name) for name in rules}
    graphlib.TopologicalSorter(imports).prepare()


def test_a_report_names_the_culprit_and_reads_hand_by_hand():
    report = hearts.verify(str(GALLERY / "fair-standard.hearts"))
    assert (report.verdict, report.culprit) == ("fair", None)
    assert report.totals[report.winner] == min(report.totals)
    hand = report.hands[-1]
    assert (hand.totals, hand.players, len(hand.tricks)) == (report.totals, report.players, 13)
    assert set(hand.passes[0]) <= set(hand.dealt[0]) - set(hand.held[0])
    cheat = hearts.verify(GALLERY / "cheating-rogue-key.hearts")
    assert cheat.verdict == "cheating" and cheat.players[cheat.culprit] in cheat.reason
    assert hearts.verify("no such file").verdict == "unreadable"


def test_wildcards_are_expanded_for_shells_that_do_not(tmp_path):
    folder = tmp_path / "games [old]"
    folder.mkdir()
    for name in ("a.hearts", "b.hearts", "c.txt"):
        (folder / name).write_bytes(b"")
    found = hearts.verify_all([folder / "*.hearts", folder / "?.txt", folder / "*.none"])
    assert [each.path.name for each in found] == ["a.hearts", "b.hearts", "c.txt", "*.none"]
