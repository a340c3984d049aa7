"""A guest stays one person, and nobody becomes one by knowing a name."""

import contextlib
import queue

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening.commands import CallRound, Remove
from p2p_hearts.evening.view import State
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import door, party
from p2p_hearts.web.guards import MAX_GUESTS
from p2p_hearts.web.party import PartyVenue
from p2p_hearts.web.server import PhoneServer
from p2p_hearts.wire.allowance import Rate
from tests.web.client import DEADLINE_S, Client


class Lender:
    """Ada's room, in which no round starts, with its server."""

    def __init__(self, member, stack):
        self.party, self._asked = member, queue.SimpleQueue()
        self.server = PhoneServer(PartyVenue(member), Home.find(), "127.0.0.1", ask=self._asked.put)
        stack.enter_context(self.server)
        self.url = self.server.invitation().url

    def until(self, condition):
        for _ in range(DEADLINE_S * 10):
            if condition(view := self.party.view):
                return view
            self.party.next_update(0.1)
        pytest.fail(str(view))

    def people(self, *names):
        """Their keys, once exactly these guests are in the room."""
        view = self.until(lambda v: sorted(p.name for p in v.people if p.lent_by) == sorted(names))
        return [each.key for name in names for each in view.people if each.name == name]

    def question(self):
        while not (prompt := self._asked.get(timeout=DEADLINE_S)):
            pass
        return prompt

    def answer(self, word):
        prompt = self.question()
        next(action for action in prompt.actions if action.word.split()[0] == word).command()
        return prompt.text


@contextlib.contextmanager
def lending(member):
    with member, contextlib.ExitStack() as stack:
        yield Lender(member, stack)


@pytest.fixture
def ada():
    with lending(hearts.party(name="Ada")) as lender:
        yield lender


def refusal(client, kind, name):
    tries = client.until(lambda state: state["door"])["tries"]
    client.send(kind, name=name)
    return client.until(lambda state: state["door"]["tries"] > tries and state["door"]["refusal"])


def leave(client):
    client.send("press", id="leave")
    return client.until(lambda state: state["door"])


def test_a_guest_who_leaves_and_scans_again_is_the_same_person(ada):
    annie = Client(ada.url).join("Annie")
    keys = ada.people("Annie")
    assert leave(annie)["own"] == "Annie"
    annie.join("annie")
    assert leave(annie)["own"] == "Annie"
    ada.people()
    Client(ada.url, annie.state["token"]).join("Annie")
    assert ada.people("Annie") == keys


def test_another_browser_gets_the_seat_only_on_the_lenders_word(ada):
    lost = Client(ada.url).join("Annie")
    keys, token = ada.people("Annie"), lost.state["token"]
    new = Client(ada.url)
    assert "has been here" in refusal(new, "join", " ANNIE ")
    assert new.state["door"]["names"] == ["Annie"]

    new.send("claim", name="Annie")
    number = new.until(lambda state: state["door"]["claim"]["number"])
    assert f"shows {number} says that it is Annie's. Annie's other page" in ada.answer("refuse")
    new.until(lambda state: "Ada did not confirm" in state["door"]["refusal"])
    assert "token" not in new.state

    new.send("claim", name="Annie")
    ada.answer("admit")
    assert new.until(lambda state: state["token"]) != token
    lost.until(lambda state: "another browser" in state["door"]["refusal"])
    assert Client(ada.url, token, page=lost.page).until(lambda state: state["door"])["own"] == ""
    assert ada.people("Annie") == keys


def test_a_yes_reaches_only_the_page_that_it_was_for_even_if_that_slept_meanwhile(ada):
    leave(Client(ada.url).join("Annie"))
    first, second = Client(ada.url), Client(ada.url)
    for claimant in (first, second):
        assert claimant.until(lambda state: state["door"])["names"] == ["Annie"]
        claimant.send("claim", name="Annie")
        claimant.until(lambda state: state["door"]["claim"])
    first.socket.close()
    yes, _ = ada.question().actions
    yes.command()
    yes.command()
    assert Client(ada.url, page=first.page).until(lambda state: state["name"]) == "Annie"
    ada.answer("refuse")
    second.until(lambda state: "did not confirm" in state["door"]["refusal"])


