"""Joins a script or a style sheet with all that it imports, so that a page is three requests.

Fetched one by one, the parts cost a phone half as much again in headers, and a round trip for each
level of imports. Only the forms that the page uses are known here; any other is an error.
"""

import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_STYLE_IMPORT = re.compile(r'^@import "([\w-]+\.css)";$', re.MULTILINE)
_IMPORT = re.compile(r'^import (?:(\{[\w\s,]*\}) from )?"\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|function|async function) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export) .*", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)


def style_sheet(name: str, sources: Mapping[str, str]) -> str:
    whole = _STYLE_IMPORT.sub(lambda found: sources[found[1]], sources[name])
    return _COMMENT_LINES.sub("", whole)


def script(name: str, sources: Mapping[str, str]) -> str:
    """Each module becomes a function that returns its exports, and runs after those it imports."""
    imports: dict[str, list[str]] = {}
    unread = [name]
    while unread:
        module = unread.pop()
        imports[module] = [found[2] for found in _IMPORT.finditer(sources[module])]
        unread += [each for each in imports[module] if each not in imports]
    order = TopologicalSorter(imports).static_order()
    return "const modules = {};\n" + "".join(_enclosed(each, sources[each]) for each in order)


def _enclosed(name: str, source: str) -> str:
    exports = ", ".join(found[2] for found in _EXPORT.finditer(source))
    body = _IMPORT.sub(lambda found: f'const {found[1] or "{}"} = modules["{found[2]}"];', source)
    body = _COMMENT_LINES.sub("", _EXPORT.sub(r"\1", body))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{name} cannot be joined to the others: {other[0]}")
    return f'modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();\n'
