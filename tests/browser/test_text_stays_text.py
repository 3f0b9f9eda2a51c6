"""Every page that links lead to, on a site where each text holds markup and an override."""

import re
from urllib.parse import parse_qs, quote, unquote, urlsplit

import pytest
from django.template.loader import render_to_string
from django.urls import resolve, reverse

from tests.faults import odd_text
from tests.faults.odd_text import KEY, odd

# Where each character is drawn, with the overrides and then with a harmless stand-in for each.
FAULTS = r"""() => {
  const faults = [...document.querySelectorAll("x-odd, [x-odd]")].map(() => "markup took effect");
  for (const fold of document.querySelectorAll("details, dialog")) fold.open = true;
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = false;
  for (const line of document.querySelectorAll("title, option")) {
    if (/\u202e\s*\S/.test(line.textContent)) faults.push(`${line.localName}: ${line.textContent}`);
  }
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const odd = texts.filter((text) => text.data.includes("\u202e"));
  if (!odd.length) return faults;
  const range = new Range();
  const places = () => texts.map((text) => [...text.data.matchAll(/\w/g)].map(({ index }) => {
    range.setStart(text, index);
    range.setEnd(text, index + 1);
    return range.getBoundingClientRect().x;
  }));
  const before = places();
  for (const text of odd) text.data = text.data.replaceAll("\u202e", "\u202c");
  places().forEach((after, at) => {
    if (after.some((x, place) => Math.abs(x - before[at][place]) > 1)) {
      faults.push(`moved: ${texts[at].parentElement.outerHTML.slice(0, 200)}`);
    }
  });
  return faults;
}"""
LINKS = "() => [...document.links].map((link) => link.href)"
NOT_PAGES = re.compile(r"\.(csv|xlsx)$|/download/$|^/api/|/catalogue/$")


@pytest.fixture
def page(live_server, open_browser, admin, client):
    odd_text.build_site(admin)
    client.force_login(admin)
    page = open_browser(live_server.url, expect_failed_requests=True)  # A fragment names no icon.
    cookies = [{"name": name, "value": cookie.value} for name, cookie in client.cookies.items()]
    page.context.add_cookies([cookie | {"url": live_server.url} for cookie in cookies])
    return page


def kind_of(url):
    """One page of each kind, wordnet and set of parameters is enough."""
    parts = urlsplit(url)
    return resolve(parts.path).view_name, KEY in unquote(url), *sorted(parse_qs(parts.query))


def crawl(page, first):
    seen, waiting = set(), list(first)
    while waiting:
        url = waiting.pop(0)
        if not NOT_PAGES.search(urlsplit(url).path) and kind_of(url) not in seen:
            seen.add(kind_of(url))
            assert page.goto(url).ok, url
            waiting += page.evaluate(LINKS)
            yield kind_of(url)


def faults_after_forms(page):
    def send(address, field, content):
        page.goto(address)
        if isinstance(content, str):
            page.fill(field, content)
        else:
            page.set_input_files(field, content)
        with page.expect_navigation():
            page.locator(field).evaluate("field => field.form.submit()")
        assert "x-odd" in page.inner_text("main")
        return address, page.evaluate(FAULTS)

    def sheet(text):
        return {"name": odd("sheet"), "mimeType": "text/csv", "buffer": text.encode()}

    yield send(reverse("team:people"), "[name=name]", odd("name"))
    yield send(reverse("team:account"), "[name=name]", odd("token"))
    sheets = reverse("files:sheets", args=[KEY])
    yield send(sheets, "#sheet", sheet("no header"))
    rows = ["source|relation|target|verdict|note", "|".join([odd("cell")] * 5)]
    rows.append("|".join([*odd_text.edge("door", "holo_part", "building"), "accept", odd("note")]))
    yield send(sheets, "#sheet", sheet("\n".join(rows)))


def test_no_text_becomes_markup_or_reorders_the_text_around_it(page, rf):
    page.set_content(f"<p>{odd('unescaped')} and after</p>")
    assert [fault[:5] for fault in page.evaluate(FAULTS)][:2] == ["marku", "moved"]

    first = ["/", f"/search/?q={quote(odd('dog'))}", f"/w/{quote(KEY)}/pick/?q={quote(odd('dog'))}"]
    found = {kind: page.evaluate(FAULTS) for kind in crawl(page, first)}
    reached = {name for name, *_ in found}
    assert reached > {"desk:review", "desk:synset", "desk:flags", "files:export_preview"}
    assert reached > {"team:adjudicate", "team:audit", "team:settings", "files:report"}
    faults = [*found.items(), *faults_after_forms(page)]
    for template in ("refused.html", "desk/refusal.html"):
        context = {"message": f"{odd('id')} is unknown"}
        page.set_content(render_to_string(template, context, rf.get("/")))
        faults.append((template, page.evaluate(FAULTS)))
    assert not any(each for _, each in faults), "\n".join(f"{x}" for x in faults if x[1])
