# PyInstaller's recipe for the one file. scripts/release/bundle.py runs it, having written the licences.

import shutil
import subprocess
import sys
from pathlib import Path

root = Path(SPECPATH).parents[1]
files = [file.relative_to(root) for file in (root / "p2p_hearts").rglob("*") if file.is_file()]
modules = [".".join(file.with_suffix("").parts) for file in files if file.suffix == ".py"]
data = [(root / file, file.parent) for file in files if file.suffix not in (".py", ".pyc")]
scratch = Path(workpath).parent

analysis = Analysis(
    [Path(SPECPATH, "entry.py")],
    pathex=[str(root)],
    datas=[*data, (scratch / "LICENCES.txt", ".")],
    # Commands and the API's names are imported by name, which PyInstaller cannot follow.
    hiddenimports=[*(name for name in modules if "__" not in name), "_cffi_backend"],
    # What some dependency would use if it were there, and this program never does.
    excludes=[
        *("tkinter", "sqlite3", "unittest", "pydoc", "pdb", "readline", "curses", "xmlrpc"),
        *("setuptools", "pkg_resources", "pytest", "hypothesis", "PIL", "pygments", "yaml"),
        *("numpy.f2py", "numpy.testing", "numpy.distutils", "pycparser"),
    ],
)


def stripped(name, source, kind):
    """Debugging symbols are a quarter of the file. `strip` damages a wheel's patched libraries."""
    if sys.platform != "linux" or kind == "SYMLINK" or name.startswith(("numpy", "pyzmq", "zmq")):
        return name, source, kind
    copy = scratch / name.replace("/", "-")
    shutil.copyfile(source, copy)
    subprocess.run(["strip", "--strip-unneeded", copy], check=True)
    return name, str(copy), kind


binaries = [stripped(*each) for each in analysis.binaries]
EXE(PYZ(analysis.pure), analysis.scripts, binaries, analysis.datas, name="p2p-hearts", upx=False)
