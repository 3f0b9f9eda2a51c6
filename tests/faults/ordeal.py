"""A real site with people at work on it, the blows that it is dealt, and what was seen."""

import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

import psutil

from tests.faults import checks, editions
from tests.faults.surroundings import full_disk
from tests.faults.team import Ledger, enrol
from tests.running_site import DATABASE_ERRORS, wait_until

VICTIMS = ("web server", "worker", "beat", "job's process", "whole app")
MOMENTS = {
    "importing": ("import", "Importing it", 0.08),
    "training": ("train", "Reading the wordnets", 2),
    "publishing": ("train", "Publishing", 0.04),
}
"""A job's kind, a stage of it, and the most seconds after that stage's start."""
_QUEUES = {"import": "short", "train": "training"}


class Ordeal:
    def __init__(self, site, seed):
        self.site, self.dice, self.ledger = site, random.Random(seed), Ledger()
        self.wrong, self.seen = defaultdict(set), Counter()
        self._struck = set()  # Each blow meets an attempt that none has met, and so a living one.
        first = editions.files(0, ("en", *editions.REVIEWED))
        for name, data in first.items():
            (site.folder / name).write_bytes(data)
        assert site.command("import_wordnet", *first).returncode == 0
        self.admin, *self.reviewers = enrol(site, self.ledger)
        site.start()

    @contextmanager
    def people_at_work(self):
        stop = threading.Event()
        with ThreadPoolExecutor(len(self.reviewers) + 1) as pool:
            work = [pool.submit(r.work_until, stop, self.dice.random()) for r in self.reviewers]
            work.append(pool.submit(self._watch_until, stop))
            try:
                yield
            finally:
                stop.set()
        for each in work:
            each.result()

    def _watch_until(self, stop):
        while not stop.wait(0.2):
            with suppress(*DATABASE_ERRORS):
                self.look()

    def look(self, *further):
        with self.site.one_moment() as rows:
            for check in (*checks.AT_ANY_MOMENT, *further):
                self.wrong[check.__name__].update(check(rows))
        self.seen["moments checked"] += 1

    def more_verdicts(self, count=3):
        """Wait until the site has shown that it works."""
        goal = len(self.ledger.acknowledged) + count
        wait_until(lambda: len(self.ledger.acknowledged) >= goal)

    # Blows

    def kill(self, victim, moment):
        """SIGKILL, at a random time within `moment`. The whole app is then started again."""
        while not self._strike(victim, self._await(victim, moment)):
            pass
        self.seen[f"kills of the {victim}"] += 1
        if victim == "whole app":
            self.site.start()
        self.more_verdicts()

    def _await(self, victim, moment):
        """Wait for the moment, and return the queue whose worker is busy with it."""
        if victim in ("web server", "beat"):
            time.sleep(self.dice.uniform(0, 1.5))
            return None
        kind, stage, seconds = MOMENTS[moment]
        self._reach(kind, stage)
        time.sleep(self.dice.uniform(0, seconds))
        return _QUEUES[kind]

    def _reach(self, kind, stage):
        def has_reached():
            active = self.site.rows(
                f"SELECT id, attempt, state, CAST(stages AS text) FROM jobs_job "
                f"WHERE kind = '{kind}' AND {checks.ACTIVE}"
            )
            if not active:
                (self.admin.upload if kind == "import" else self.admin.train)()
            return {
                (job, attempt)
                for job, attempt, state, stages in active
                if state == "running" and stage in stages
            } - self._struck

        self._struck |= wait_until(has_reached, seconds=180, pause=0.02)

    def _strike(self, victim, queue):
        """False if there was nothing to kill just then."""
        site = self.site
        if victim == "whole app":
            targets = site.processes()
        else:
            part = site.part("run_part", {"web server": "web", "beat": "beat"}.get(victim, queue))
            targets = [part] if part else []
            if part and victim == "job's process":
                targets = part.children()
        before, killed = self._unpublished(), 0
        for process in targets:
            with suppress(psutil.NoSuchProcess):
                process.kill()
                killed += 1
        if victim == "whole app":
            site.process.wait()
        if killed and queue:
            self.seen["kills that left unpublished rows"] += bool(before & self._unpublished())
        return bool(killed)

    def _unpublished(self):
        """What the attempts now running have begun to write."""
        since = "published_at IS NULL AND x.created_at > j.started_at AND j.state = 'running'"
        releases = f"wordnets_release x, jobs_job j WHERE x.job_id = j.id AND {since}"
        batches = f"review_batch x, jobs_job j WHERE j.kind = 'train' AND {since}"
        query = f"SELECT 1, x.id FROM {releases} UNION SELECT 2, x.id FROM {batches}"
        return set(self.site.rows(query))

    def restart(self, servers, server, moment, seconds):
        """Crash PostgreSQL or Redis in the middle of a job, and keep it down for a while."""
        self._await("worker", moment)
        with servers.down(server):
            if server == "redis":
                self.admin.upload()  # Its message is lost.
                # The worker ends its job meanwhile, and cannot acknowledge that one's message.
                running = f"state = 'running' AND kind = '{MOMENTS[moment][0]}'"
                wait_until(lambda: not self.site.rows(f"SELECT id FROM jobs_job WHERE {running}"))
            time.sleep(seconds)
        self.seen[f"restarts of {server}"] += 1
        self.more_verdicts()

    def fill_the_disk(self, moment, seconds):
        self._await("worker", moment)
        errors = self.ledger.tally["server errors"]
        with full_disk(self.site):
            time.sleep(seconds)
        self.seen["full disks"] += 1
        self.seen["requests failed for a full disk"] += self.ledger.tally["server errors"] - errors
        self.more_verdicts()

    def damage_files(self):
        """Every model file and cached encoding: cut short, or with one byte changed."""
        self.finish_a_run()
        for path in sorted(self.site.data.rglob("*.safetensors")):
            data = bytearray(path.read_bytes())
            at = self.dice.randrange(len(data))
            data[at] ^= 0xFF
            path.write_bytes(data[:at] if self.dice.random() < 0.5 else data)
            self.seen["damaged files"] += 1
        if "Started from scratch, because model" not in (notes := self.finish_a_run()):
            self.wrong["stuck_jobs"].add(f"a damaged model went unnoticed: {notes}")

    # Afterwards

    def settle(self, seconds=120):
        with suppress(AssertionError):  # `stuck_jobs` names them.
            active = f"SELECT id FROM jobs_job WHERE {checks.ACTIVE}"
            wait_until(lambda: not self.site.rows(active), seconds)

    def finish_a_run(self):
        self.settle()
        self.admin.train()
        return self.await_the_last_run()

    def await_the_last_run(self):
        """Left in peace, a run must succeed. Returns its notes."""
        self.settle()
        [(state, error, notes)] = self.site.rows(
            "SELECT state, error, CAST(notes AS text) FROM training_run r, jobs_job j "
            "WHERE j.id = r.job_id ORDER BY r.id DESC LIMIT 1"
        )
        if state != "done":
            self.wrong["stuck_jobs"].add(f"an undisturbed run is {state}: {error}")
        return notes

    def findings(self):
        """What is wrong, by check, once the people have stopped."""
        self.settle()
        wait_until(self.admin.is_healthy)
        wait_until(lambda: not any(self.site.data.glob("jobs/*")))  # No scratch file is left.
        self.look(checks.stuck_jobs)
        self.wrong["lost_verdicts"].update(checks.lost_verdicts(self.site.rows, self.ledger))
        return {check: sorted(faults) for check, faults in self.wrong.items()}

    def unnoticed_plants(self):
        """For each fault that is planted and then rolled back, whether its check missed it."""
        for check, statement in checks.PLANTED:
            with self.site.one_moment(to_write=True) as rows:
                rows(statement)
                yield not list(check(rows))
        ledger, rows = self.ledger, self.site.rows
        note, said = next(iter(ledger.acknowledged.items()))
        for change in (
            {"acknowledged": {"never stored": said}},
            {"acknowledged": {note: (*said[:3], "unsure")}},
            {"refused": {note}},
            {"undone": set(ledger.acknowledged)},
        ):
            yield not list(checks.lost_verdicts(rows, replace(ledger, **change)))
        yield not list(checks.lost_verdicts(lambda query: rows(query) * 2, ledger))
