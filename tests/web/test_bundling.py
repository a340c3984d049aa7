"""A page's scripts are sent as one, and so are its styles."""

import pytest

from p2p_hearts.web import bundling

SOURCES = {
    "main.js": 'import { b } from "./b.js";\nimport {\n  a,\n} from "./a.js";\nshow(a, b);\n',
    "b.js": '// About b.\nimport "./a.js";\n/** @type {number} */\nexport const b = "//";\n',
    "a.js": "export async function a() {}\n",
    "unused.js": "export const c = 1;\n",
}


def test_each_module_comes_once_and_after_those_that_it_imports():
    lines = bundling.script("main.js", SOURCES).splitlines()
    assert [line.split('"')[1] for line in lines if line.startswith("modules")] == [
        "a.js",
        "b.js",
        "main.js",
    ]
    assert {'const b = "//";', "return { a };", 'const { b } = modules["b.js"];'} <= set(lines)
    assert not any("About b" in line or "@type" in line for line in lines)


@pytest.mark.parametrize("line", ["export let n = 0;", 'import * as a from "./a.js";'])
def test_a_form_that_would_change_its_meaning_is_refused(line):
    with pytest.raises(ValueError, match="cannot be joined"):
        bundling.script("main.js", {"main.js": line})


def test_style_sheets_keep_their_order():
    sources = {"main.css": '@import "b.css";\n@import "a.css";\n', "a.css": "a {}", "b.css": "b {}"}
    assert bundling.style_sheet("main.css", sources) == "b {}\na {}\n"
