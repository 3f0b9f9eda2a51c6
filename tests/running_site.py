"""A real `serve`, with its workers and beat, on a data folder of its own."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import httpx
import psutil
import psycopg

from tests.support import ROOT

MANAGE = (sys.executable, str(ROOT / "manage.py"))
DATABASE_ERRORS = (sqlite3.OperationalError, psycopg.OperationalError)
_INHERITED_SETTINGS = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE", "NLTK_DATA")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=90, pause=0.2):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return value


class Site:
    def __init__(self, folder, program=MANAGE, port=None, **environment):
        self.folder, self.program, self.port = folder, program, port or free_port()
        self.data = folder / "data"
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if k not in _INHERITED_SETTINGS}
        self.environment = inherited | {"LEXREVIEW_DATA": str(self.data)} | environment
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()
            print(self.output, file=sys.stderr)

    def command(self, *arguments):
        line = [*self.program, *map(str, arguments)]
        return subprocess.run(
            line, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def launch(self, *options):
        line = [*self.program, "serve", "--port", str(self.port), *options]
        with (self.folder / "serve.log").open("w") as log:
            self.process = psutil.Popen(
                line, env=self.environment, cwd=self.folder, stdout=log, stderr=subprocess.STDOUT
            )

    def start(self, *options):
        self.launch(*options)
        wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.get("/login/").raise_for_status()

    def stop(self):
        if not self.process:
            return None
        with suppress(psutil.NoSuchProcess):
            self.process.terminate()
        return self.process.wait(30)

    def get(self, path):
        return httpx.get(self.url + path, timeout=60, trust_env=False)

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    @property
    def admin_link(self):
        return re.search(r"https?://\S+/link/\S+", self.output)[0]

    @contextmanager
    def one_moment(self, to_write=False):
        """A function from SQL to rows, in a transaction that is rolled back."""
        if url := self.environment.get("DATABASE_URL"):
            database = psycopg.connect(url)
            database.isolation_level = None if to_write else psycopg.IsolationLevel.REPEATABLE_READ
        else:
            database = sqlite3.connect(self.data / "lexreview.sqlite3", timeout=20)
            database.execute("BEGIN IMMEDIATE" if to_write else "BEGIN")

        def rows(query):
            cursor = database.execute(query)
            return cursor.fetchall() if cursor.description else []

        with closing(database):
            yield rows

    def rows(self, query):
        with self.one_moment() as rows:
            return rows(query)

    def processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def part(self, *words):
        """The running process whose command line holds `words`, if there is one."""
        for child in self.processes():
            with suppress(psutil.Error):
                if set(words) <= set(child.cmdline()):
                    return child
        return None
