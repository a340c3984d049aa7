"""What only Windows does: its console, its open files, its wildcards and its batch files."""

import json
import subprocess

from tests.console.emulator import Emulator
from tests.console.test_program import by_keys, play_out
from tests.windows.conftest import wine

ONE_HAND = ("--rule", "hands=1", "--seats", "3")
# Wine's console claims to know escape codes and does not, so prompt_toolkit is told the truth.
FULL_SCREEN = (
    "import sys, prompt_toolkit.output.windows10 as output, prompt_toolkit.input.win32 as keys;"
    "output.is_win_vt100_enabled = keys._is_win_vt100_input_enabled = lambda: False;"
    "from p2p_hearts.cli.main import main; sys.exit(main())"
)
# Python opens a file as a scanner or an editor may: others can write it, but not replace or
# delete it. With `share=1` they cannot write it either.
SCANNED = """
import _winapi, pathlib, sys
import p2p_hearts as hearts
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.settings import load_settings, save_settings

home = Home.find()
save_settings(home.settings, name="Ada")
with home.settings.open():
    save_settings(home.settings, name="Bo")
assert load_settings(home.settings).name == "Bo"

with hearts.solo(rules=["hands=1", "seats=3"]) as table:
    # The trouble is told once, so no update is taken between holding the file and looking for it.
    while not (asked := table.latest.game and table.latest.game.question):
        table.next_update(0.1)
    while not hearts.transcripts():
        table.next_update(0.1)
    (transcript,), (journal,) = hearts.transcripts(), home.journals.glob("*.journal")
    reader = journal.open("rb")
    while True:
        try:
            scanner = _winapi.CreateFile(str(transcript), _winapi.GENERIC_READ, 1, 0, 3, 0, 0)
            break
        except PermissionError:  # it is being written just now
            pass
    # The pass adds to the transcript, and the game then waits for us, so it cannot end first.
    table.send(hearts.commands.Answer(asked.number, asked.view.cards[:3]))
    print(ascii(next(event.text for event in table if event.kind == "note")))
    _winapi.CloseHandle(scanner)
    table.send(hearts.commands.StepAway(True))
    assert table.wait().finished
assert hearts.verify(transcript).verdict == "fair"
assert journal.exists() and hearts.unfinished() == []
"""
# When a window is closed, Windows calls `CtrlRoutine(2)`. That runs the handlers, the oldest last,
# and then ends the process.
CLOSED = """
import ctypes
import p2p_hearts as hearts
from p2p_hearts.cli.process import running

@ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
def oldest(event):
    print("has left" if table.result else "is playing", flush=True)
    return False

ctypes.WinDLL("kernel32").SetConsoleCtrlHandler(oldest, True)
with running(table := hearts.solo(rules=["hands=1", "seats=3"])):
    next(table.questions())
    ctypes.WinDLL("kernelbase").CtrlRoutine(2)
    print("outlived its window")
"""
# Prints the folder of libraries as a child starts, and afterwards.
FROZEN = """
import ctypes, sys
from p2p_hearts.bots.programs import Program

kernel = ctypes.WinDLL("kernel32")

def print_folder():
    kernel.GetDllDirectoryW(1000, text := ctypes.create_unicode_buffer(1000))
    print(f"[{text.value}]")

sys._MEIPASS = "C:/unpacked"
kernel.SetDllDirectoryW(sys._MEIPASS)
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and print_folder())
Program([sys.executable, "-c", "input()"]).kill()
print_folder()
"""


def test_closing_the_window_first_leaves_the_game_so_that_it_resumes(windows):
    done = subprocess.run(windows.command("-c", CLOSED), capture_output=True, text=True, input="")
    assert done.stdout == "has left\n", done.stderr
    assert '"end"' in windows.run("resume", "--auto", "--json", input="").stdout


def test_files_that_another_program_holds_stop_nothing(windows):
    argv = windows.command("-c", SCANNED)
    done = subprocess.run(argv, capture_output=True, encoding="cp1252", input="")
    assert done.returncode == 0, done.stderr
    assert "close any program that has it open" in done.stdout


def test_an_engine_in_a_folder_with_spaces_plays_and_a_wildcard_finds_the_game(windows, tmp_path):
    folder = tmp_path / "My Bots"
    folder.mkdir()
    (folder / "run bot.bat").write_text("@python -m p2p_hearts engine %*")
    engine = f'"{wine.windows_path(folder / "run bot.bat")}" --level="easy"'
    done = windows.run("play", "--json", "--engine", engine, "--name", "Аня", *ONE_HAND, input="")
    assert done.returncode == 0 and '"note"' not in done.stdout, done
    pattern = wine.windows_path(windows.home / "transcripts" / "*.hearts")
    assert (
        json.loads(windows.run("verify", "--json", pattern, input="").stdout)["verdict"] == "fair"
    )
    assert "Аня" in windows.run("verify", pattern, input="").stdout


def test_the_one_file_starts_an_engine_without_its_library_folder(windows):
    done = subprocess.run(windows.command("-c", FROZEN), capture_output=True, text=True, input="")
    assert done.stdout.split() == ["[]", "[C:/unpacked]"], done.stderr


def test_the_full_screen_takes_any_text_and_plays_a_whole_game(windows, start):
    arguments = ("host", "--bots", "1", *ONE_HAND, "--name", "Ada", "--level", "easy")
    windows.home.mkdir()
    (windows.home / "settings.toml").write_text('pace = "instant"')
    with Emulator(*arguments, program=windows.command("-c", FULL_SCREEN)) as terminal:
        guest = start("join", terminal.expect(r"\d+-[a-z]+-[a-z]+\s")[0], lan=windows.lan, host=2)
        terminal.expect("Pick three")
        terminal.press("/😀 Łódź Привет")
        terminal.expect("Say: .* Łódź Привет")  # text and enter at once would count as a paste
        terminal.press("enter")
        # Wine's console cannot draw an emoji, so the other machine must say what arrived.
        terminal.until(lambda: guest.all("chat"))
        assert guest.wait("chat")["text"] == "😀 Łódź Привет"
        assert play_out(terminal, by_keys) >= 17
        terminal.expect("wins? with")


def test_line_mode_reads_any_text_from_the_console(windows):
    program = windows.command("-m", "p2p_hearts")
    with Emulator("play", "--plain", "--name", "Ada", program=program, size=(200, 50)) as terminal:
        terminal.expect("to pass")
        terminal.press("say Łódź Привет", "enter")
        terminal.expect("Ada says: Łódź Привет")
