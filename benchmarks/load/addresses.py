"""What the `pages` benchmark asks of a site: each kind of change once, then all that reads."""

import json
import re
import time
import uuid
from collections import defaultdict
from html import unescape
from typing import Any

import httpx

from benchmarks.load.sites import TEAM, WORDNET

HERE = f"/w/{WORDNET}"
API = "/api/v1"
PERSON = f"{WORDNET}-00007846-n"
DOG = f"{WORDNET}-02084071-n"

SEARCHES = f"""
    /search/?q=person /search/?q=قدم /search/?q=a /search/?q=Haus&wordnet=omw-de
    {HERE}/pick/?q=cane {API}/synsets/?wordnet={WORDNET}&search=cane
    {API}/synsets/?wordnet=omw-en&search=dog
"""
PAGES = f"""
    / /login/ /history/ /search/ /account/ /dashboard/ /dashboard/?days=7 /health/
    {HERE}/review/ {HERE}/review/?origin=model&relation=parent&min=0 {HERE}/review/?pos=r
    {HERE}/review/?branch={PERSON} /w/omw-arb/review/ /w/omw-de/review/
    {HERE}/table/ {HERE}/table/?sort=source {HERE}/table/?sort=relation&page=100 {HERE}/bridges/
    {HERE}/health/ {HERE}/synset/{PERSON} {HERE}/candidate/{{candidate}}/ {HERE}/flags/
    {HERE}/flags/new/?synset={PERSON} /w/omw-en/synset/omw-en-00007846-n /w/omw-en/health/
    {HERE}/adjudicate/ {HERE}/adjudicate/decided/ {HERE}/adjudicate/decided/?text=cane
    {HERE}/adjudicate/people/{{person}}/reopen/ {HERE}/settings/ {HERE}/sheets/ {HERE}/releases/
    {HERE}/export/ {HERE}/export/{{export}}/ /import/ /import/catalogue/ /runs/ /runs/1/
    /runs/1/progress/ /jobs/1/ /schedules/ /schedules/{{schedule}}/ /people/ /people/{{person}}/
    /audit/ /audit/?text=cane /audit/?text=reject /audit/?person={{person}} /api/docs/ /api/schema/
    {API}/wordnets/ {API}/wordnets/{WORDNET}/ {API}/synsets/?wordnet={WORDNET}
    {API}/candidates/?wordnet={WORDNET} {API}/verdicts/?wordnet={WORDNET}
    {API}/verdicts/{{verdict}}/ {API}/runs/ {API}/runs/1/ {API}/schedules/
    {API}/schedules/{{schedule}}/ {API}/exports/ {API}/exports/{{export}}/
"""
DOWNLOADS = f"""
    {HERE}/sheets/candidates.xlsx?limit=1000 {HERE}/sheets/candidates.csv {HERE}/sheets/verdicts.csv
    {HERE}/bridges/missing-concepts.csv {HERE}/flags/worklist.csv
    {HERE}/releases/{{release}}/findings.csv {HERE}/export/{{export}}/download/
    {API}/exports/{{export}}/download/
"""


class Visitor:
    """Keeps the milliseconds of each request, by its kind and its address."""

    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.ids: dict[str, object] = {}
        self.times: dict[tuple[str, str], list[float]] = defaultdict(list)

    def ask(self, kind: str, method: str, path: str, **body: Any) -> httpx.Response:
        start = time.perf_counter()
        reply = self.client.request(method, path.format_map(self.ids), **body)
        self.times[kind, f"{method} {path}"].append(1000 * (time.perf_counter() - start))
        if reply.is_error:
            raise SystemExit(f"{method} {path}: {reply.status_code} {reply.text[:300]}")
        return reply

    def post(self, path: str, kind: str = "change", /, **fields: Any) -> httpx.Response:
        if path.startswith(API):
            return self.ask(kind, "POST", path, json=fields)
        given = {"action": uuid.uuid4(), "release": self.ids["release"]} | fields
        return self.ask(kind, "POST", path, data=given)

    def find(self, path: str, pattern: str) -> list[str]:
        """In a page, untimed."""
        return [unescape(found) for found in re.findall(pattern, self.client.get(path).text)]


