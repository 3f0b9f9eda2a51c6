"""Simulated reviewers and a simulated admin, who keep a ledger of what the site answered."""

import json
import random
import time
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
import lxml.html

from tests.faults import editions

PAUSE_SECONDS = 0.25
_CSRF = "c" * 32
_ENROL = """
import json
from django.test import Client
from lexreview.wordnets.invitations import invite

def session(name, role):
    client = Client()
    client.force_login(invite(None, name, role, [])[0], "django.contrib.auth.backends.ModelBackend")
    return client.session.session_key

people = [("admin", "admin"), *((f"reviewer{number}", "lexicographer") for number in range(4))]
print(json.dumps([session(*person) for person in people]))
"""


@dataclass
class Ledger:
    """Each verdict has a note of its own, by which it is looked for in the database."""

    acknowledged: dict = field(default_factory=dict)
    """The source, type, target and answer, by note."""
    refused: set = field(default_factory=set)
    undo_asked: set = field(default_factory=set)
    undone: set = field(default_factory=set)
    tally: Counter = field(default_factory=Counter)


class Person:
    def __init__(self, site, session, ledger):
        self.ledger = ledger
        self.client = httpx.Client(
            base_url=site.url,
            cookies={"lexreview_session": session, "lexreview_csrf": _CSRF},
            headers={"X-CSRFToken": _CSRF},
            timeout=60,
            trust_env=False,
        )

    def insist(self, method, path, **content):
        """As the page's "Try again" does: the same request, until it is answered."""
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                response = self.client.request(method, path, **content)
                if not response.is_server_error:
                    return response
                self.ledger.tally["server errors"] += 1
            except httpx.TransportError:
                self.ledger.tally["broken requests"] += 1
            time.sleep(PAUSE_SECONDS)
        raise TimeoutError(f"no answer to {method} {path}")


class Admin(Person):
    edition = 0

    def upload(self):
        self.edition += 1
        files = [("files", file) for file in editions.files(self.edition).items()]
        assert self.insist("POST", "/import/upload/", files=files).is_redirect

    def train(self):
        """Refused, which is as good, while a run is under way."""
        assert self.insist("POST", "/api/v1/runs/", json={}).status_code in (201, 409)

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return self.client.get("/health/").is_success
        return False


class Reviewer(Person):
    def work_until(self, stop, seed):
        dice = random.Random(seed)
        while not stop.wait(dice.uniform(0, 2 * PAUSE_SECONDS)):
            self.step(dice)


class CardReviewer(Reviewer):
    """Answers cards as the page does, and undoes most answers so that the queue lasts."""

    def step(self, dice):
        address = f"/w/{dice.choice(editions.REVIEWED)}/review/"
        asked = {"params": {"min": 0}, "headers": {"HX-Request": "true"}}

        def answer(fields):
            reply = self.insist("POST", f"{address}answer/", data=fields, **asked)
            return "HX-Retarget" not in reply.raise_for_status().headers

        page = self.insist("GET", address, **asked).raise_for_status()
        card = dict(lxml.html.fromstring(page.text).get_element_by_id("card").form_values())
        if "chosen" not in card:
            return
        note, verb = card["action"], dice.choice(["accept", "reject"])
        if not answer(card | {"do": verb, "note": note}):
            self.ledger.refused.add(note)
            return
        self.ledger.acknowledged[note] = (*json.loads(card["chosen"]), verb)
        if dice.random() < 0.8:
            self.ledger.undo_asked.add(note)
            assert answer(card | {"do": "undo", "last_action": note, "action": str(uuid.uuid4())})
            self.ledger.undone.add(note)


class CycleCloser(Reviewer):
    """Over the API, accepts parents at random among a few synsets, and undoes some."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.standing = []

    def step(self, dice):
        if len(self.standing) > 2:
            note, number = self.standing.pop(dice.randrange(3))
            self.ledger.undo_asked.add(note)
            self.insist("POST", f"/api/v1/verdicts/{number}/undo/").raise_for_status()
            self.ledger.undone.add(note)
        note, (below, above) = str(uuid.uuid4()), dice.sample(editions.RING, 2)
        said = {"source": f"it{below}", "type": "hypernym", "target": f"it{above}"}
        said["answer"] = "accept"
        verdict = said | {"wordnet": "it", "note": note, "action": note}
        reply = self.insist("POST", "/api/v1/verdicts/", json=verdict)
        if reply.status_code == 409:
            self.ledger.refused.add(note)
            self.ledger.tally["cycles refused"] += "cycle" in reply.text
        else:
            self.standing.append((note, reply.raise_for_status().json()["id"]))
            self.ledger.acknowledged[note] = tuple(said.values())


def enrol(site, ledger):
    """The admin and the reviewers, each logged in."""
    result = site.command("shell", "--no-imports", "-c", _ENROL)
    assert result.returncode == 0, result.stderr
    kinds = (Admin, CardReviewer, CardReviewer, CycleCloser, CycleCloser)
    sessions = json.loads(result.stdout)
    return [kind(site, session, ledger) for kind, session in zip(kinds, sessions, strict=True)]
