"""The trainer's inner loops, in C. They are compiled with `cc` when first needed."""

import ctypes
import hashlib
import os
import subprocess
from functools import cache
from pathlib import Path

from p2p_hearts.bots.expert import sight

_HERE = Path(__file__).parent
_FLAGS = (
    *("-O3", "-march=native", "-shared", "-fPIC", "-fno-math-errno", "-fno-trapping-math"),
    *("-fassociative-math", "-fno-signed-zeros", "-flto", "-fno-semantic-interposition"),
)


@cache
def library() -> ctypes.CDLL:
    sources = sorted(_HERE.glob("*.[ch]"))
    version = hashlib.sha256(repr([_FLAGS, *map(Path.read_bytes, sources)]).encode()).hexdigest()
    built = _HERE / "__pycache__" / f"{version[:16]}.so"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        partial = built.with_suffix(f".{os.getpid()}")
        units = [source for source in sources if source.suffix == ".c"]
        subprocess.run(["cc", *_FLAGS, *units, "-lm", "-o", partial], check=True)
        partial.replace(built)
    loaded = ctypes.CDLL(str(built))
    loaded.add_gradient.restype = ctypes.c_double
    for name, table in (("CHANCES", sight.CHANCES), ("LEVEL", sight.LEVEL)):
        (ctypes.c_char * table.nbytes).in_dll(loaded, name).raw = table.tobytes()
    return loaded
