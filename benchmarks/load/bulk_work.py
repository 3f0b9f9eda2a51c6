"""An admin's largest jobs, through the pages and commands, for a team to work beside."""

import time

import httpx
from lxml import html

from benchmarks.load.sites import WORDNET, run
from tests.running_site import Site

SETTLING_SECONDS = 10
"""The web server loads a wordnet's graph and names after an import."""


def _send(admin: httpx.Client, page: str, address: str, **fields: str) -> None:
    """The page's first form whose address holds `address`."""
    forms = html.fromstring(admin.get(page).raise_for_status().text).forms
    form = next(form for form in forms if address in (form.action or ""))
    reply = admin.post(str(form.action), data=dict(form.form_values()) | fields)
    if not reply.is_redirect:
        raise SystemExit(f"{form.action} answered {reply.status_code}: {reply.text}")


def accept_a_third(site: Site, admin: httpx.Client) -> None:
    table = f"/w/{WORDNET}/table/?relation=classified_by"
    _send(admin, table, "verdicts", answer="accept", everything="on")


def raise_quorum(site: Site, admin: httpx.Client) -> None:
    _send(admin, f"/w/{WORDNET}/settings/", "quorum", quorum="2")


def lower_quorum(site: Site, admin: httpx.Client) -> None:
    _send(admin, f"/w/{WORDNET}/settings/", "quorum", quorum="1")


def export(site: Site, admin: httpx.Client) -> None:
    run(site, "export_lmf", WORDNET, "-o", site.folder / "export.xml")


def reimport_reference(site: Site, admin: httpx.Client) -> None:
    _bring_next_release(site, "omw-en")


def reimport_reviewed(site: Site, admin: httpx.Client) -> None:
    _bring_next_release(site, WORDNET)


def _bring_next_release(site: Site, wordnet: str) -> None:
    [(name,)] = site.rows(
        "SELECT original FROM wordnets_release JOIN wordnets_wordnet w "
        f"ON w.release_id = wordnets_release.id WHERE w.key = '{wordnet}'"
    )
    file = site.folder / "next.xml"
    file.write_bytes((site.data / "files" / name).read_bytes() + b"<!-- the next release -->\n")
    run(site, "import_wordnet", file)
    time.sleep(SETTLING_SECONDS)


def undo_all(site: Site, admin: httpx.Client) -> None:
    _send(admin, "/history/", "undo")


IN_ORDER = (
    *(accept_a_third, raise_quorum, lower_quorum, export),
    *(reimport_reference, reimport_reviewed, undo_all),
)
