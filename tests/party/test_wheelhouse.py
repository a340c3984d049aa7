"""What can be tested of installing offline with no index; check_install.py does the rest."""

import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts" / "release"


def test_needs_are_judged_for_the_guests_system_and_python(tmp_path):
    wheelhouse = runpy.run_path(str(SCRIPTS / "wheelhouse.py"))
    needs = ['a; sys_platform == "win32"', 'b>=2; python_version >= "3.14"', 'c; extra == "x"']
    wheel = tmp_path / "b-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        lines = ["Name: B", "Version: 1", *(f"Requires-Dist: {need}" for need in needs)]
        archive.writestr("b-1.dist-info/METADATA", "\n".join(lines))
    unmet, systems = wheelhouse["unmet"], wheelhouse["SYSTEMS"]
    assert unmet([wheel], systems["windows"], "3.11") == {"a"}
    assert unmet([wheel], systems["macos"], "3.14") == {"b>=2"}
    assert unmet([wheel], systems["linux"], "3.12") == set()


def test_the_installer_wants_its_wheels_and_spares_other_folders(tmp_path):
    argv = [sys.executable, shutil.copy(SCRIPTS / "offline_install.py", tmp_path), tmp_path]
    assert "whole folder" in subprocess.run(argv, capture_output=True, text=True).stderr
    (tmp_path / "wheels").mkdir()
    for name in ("pip", "p2p_hearts"):
        (tmp_path / f"wheels/{name}-1.whl").touch()
    assert "holds other files" in subprocess.run(argv, capture_output=True, text=True).stderr
    assert not (tmp_path / "pyvenv.cfg").exists()
