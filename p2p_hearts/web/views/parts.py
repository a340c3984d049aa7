"""The pieces that every view is made of."""

from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import quote

from p2p_hearts.present.prompt import Action
from p2p_hearts.present.talk import About, Talk

Json = dict[str, object]
MAX_REMARKS = 40


class Buttons:
    """The buttons of one view. A page can press these and do nothing else but play and talk.

    An id names the terms that its button was shown with, such as a poll's number, so a press that
    crosses a change of terms finds nothing to act on.
    """

    def __init__(self) -> None:
        self._acts: dict[str, Callable[[], str | None]] = {}

    def add(
        self,
        id: str,
        label: str,
        act: Callable[[], str | None],
        first: bool = False,
        warning: str = "",
    ) -> Json:
        """Add a button, and return its view.

        `first` marks the usual choice. With a `warning`, the page asks before it presses.
        """
        self._acts[id] = act
        return {"id": id, "label": label, "first": first, "warning": warning}

    def of(self, action: Action) -> Json:
        return self.add(action.id, action.button, action.command, action.usual, action.warning)

    def __contains__(self, id: str) -> bool:
        return id in self._acts

    def press(self, id: str) -> str:
        """Returns why nothing was done, if the button has a reason to give."""
        act = self._acts.pop(id, None)
        return (act and act()) or ""


def remarks(talk: Talk) -> list[Json]:
    """The latest, less what the score sheet tells."""
    told = [remark for remark in talk.remarks if remark.about is not About.SCORE]
    return [
        {"number": each.number, "name": each.speaker, "text": each.text, "own": each.own}
        for each in told[-MAX_REMARKS:]
    ]


def link(label: str, href: str) -> Json:
    return {"label": label, "href": href}


def game_links(transcript: Path) -> list[Json]:
    name = quote(transcript.stem)
    return [link("Replay", f"games/{name}.html"), link("Transcript", f"games/{name}.hearts")]


def row(
    name: str,
    note: str = "",
    value: object = "",
    marked: bool = False,
    links: Iterable[Json] = (),
    card: str = "",
) -> Json:
    extras = {"marked": marked, "links": list(links), "card": card}
    return {"name": name, "note": note, "value": str(value), **extras}


def block(
    title: str, lines: Iterable[str] = (), rows: Iterable[Json] = (), offers: Iterable[Json] = ()
) -> Json:
    return {"title": title, "lines": list(lines), "rows": list(rows), "offers": list(offers)}


def room(
    title: str, lines: Iterable[str] = (), blocks: Iterable[Json] = (), offers: Iterable[Json] = ()
) -> Json:
    return {"title": title, "lines": list(lines), "blocks": list(blocks), "offers": list(offers)}
