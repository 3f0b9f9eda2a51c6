"""The web server by itself, on a data path that addresses and patterns would misread."""

import http.client
import socket
from contextlib import ExitStack, closing

import httpx
import pytest

from lexreview.serving.oversized import MAX_REQUEST_BYTES
from tests.running_site import Site

ODD = "a;b?c=d %20#e [f]"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    with Site(folder, LEXREVIEW_DATA=str(folder / ODD)) as site:
        site.start("--only", "web", "--no-starter")
        yield site


def test_all_stays_inside_the_data_folder(site):
    health = site.get("/health/").json()
    assert health["database"] and health["broker"]
    assert {path.name for path in site.folder.iterdir()} == {ODD, "serve.log"}
    assert b"kombu_message" in (site.folder / ODD / "broker.sqlite3").read_bytes()


def test_a_hundred_browsers_with_six_open_connections_each_are_served(site):
    with ExitStack() as connections:
        for _ in range(600):
            browser = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
            connections.enter_context(closing(browser)).request("GET", "/static/icon.svg")
            response = browser.getresponse()
            assert (response.status, response.will_close) == (200, False)
            response.read()


@pytest.mark.parametrize("expect", ["", "Expect: 100-continue\r\n"])
def test_an_upload_past_the_limit_gets_our_page_before_it_is_sent(site, expect):
    with socket.create_connection(("127.0.0.1", site.port), timeout=60) as browser:
        browser.sendall(
            f"POST /login/ HTTP/1.1\r\nHost: localhost\r\n{expect}"
            f"Content-Length: {MAX_REQUEST_BYTES + 1}\r\n\r\n".encode()
        )
        answer = browser.makefile(encoding="utf-8").read()
    assert answer.startswith("HTTP/1.1 413")
    assert "<html" in answer and "over the limit of 512 MB" in answer


def test_a_program_that_sends_it_all_the_same_gets_json(site):
    response = httpx.post(
        f"{site.url}/api/v1/verdicts/",
        content=(bytes(2**20) for _ in range(600)),
        headers={"Content-Length": str(600 * 2**20)},
        trust_env=False,
        timeout=60,
    )
    assert (response.status_code, "512 MB" in response.json()["detail"]) == (413, True)


def test_nothing_is_restored_under_it(site):
    result = site.command("restore", "--replace", "any.zip")
    assert (result.returncode, "is running" in result.stderr) == (1, True)
