"""Simulated reviewers, alone or as a team, and LexReview's desk as a browser uses it."""

import random
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from html import unescape
from statistics import median, quantiles
from typing import Protocol

import httpx

from benchmarks.load.sites import WORDNET

PAUSE_SECONDS = 1
WARM_UP_CYCLES = 10


class Refused(Exception):
    """The graph rules forbade a verdict, because of one that a colleague gave meanwhile."""


class Desk(Protocol):
    @property
    def card(self) -> str:
        """What no two reviewers may hold at once."""

    def open(self) -> None: ...

    def answer(self, is_accepted: bool) -> None:
        """Give a verdict, and get the next full card."""


class LexReviewDesk:
    def __init__(self, client: httpx.Client, query: str = "") -> None:
        self.client, self.query, self.page = client, query, ""

    @property
    def card(self) -> str:
        source, kind, target = re.findall(r'"([^"]+)"', self._chosen)
        return source if kind.endswith("hypernym") else f"{source} {kind} {target}"

    @property
    def _chosen(self) -> str:
        return unescape(re.findall(r'name="chosen"\s+value="([^"]*)"[^>]*\schecked', self.page)[0])

    def open(self) -> None:
        self.page = self.client.get(f"/w/{WORDNET}/review/?{self.query}").raise_for_status().text

    def answer(self, is_accepted: bool) -> None:
        form = self.page.partition('<form id="card"')[2].partition("</form>")[0]
        fields = {"do": ["accept" if is_accepted else "reject"], "chosen": [self._chosen]}
        for name, value in re.findall(r'type="hidden"\s+name="(\w+)"\s+value="([^"]*)"', form):
            fields.setdefault(name, []).append(unescape(value))
        reply = self.client.post(
            f"/w/{WORDNET}/review/answer/?{self.query}",
            data=fields | {"seconds": str(PAUSE_SECONDS)},
            headers={"HX-Request": "true"},
        )
        if "HX-Retarget" in reply.raise_for_status().headers:
            raise Refused
        self.page = reply.text


def _timed_answer(desk: Desk, is_accepted: bool) -> float:
    start = time.perf_counter()
    desk.answer(is_accepted)
    return 1000 * (time.perf_counter() - start)


def cycle_ms(desks: Sequence[Desk], cycles: int) -> list[float]:
    """Each desk's median. They take turns by tens, so that all meet the machine in one mood."""
    times: list[list[float]] = [[] for _ in desks]
    for desk in desks:
        desk.open()
    for _ in range((WARM_UP_CYCLES + cycles) // 10):
        for desk, own in zip(desks, times, strict=True):
            own += [_timed_answer(desk, is_accepted=(len(own) + n) % 4 < 3) for n in range(10)]
    return [round(median(own[WARM_UP_CYCLES:]), 1) for own in times]


@dataclass
class Team:
    """Reviewers who each pause, answer, and pause again."""

    desks: Sequence[Desk]
    times: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    _holders: Counter[str] = field(default_factory=Counter)
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _is_over: threading.Event = field(default_factory=threading.Event)

    def work_during(self, meanwhile: Callable[[], object]) -> dict[str, float]:
        for desk in self.desks:
            desk.open()
            self._take(desk)
        with ThreadPoolExecutor(len(self.desks)) as pool:
            working = [pool.submit(self._review, place) for place in range(len(self.desks))]
            try:
                meanwhile()
            finally:
                self._is_over.set()
        for each in working:
            each.result()
        return {
            "cycles": len(self.times),
            "median_ms": round(median(self.times)),
            "p95_ms": round(quantiles(self.times, n=20, method="inclusive")[-1]),
            "max_ms": round(max(self.times)),
        } | {name: self.counts[name] for name in ("errors", "refused", "double_holds")}

    def _review(self, place: int) -> None:
        desk, draw = self.desks[place], random.Random(place)
        self._is_over.wait(draw.random() * PAUSE_SECONDS)
        while not self._is_over.wait(PAUSE_SECONDS):
            with self._lock:
                self._holders[desk.card] -= 1
            try:
                self.times.append(_timed_answer(desk, draw.random() < 0.75))
            except (Refused, httpx.HTTPError) as error:
                with self._lock:
                    self.counts["refused" if isinstance(error, Refused) else "errors"] += 1
                if isinstance(error, Refused):
                    desk.open()
            self._take(desk)

    def _take(self, desk: Desk) -> None:
        with self._lock:
            self.counts["double_holds"] += self._holders[desk.card] > 0
            self._holders[desk.card] += 1