def change_things(visitor: Visitor) -> None:
    """It also finds the ids that the addresses above lack."""
    _review_by_api(visitor)
    _review_on_pages(visitor)
    _administer(visitor)


def _review_by_api(visitor: Visitor) -> None:
    card = visitor.post(f"{API}/candidates/next/", wordnet=WORDNET).json()["card"]
    lead = card["rivals"][0]
    verdict = visitor.post(f"{API}/verdicts/", **lead, answer="accept").json()
    visitor.ids |= {"release": card["release"], "candidate": lead["key"], "verdict": verdict["id"]}
    visitor.post(f"{API}/verdicts/{{verdict}}/undo/")
    visitor.post(f"{API}/candidates/skip/", wordnet=WORDNET, keys=[lead["key"]])
    chosen = json.dumps([lead[part] for part in ("source", "type", "target")])
    visitor.post(f"{HERE}/verdict/", chosen=chosen, answer="unsure")


def _review_on_pages(visitor: Visitor) -> None:
    visitor.post(f"{HERE}/adjudicate/{{candidate}}/rule/", answer="accept")
    visitor.post(f"{HERE}/adjudicate/{{candidate}}/reopen/")
    visitor.post(f"{HERE}/review/unskip/")
    [batch] = visitor.find("/w/omw-de/table/", r'name="batch" value="(\d+)"')
    keys, action = visitor.find("/w/omw-de/table/", r'name="keys"\s+value="(\w+)"'), uuid.uuid4()
    visitor.post(
        "/w/omw-de/table/verdicts/", action=action, batch=batch, keys=keys, answer="accept"
    )
    visitor.post("/w/omw-de/undo/", action=action)
    visitor.post(f"{HERE}/relations/", source=PERSON, new_type="holo_member", do=f"add:{DOG}")
    visitor.post(f"{HERE}/marks/", synset=PERSON, kind="blocked")
    visitor.post(f"{HERE}/flags/new/", subject=f'["duplicate", "{PERSON}", "", ""]')


def _administer(visitor: Visitor) -> None:
    visitor.post("/people/", name="invited", role="lexicographer")
    people = visitor.find("/people/", rf'href="/people/(\d+)/"><bdi[^>]*>{TEAM[0]}<')
    visitor.ids["person"] = people[0]
    visitor.post("/people/{person}/link/")
    visitor.post("/account/tokens/", name="script")
    visitor.post(f"{HERE}/settings/guidelines/", guidelines="Prefer the nearest parent.")
    visitor.post(
        f"{HERE}/settings/assignment/", person=visitor.ids["person"], name="Verbs", pos="v"
    )
    schedule = visitor.post(f"{API}/schedules/", trigger="daily", is_enabled=False)
    visitor.ids["schedule"] = schedule.json()["id"]
    export = visitor.post(f"{API}/exports/", "bulk", wordnet=WORDNET)
    visitor.ids["export"] = export.json()["id"]


def change_everything(visitor: Visitor) -> None:
    """Work on a whole queue, or on all of its decisions."""
    sheet = visitor.client.get("/w/omw-de/sheets/candidates.csv?limit=1000").text
    filled = {"sheet": ("filled.csv", sheet.replace(",,,\r\n", ",,,reject\r\n"))}
    sent = visitor.ask("bulk", "POST", "/w/omw-de/sheets/upload/", files=filled)
    visitor.ids["sheet"] = sent.headers["Location"].split("/")[-2]
    for method in ("GET", "POST"):
        visitor.ask("bulk", method, "/w/omw-de/sheets/{sheet}/")
    visitor.post(f"{HERE}/adjudicate/people/{{person}}/reopen/", "bulk")
    visitor.post(f"{HERE}/settings/quorum/", "bulk", quorum=2, share=10)
    visitor.post(f"{API}/runs/1/publish/", "bulk")
