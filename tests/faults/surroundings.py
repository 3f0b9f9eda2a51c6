"""What a site stands on, made so that it can be taken away: servers and a disk."""

import os
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.support import ROOT

DISK_MEGABYTES = 96


class Servers:
    """A private PostgreSQL and Redis: a shell that has sourced .ci/services, and ends with us."""

    def __init__(self, first_port=None):
        names = ("SERVICES_POSTGRES_PORT", "SERVICES_REDIS_PORT")
        ports = {name: str(first_port + at) if first_port else "" for at, name in enumerate(names)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.shell = subprocess.Popen(["bash", "-e"], cwd=ROOT, env=os.environ | ports, **pipes)
        urls = self.do("source .ci/services >&2; echo $LEXREVIEW_TEST_{POSTGRES,REDIS}").split()
        self.environment = dict(zip(("DATABASE_URL", "CELERY_BROKER_URL"), urls, strict=True))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.shell.communicate()

    def do(self, line):
        print(line, file=self.shell.stdin, flush=True)
        answer = self.shell.stdout.readline()
        assert answer, f"failed: {line}"
        return answer

    @contextmanager
    def down(self, server):
        self.do(f"crash_{server}; echo")
        yield
        self.do(f"start_{server}; echo")


@contextmanager
def small_disk(folder):
    """Mounts a file system of its own on `folder`, where this user may."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m,mode=700", "tmpfs", folder]
    is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def full_disk(site):
    """Fills a small disk. On any other, the site's processes are forbidden to write to files."""
    return _filled(site.data) if site.data.is_mount() else _without_room(site)


@contextmanager
def _filled(folder):
    ballast = folder / "ballast"
    try:
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            for _ in range(DISK_MEGABYTES):
                file.write(bytes(2**20))
        assert psutil.disk_usage(str(folder)).free < 2**20
        yield
    finally:
        ballast.unlink()


@contextmanager
def _without_room(site):
    def limit(size):
        for process in site.processes():
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (size, most))

    usual, most = site.process.rlimit(psutil.RLIMIT_FSIZE)
    limit(0)
    try:
        yield
    finally:
        limit(usual)
        limit(usual)  # A child may have been born between its parent's turn and its own.
