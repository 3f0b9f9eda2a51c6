"""A new form or address that a repeat could harm fails here."""

import re
import uuid

from django.test import Client
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator

from lexreview.accounts.repeats import is_repeat
from tests.pages.team.conftest import paths  # noqa: F401
from tests.support import ROOT

POST_FORM = re.compile(r'<form[^>]*(?:method="post"|hx-post).*?</form>', re.DOTALL)
WITH_NO_USER = {"login", "logout", "link", "set_language"}
HARMLESS_TWICE = {
    "candidates/next/",
    "candidates/skip/",
    "runs/{id}/cancel/",
    "verdicts/{id}/undo/",
}


def says_its_action(form):
    # Undo's `action` names what it undoes, and not itself.
    has_own = re.search(r'name="action"|parts/action\.html', form) and ":undo" not in form
    return has_own or "{% once" in form


def is_exempt(form):
    has_no_user = any(f"url '{name}'" in form for name in WITH_NO_USER)
    has_own_id = "unsent.pairs" in form or "own token makes a repeat harmless" in form
    return has_no_user or has_own_id or re.search(r'"(Save and log|Log) in"', form)


def test_every_form_says_which_action_it_is():
    forms = [
        (path.name, form)
        for path in (ROOT / "templates").rglob("*.html")
        for form in POST_FORM.findall(path.read_text())
    ]
    assert len(forms) > 30
    assert [(name, f[:90]) for name, f in forms if not (says_its_action(f) or is_exempt(f))] == []


def test_every_page_refuses_an_action_that_was_used_for_something_else(paths, admin):  # noqa: F811
    client, once = Client(), uuid.uuid4()
    client.force_login(admin)
    is_repeat(admin, uuid.uuid5(once, "answer"), "something else")
    guarded = {
        name: path
        for name, path in paths.items()
        if name not in {*WITH_NO_USER, "team:health"} and not hasattr(resolve(path).func, "cls")
    }
    answers = {name: client.post(path, {"once": once}) for name, path in guarded.items()}
    assert [name for name, answer in answers.items() if "sent before" not in answer.text] == []


def test_every_post_in_the_api_takes_an_action_and_may_be_a_503():
    schema = SchemaGenerator().get_schema(public=True)

    def takes_action(operation):
        for body in operation.get("requestBody", {}).get("content", {}).values():
            name = body["schema"]["$ref"].rsplit("/", 1)[1]
            return "action" in schema["components"]["schemas"][name]["properties"]
        return False

    posts = {
        p.removeprefix("/api/v1/"): v["post"] for p, v in schema["paths"].items() if "post" in v
    }
    assert {path for path, post in posts.items() if not takes_action(post)} <= HARMLESS_TWICE
    assert all("503" in each["responses"] for v in schema["paths"].values() for each in v.values())
