"""Every page keeps to what the Safari of iOS 16 and Chromium 94 both have."""

import shutil
import subprocess
from pathlib import Path

import pytest

import p2p_hearts

pytestmark = pytest.mark.slow
CHECKER = Path(__file__).with_name("compat")
TOO_NEW = {
    "new.css": {
        "a:has(b) {}": "css.selectors.has",
        "a { mask: url(x) }": "css.properties.mask",
        'a { content: "x" / "" }': "css.properties.content.alt_text",
        "a { align-content: safe center }": "css.properties.align-content.safe",
        "a { --size: min(1px, 5cqw) }": "css.types.length.container_query_length_units",
        "a { translate: 1px }": "css.properties.translate",
        "a { color: color-mix(in srgb, red, blue) }": "css.types.color.color-mix",
        "a { & b { color: red } }": "css.selectors.nesting",
        "@media (width > 1px) {}": "css.at-rules.media.range_syntax",
    },
    "new.js": {
        "AbortSignal.timeout(1);": "api.AbortSignal.timeout_static",
        "document.body.inert = true;": "api.HTMLElement.inert",
        "structuredClone(1);": "api.structuredClone",
        "[1].toSorted();": "javascript.builtins.Array.toSorted",
        "JSON.parse('[]').findLast(Boolean);": "javascript.builtins.Array.findLast",
        "Object.groupBy([], String);": "javascript.builtins.Object.groupBy",
        "new Map().values().map(String);": "javascript.builtins.Iterator.map",
        "document.body.animate([{ scale: 2 }]);": "css.properties.scale",
        "document.querySelector('a:has(b)');": "css.selectors.has",
        "/(?<=a)b/;": "javascript.regular_expressions.lookbehind_assertion",
    },
    "new.html": {
        "<search>": "html.elements.search",
        "<p popover>": "html.global_attributes.popover",
    },
}


def faults(files):
    if not (shutil.which("node") and (CHECKER / "node_modules").is_dir()):
        pytest.skip("needs node, and `npm install --no-package-lock` in tests/web/compat")
    done = subprocess.run(["node", CHECKER / "check.cjs", *files], capture_output=True, text=True)
    assert (done.stderr, done.returncode) == ("", int(bool(done.stdout)))
    return done.stdout.splitlines()


def test_no_page_uses_a_feature_that_the_oldest_browsers_lack():
    package = Path(p2p_hearts.__file__).parent
    files = [path for path in package.rglob("*") if path.suffix in (".css", ".js", ".html")]
    assert {"index.html", "tv.js", "replay.css"} <= {path.name for path in files}
    assert faults(files) == []


def test_the_check_finds_each_kind_of_feature_that_is_too_new(tmp_path):
    expected = set()
    for name, lines in TOO_NEW.items():
        (tmp_path / name).write_text("\n".join(lines))
        for number, feature in enumerate(lines.values(), start=1):
            expected.add(f"{tmp_path / name}:{number}: {feature}")
    found = faults(tmp_path / name for name in TOO_NEW)
    assert expected - {fault.partition(" is not in ")[0] for fault in found} == set()
