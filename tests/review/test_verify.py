import io
import json
import os
import re
from dataclasses import replace

import pytest

from p2p_hearts.console.drawing.canvas import to_ascii
from p2p_hearts.review import skim
from p2p_hearts.runtime.home import Home
from p2p_hearts.table.charter import SIGNATURE_LABEL, SignedCharter, fingerprint
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.keyring import lasting_signer
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode
from tests.console.emulator import Emulator
from tests.review.games import checked, continued, cut, gallery, trio, true_game
from tests.table import sequels
from tests.table.driver import Table, person, signer, write
from tests.table.gallery import FOLDER


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_a_fair_game_is_told_in_full(run):
    result = run("verify", gallery("fair-timeouts"), "--details")
    assert (result.status, result.err) == (0, "")
    assert f"Ada   {fingerprint(signer('Ada').key)}  new to this machine" in result.out
    totals = checked(gallery("fair-timeouts")).match.totals
    assert re.search(r"total +{} +{} +{} +{}\n".format(*totals), result.out)
    assert "4 shuffles, 1 deal, 4 passes, 52 plays, 4 reveals and 87 signatures." in result.out
    assert "Bo ran out of time: the timer chose 1 pass and 1 play in hand 1." in result.out
    assert "Verdict: fair" in result.out
    assert "Warning" not in result.out


def test_house_rules_and_the_moon_are_reported(run):
    data = gallery("fair-six-seats")
    out = run("verify", data, "--ascii").out
    assert all(to_ascii(rule) in out for rule in checked(data).match.rules.describe())
    assert "There are 6 players." in out
    assert "shot the moon" in out
    assert out.isascii()


def test_a_change_of_player_says_who_was_charged_and_who_signed(run):
    out = run("verify", gallery("fair-change-of-player"), "--details").out
    assert "Before hand 2: Di left and was charged 26; the bot Hazel has the seat." in out
    assert "Ada, Bo and Cy signed this ending." in out
    assert re.search(r"Hazel .* bot on Ada's machine", out)
    assert re.search(r"charge +\+26", out)
    assert "Warning" not in out


def test_a_machine_with_all_hands_but_one_is_pointed_out(run):
    out = run("verify", continued("Ada", "Bo", None)).out
    assert "Warning: with its bots, Ada's machine could know everyone's cards in hand 1." in out


def test_the_verdict_comes_first_and_keys_only_when_asked_for(run):
    out = run("verify", gallery("fair-standard")).out
    assert out.startswith("Verdict: fair\n")
    assert re.search(r"\w+ won with \d+ points?\.", out.splitlines()[2])
    assert fingerprint(signer("Ada").key) not in out
    assert "signatures" not in out


@pytest.mark.parametrize("name", ["fair-change-of-player", "unfinished-impostors"])
def test_every_charters_fingerprint_is_printed(run, name):
    shown = [fingerprint(each.game) for each in skim.charters(io.BytesIO(gallery(name)))]
    assert len(shown) == 2
    assert all(each in run("verify", gallery(name)).out for each in shown)
    assert lines(run("verify", gallery(name), "--json"))[0]["fingerprints"] == shown


def test_a_continuation_by_strangers_is_not_the_players_game(run):
    result = run("verify", gallery("unfinished-strangers"))
    assert result.status == 3
    assert "none of its players signed what was added" in result.out
    assert re.search(r"total +0 +0 +0\n", result.out)


def test_a_minoritys_ending_is_no_result_for_the_others(run):
    out = run("verify", gallery("fair-minority")).out
    assert "only Cy signed this ending. It is no result for Ada and Bo." in out
    assert "charge" not in out
    assert lines(run("verify", gallery("fair-minority"), "--json"))[0]["new_game"]


def test_a_namesake_whom_a_majority_let_in_is_told_apart_by_key(run):
    (line,) = lines(run("verify", sequels.framing(keep=[1, 2]), "--json"))
    assert line["culprit_key"] == line["keys"][0] != signer("Ada").key.hex()
    assert "is not one of those who began" in line["reason"]


def test_who_carries_whom_is_said(run):
    out = run("verify", gallery("fair-one-voice")).out
    assert "Ada carried Bo: that computer held their cards" in out
    assert "with its lent seats, Ada's machine could know everyone's cards" in out
    (line,) = lines(run("verify", gallery("fair-one-voice"), "--json"))
    assert line["lent_by"] == [None, signer("Ada").key.hex(), None]


@pytest.mark.parametrize(
    ("name", "story"),
    [
        ("revoke", r"(\w+) were led, so \w+ had to prove holding the \S+ and no (?i:\1),"),
        ("heart-too-early", r"Hearts were not broken, so \w+ had to prove holding the \S+♥"),
        ("double-signature", "Both versions are in this file, signed on Ada's machine"),
        ("card-played-twice", r"(?m)^  The move was signed on \w+'s machine"),
    ],
)
def test_a_cheat_is_told_with_how_we_know(run, name, story):
    assert re.search(story, run("verify", gallery(f"cheating-{name}")).out)


def test_a_missing_seed_leaves_the_game_fair(run):
    result = run("verify", cut(true_game(), -1))
    assert result.status == 0
    assert "Proved but not opened, for want of a seed: hand 1." in result.out


def test_a_cheat_is_named_with_the_hand_and_trick(run):
    result = run("verify", gallery("cheating-revoke"))
    assert result.status == 1
    assert re.search(r"In hand 1, trick \d+, \w+ played the .* legal\.", result.out)


def test_a_game_that_went_on_after_a_cheat_keeps_its_totals(run):
    expected = json.loads((FOLDER / "verdicts.json").read_bytes())["cheating-and-replaced.hearts"]
    (line,) = lines(run("verify", gallery("cheating-and-replaced"), "--json"))
    assert line["winner"] is not None
    assert all(
        line[field] == expected[field] for field in ("verdict", "culprit", "totals", "winner")
    )


