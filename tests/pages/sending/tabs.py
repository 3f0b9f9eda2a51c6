"""Forms as a browser would send them, which can be kept while other things happen."""

import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, replace

import lxml.html
from django.db import connection
from django.test import Client


@dataclass
class Form:
    client: Client
    address: str
    fields: dict

    def send(self, follow=False, **typed):
        """A field that is None is left out, as an unticked box is."""
        given = {name: v for name, v in (self.fields | typed).items() if v is not None}
        return self.client.post(self.address, given, follow=follow)

    def twin(self):
        """For a second click, which is sent before the first one's cookies have come."""
        client = browser()
        client.cookies = deepcopy(self.client.cookies)
        return replace(self, client=client)

    def send_twice_at_once(self, **typed):
        together = threading.Barrier(2)

        def click(form):
            together.wait()
            try:
                return form.send(**typed)
            finally:
                connection.close()

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(click, [self.twin(), self.twin()]))


def browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def form_in(response, button, place=0):
    form = lxml.html.fromstring(response.text).xpath(
        f'//form[.//button[normalize-space()="{button}"]]'
    )[place]
    address = form.get("action") or response.wsgi_request.get_full_path()
    return Form(response.client, address, dict(form.form_values()))


def open_form(client, path, button):
    return form_in(client.get(path), button)


def text_of(response):
    return " ".join(lxml.html.fromstring(response.text).find(".//main").text_content().split())


def is_logged_in(client):
    return client.get("/account/").status_code == 200
