"""Each address is tried with each method by each role. A new one fails until it is listed."""

import pytest
from django.db import transaction
from django.test import Client

from lexreview.formats.records import SynsetRecord
from tests.factories import WOLF, load, person
from tests.pages.team.addresses import addresses

ROLES = ["nobody", "outsider", "lexicographer", "adjudicator", "admin"]
"""In rising order. The outsider is an adjudicator, but of another wordnet."""

LEAST_ROLE = {
    "nobody": "login link set_language team:health api:schema",
    "outsider": """
        home logout desk:history desk:search team:dashboard team:account team:password
        team:new_token unsent api:docs api:wordnet-list
    """,
    "lexicographer": """
        desk:review desk:answer desk:unskip desk:pick desk:table desk:judge_many desk:bridges
        desk:missing_concepts desk:flags desk:new_flag desk:flag_worklist desk:health
        desk:candidate desk:judge desk:undo desk:mark desk:add_relation desk:synset
        files:sheets files:candidates files:verdicts files:upload_sheet files:sheet_preview
        files:sheet_download
        api:wordnet-detail api:synset-list api:candidate-list api:candidate-next
        api:candidate-skip api:verdict-list
    """,
    "adjudicator": """
        desk:close_flag desk:withdraw_mark team:adjudicate team:decided team:rule team:reopen
        team:reopen_person team:settings team:save_guidelines team:save_quorum
        team:save_assignment team:withdraw api:verdict-detail api:verdict-undo
    """,
    "admin": """
        job cancel_job files:wordnets files:upload files:starter files:catalogue files:fetch
        files:answer files:go_back files:review files:report files:release files:findings
        files:export files:export_preview files:export_download files:export_delete
        team:save_reference team:runs team:start_run team:run
        team:run_progress team:publish_run team:schedules team:schedule team:switch_schedule
        team:delete_schedule team:people team:person team:switch_person team:new_link
        team:revoke_token team:audit api:run-list api:run-detail api:run-cancel api:run-publish
        api:schedule-list api:schedule-detail api:export-list api:export-detail
        api:export-download
    """,
}
"""What an address acts on, such as a token or a mark, is here always someone else's."""

NEEDS = {name: role for role, names in LEAST_ROLE.items() for name in names.split()}
SAYS_NOT_FOUND_INSTEAD = {"api:wordnet-detail", "api:verdict-detail", "api:verdict-undo"}
NAME_NOTHING_HERE = {"files:sheet_preview", "unsent"}
FIELDS = dict(zip(("source", "type", "target"), WOLF, strict=True)) | {
    "wordnet": "test-ar",
    "answer": "accept",
    "keys": ["0" * 20],
}


def responses(client, name, path):
    """To each method that the address has. Nothing that they change is kept."""
    body = {"content_type": "application/json"} if name.startswith("api:") else {}
    for method in ("get", "post", *(("patch", "delete") if body else ())):
        with transaction.atomic():
            cookies = client.cookies.output(header="", attrs=[], sep=";")
            response = getattr(client, method)(path, FIELDS, **({} if method == "get" else body))
            transaction.set_rollback(True)
        client.cookies.load(cookies)
        if response.status_code != 405:
            yield response


def is_turned_away(name, response):
    if name in SAYS_NOT_FOUND_INSTEAD and response.status_code == 404:
        return True
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/login/?")


def test_every_address_has_a_least_role():
    assert sorted(name for name, _ in addresses()) == sorted(NEEDS)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_in_where_it_may_and_nowhere_else(role, paths, request):
    client, wrong = Client(), []
    if role == "outsider":
        italian = load("test-it", "it", [SynsetRecord("it-dog", "n", "i-dog", ["cane"])])
        client.force_login(person(role, "adjudicator", italian))
    elif role != "nobody":
        client.force_login(request.getfixturevalue(role))
    for name, path in paths.items():
        is_allowed = ROLES.index(role) >= ROLES.index(NEEDS[name])
        seen = list(responses(client, name, path))
        statuses = [response.status_code for response in seen]
        is_missing = is_allowed and 404 in statuses and name not in NAME_NOTHING_HERE
        if is_missing or {is_turned_away(name, response) for response in seen} != {not is_allowed}:
            wrong.append((name, statuses))
    assert wrong == []