@pytest.mark.parametrize(
    ("argument", "status", "words"),
    [
        ("absent\x1b[2J\n.hearts", 2, "check the name"),
        ("x" * 5000, 2, "check the name"),
        (".", 2, "It is a folder"),
        (b"", 2, "not a p2p-hearts transcript"),
        (gallery("unreadable-newer"), 2, "newer version"),
        (gallery("altered-false-signature"), 1, "changed or damaged"),
        (gallery("fair-standard")[:40], 3, "middle of a record"),
    ],
    ids=["absent", "long name", "folder", "empty", "newer", "altered", "cut"],
)
@pytest.mark.parametrize("command", ["verify", "export", "replay"])
def test_a_useless_file_gets_one_line_and_its_status(run, command, argument, status, words):
    result = run(command, argument)
    assert (result.status, result.out) == (status, "")
    assert words in result.err
    assert result.err.removesuffix("\n").isprintable()


def test_of_many_files_the_gravest_status_is_given(run):
    early, altered = gallery("unfinished-early"), gallery("altered-false-signature")
    assert run("verify", true_game(), early).status == 3
    assert run("verify", early, b"junk").status == 2
    result = run("verify", early, b"junk", altered, true_game(), true_game(), "--json")
    assert result.status == 1
    assert [(line["verdict"], line["culprit"]) for line in lines(result)] == [
        (word, None) for word in ("unfinished", "unreadable", "altered", "fair", "fair")
    ]
    folder = run("verify", ".")
    assert re.findall(r"(?m)^  (\w+) +\d\.hearts$", folder.out) == [
        line["verdict"] for line in lines(result)
    ]


def test_the_latest_game_is_the_default(run, home):
    assert run("verify").status == 2
    (home / "transcripts").mkdir(parents=True)
    for age, data in enumerate([true_game(), b"older junk"]):
        path = home / "transcripts" / f"{age}.hearts"
        path.write_bytes(data)
        os.utime(path, (1e9 - age, 1e9 - age))
    assert run("verify").status == 0
    assert not (home / "identity").exists()


def another_telling():
    """The trio's game, in which the second card is signed again, as the timer's."""
    table = trio().until(Phase.PLAY)
    seat = table.referee.waiting_for[0]
    return seat, table.step(timed_out=True).transcript()


def test_two_files_that_disagree_expose_who_signed_both(run):
    seat, other = another_telling()
    result = run("verify", true_game(), other, cut(true_game(), 4), "--json")
    first, second, third = lines(result)
    assert result.status == 1
    assert [line["culprit"] for line in (first, second, third)] == [seat, seat, None]
    assert first["verdict"] == second["verdict"] == "cheating"
    assert re.fullmatch(r"In hand 1, trick 1, \w+ signed two .* in 1\.hearts\.", first["reason"])


def test_a_forged_entry_accuses_nobody_and_hides_nothing(run):
    seat, other = another_telling()
    forged = other[:-1] + bytes([other[-1] ^ 1])
    alone = lines(run("verify", forged, true_game(), "--json"))
    assert [line["verdict"] for line in alone] == ["altered", "fair"]
    together = lines(run("verify", forged, true_game(), other, "--json"))
    assert [line["culprit"] for line in together] == [None, seat, seat]


def test_files_that_end_or_go_on_differently_accuse_nobody(run):
    files = true_game(), cut(true_game(), 9), continued("X", "Y", "Z"), continued("Ada", "Bo", None)
    verdicts = [line["verdict"] for line in lines(run("verify", *files, "--json"))]
    assert verdicts == ["fair", "unfinished", "unfinished", "fair"]


def charter_file(salt, signers):
    players = [replace(person(name, salt), key=each.key) for name, each in signers.items()]
    body = encode(replace(Table("seats=3").terms, players=tuple(players)))
    signatures = tuple(each.sign(SIGNATURE_LABEL, body) for each in signers.values())
    return write([Record(Kind.CHARTER, encode(SignedCharter(body, signatures)))])


def test_a_key_is_known_only_from_other_games_that_we_signed(run, home):
    me = lasting_signer(Home.find().identity(), "Ada")
    bo, cy, di = map(signer, ("Bo", "Cy", "Di"))
    game = charter_file("now", {"Ada 2": me, "Bo": bo, "Cy": cy})
    (home / "transcripts").mkdir()
    stored = [
        game,
        b"junk",
        charter_file("then", {"Ada": me, "Bo": bo, "Di": di}),
        charter_file("then", {"Ada": me, "Bo": bo, "Di": di}),
        charter_file("invented", {"Ada": signer("not me"), "Bo": bo, "Cy": cy}),
    ]
    for number, data in enumerate(stored):
        (home / "transcripts" / f"{number}.hearts").write_bytes(data)

    def known(data):
        return re.findall(r"(?m)^ +\d .* [0-9a-f]{4}  (.*)$", run("verify", data, "--details").out)

    assert known(game) == ["you", "known from 1 other game", "new to this machine"]
    impostor = charter_file("later", {"Ada": me, "Bo": signer("not Bo"), "Cy": cy})
    assert known(impostor) == ["you", "new key for a known name", "known from 1 other game"]
    assert "played with a Bo before, but this one has another key" in run("verify", impostor).out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_bar_that_leaves_no_trace():
    with Emulator("verify", str(FOLDER / "fair-five-seats.hearts"), size=(80, 70)) as terminal:
        assert terminal.wait_for_exit() == 0
        assert len(set(re.findall(rb"\[[#.]+\] +(\d+)%", terminal.raw))) > 3
        assert "Verdict: fair" in terminal.text
        assert "%" not in terminal.text
