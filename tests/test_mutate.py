"""scripts/verify/mutate.py takes too long for CI, so this keeps it in step with the source."""

import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_check_that_it_removes_is_there_to_remove():
    mutants = list(runpy.run_path(str(ROOT / "scripts" / "verify" / "mutate.py"))["mutants"](ROOT))
    assert mutants
    for mutant in mutants:
        assert mutant.source != (ROOT / "p2p_hearts" / mutant.file).read_text("utf-8")
        compile(mutant.source, mutant.file, "exec")
