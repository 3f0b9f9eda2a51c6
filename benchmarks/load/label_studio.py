"""Label Studio as pip installs it, in an environment of its own, on loopback and offline."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.load.sites import http_client
from benchmarks.shared_files import cache_folder
from tests.running_site import free_port, wait_until

VERSION = "1.23.2"
_QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_LAYOUT = """<View><Text name="relation" value="$text"/>
<Choices name="verdict" toName="relation"><Choice value="accept"/><Choice value="reject"/></Choices>
</View>"""


def _installed() -> str:
    programs = cache_folder() / f"label-studio-{VERSION}" / "bin"
    if not (programs / "label-studio").exists():
        print(f"Installing Label Studio once, into {programs.parent}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "-q", f"label-studio=={VERSION}"], check=True)
    return str(programs / "label-studio")


class LabelStudioDesk:
    def __init__(self, client: httpx.Client, project: int) -> None:
        self.client, self.project, self.card = client, project, ""

    def open(self) -> None:
        dealt = _post(self.client, f"/api/dm/actions?id=next_task&project={self.project}", {})
        self.card = str(dealt["id"])

    def answer(self, is_accepted: bool) -> None:
        choice = {"from_name": "verdict", "to_name": "relation", "type": "choices"}
        result = choice | {"value": {"choices": ["accept" if is_accepted else "reject"]}}
        _post(self.client, f"/api/tasks/{self.card}/annotations", {"result": [result]})
        self.open()


def _post(client: httpx.Client, path: str, body: Any) -> Any:
    return client.post(path, json=body, timeout=600).raise_for_status().json()


@contextmanager
def label_studio_desk(tasks: int) -> Iterator[LabelStudioDesk]:
    """One reviewer of a project whose tasks are dealt in sequence, which is its quickest way."""
    port, token = free_port(), secrets.token_hex(20)
    line = [_installed(), "start", "--no-browser", "--internal-host=127.0.0.1", f"--port={port}"]
    line += ["--username=simulated@localhost", f"--password={secrets.token_hex()}"]
    line += [f"--user-token={token}", "--enable-legacy-api-token"]
    with TemporaryDirectory() as scratch, http_client(f"http://127.0.0.1:{port}") as client:
        client.headers["Authorization"] = f"Token {token}"
        environment = os.environ | _QUIET | {"LABEL_STUDIO_BASE_DATA_DIR": scratch}
        with Path(scratch, "log").open("w") as log:
            server = subprocess.Popen(line, env=environment, cwd=scratch, stdout=log, stderr=log)
        try:
            wait_until(lambda: server.poll() is not None or _answers(client), 300)
            if server.poll() is not None:
                raise SystemExit(Path(scratch, "log").read_text())
            project = _post(client, "/api/projects/", {"title": "Review", "label_config": _LAYOUT})
            rows = [{"text": f"Is synset {n} a kind of synset {n + 1}?"} for n in range(tasks)]
            _post(client, f"/api/projects/{project['id']}/import", rows)
            yield LabelStudioDesk(client, project["id"])
        finally:
            server.kill()
            server.wait()


def _answers(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/health").is_success
    return False