def test_a_claim_that_is_withdrawn_does_not_pass_its_yes_to_the_next(ada):
    leave(Client(ada.url).join("Annie"))
    first, second = Client(ada.url), Client(ada.url)
    for claimant in (first, second):
        claimant.send("claim", name="Annie")
        claimant.until(lambda state: state["door"]["claim"])
    ada.question()
    first.send("claim", name="")
    first.until(lambda state: not state["door"]["claim"])
    assert "has stopped asking" in ada.answer("ok")
    assert f"shows {second.state['door']['claim']['number']}" in ada.answer("refuse")


def test_a_claim_that_nobody_answers_runs_out(ada, monkeypatch):
    monkeypatch.setattr(door, "CLAIM_LASTS_S", 0)
    Client(ada.url).join("Annie")
    new = Client(ada.url)
    new.send("claim", name="Annie")
    new.until(lambda state: "Nobody answered" in state["door"]["refusal"])


@pytest.mark.slow
def test_a_renamed_guest_keeps_key_and_name_through_the_lenders_restart():
    with lending(hearts.party(name="Ada")) as ada:
        annie = Client(ada.url).join("Annie")
        keys = ada.people("Annie")
        annie.send("rename", name="Anne")
        annie.until(lambda state: state["name"] == "Anne")
    with lending(hearts.come_back()) as ada:
        assert ada.people("Anne") == keys
        anne = Client(ada.url, annie.state["token"])
        anne.until(lambda state: state["room"])
        assert leave(anne)["own"] == "Anne"
        ada.people()
        anne.join("Anne")
        assert ada.people("Anne") == keys


def test_a_whole_party_joins_from_one_address_and_a_leaver_frees_a_place(ada):
    names = [f"Guest {number}" for number in range(MAX_GUESTS)]
    guests = [Client(ada.url).join(name) for name in names]
    assert len(set(ada.people(*names))) == 23
    late = Client(ada.url)
    assert "carries 23 phones" in refusal(late, "join", "Late")
    leave(guests[0])
    ada.people(*names[1:])
    late.join("Late")
    ada.people(*names[1:], "Late")


def test_a_guest_whom_the_host_removes_frees_a_place_and_has_one_way_on(ada, monkeypatch):
    monkeypatch.setattr(door, "MAX_GUESTS", 1)
    cy = Client(ada.url).join("Cy")
    ada.party.send(Remove(*ada.people("Cy")))
    cy.until(lambda state: state["room"]["title"] == "Out of the room")
    assert Client(ada.url).join("Di").state["name"] == "Di"
    cy.send("say", text="why?")
    cy.until(lambda state: "Not sent" in state["talk"][-1]["text"])
    (way_on,) = cy.state["room"]["offers"]
    cy.send("press", id=way_on["id"])
    cy.until(lambda state: state["door"])


def test_new_guests_and_claims_are_held_to_a_rate(monkeypatch):
    monkeypatch.setattr(door, "NEW_GUESTS", Rate(1, 600))
    monkeypatch.setattr(door, "CLAIMS", Rate(0, 600))
    with lending(hearts.party(name="Ada")) as ada:
        Client(ada.url).join("Cy")
        assert "come and gone" in refusal(Client(ada.url), "join", "Di")
        assert "too often" in refusal(Client(ada.url), "claim", "Cy")


def test_a_phone_that_is_gone_is_shown_so_is_not_dealt_in_and_is_told(monkeypatch):
    monkeypatch.setattr(party, "GONE_S", 2.5)  # the longest between two heartbeats, and some
    with lending(hearts.party(name="Ada", rules="seats=3", level="easy")) as ada:
        cy = Client(ada.url).join("Cy")
        cy.press("I'm in")
        ada.until(lambda view: [each.state for each in view.people] == [State.IN, State.IN])
        cy.socket.close()
        ada.until(lambda view: view.people[1].state is State.AWAY)
        ada.party.send(CallRound())
        ada.until(lambda view: view.tables)
        assert "Cy" not in ada.party.view.tables[0].names
        back = Client(ada.url, cy.state["token"])
        back.until(lambda state: "while your phone was away" in str(state["talk"]))
