"""Importing text, running commands and jobs, and serving files on loopback."""

import io
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from django.core.management import call_command

from lexreview.imports.importing import import_files
from lexreview.jobs import control, running
from lexreview.jobs.models import Job
from lexreview.wordnets.access import find_wordnet
from tests.factories import running_job
from tests.formats.samples import LMF

CAT = ("cat", "hypernym", "animal")
POODLE = ("poodle", "hypernym", "dog")
WITHOUT_CAT = LMF.replace('"cat"', '"owl"').replace('"i3"', '"i8"').replace("Katze", "Eule")


def bring(*contents, **choices):
    with tempfile.TemporaryDirectory() as folder:
        files = [(Path(folder, str(n)), f"file{n}") for n in range(len(contents))]
        for (path, _), content in zip(files, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files(None, files, running_job(), **choices)


def zoo():
    return find_wordnet("zoo")


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def work_off(kind="import"):
    """Do the waiting job as a worker would, and return it."""
    job = Job.objects.get(kind=kind, state="queued")
    control.claim(job)
    running.execute(job)
    job.refresh_from_db()
    return job


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
