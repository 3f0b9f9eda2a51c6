"""Does retraining pay? A simulated lexicographer works through the model's queue of one wordnet.

It answers from the holdout's key, gives no reasons, and takes candidates best first. With or
without retraining it is never shown one that its own decisions have made moot.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.holdout_files import Key, holdout_wordnets
from ntnmodel.concepts.lexicon import Lexicon
from ntnmodel.pipeline import train_and_propose
from ntnmodel.records import Decision, Proposal, Wordnet
from ntnmodel.relations.types import PARENT_TYPES
from ntnmodel.settings import Settings

ROUNDS, CARDS = 5, 200
Queue = Callable[[Wordnet], Sequence[Proposal]]
"""The candidates on offer, given a wordnet with its decisions so far."""


def review(wordnet: Wordnet, queue: Sequence[Proposal], key: Key) -> list[Decision]:
    """One round."""
    lexicon = Lexicon(wordnet)
    decisions: list[Decision] = []
    for each in queue:
        source, kind, _ = each.edge
        if each.wordnet != wordnet.id or each.origin != "model" or not lexicon.allows(each.edge):
            continue
        if kind in PARENT_TYPES and lexicon.known.parents(source):
            continue
        decisions.append(Decision(each.edge, key.is_true(each)))
        if decisions[-1].accepted:
            lexicon.known.add(each.edge)
        if len(decisions) == CARDS:
            break
    return decisions


def work(wordnet: Wordnet, queue: Queue, key: Key) -> list[int]:
    """How many relations each round yields."""
    accepted = []
    for _ in range(ROUNDS):
        decisions = review(wordnet, queue(wordnet), key)
        accepted.append(sum(decision.accepted for decision in decisions))
        wordnet = replace(wordnet, decisions=[*wordnet.decisions, *decisions])
    return accepted


class Trial:
    """One seed's first model, and the runs that start from it."""

    def __init__(self, wordnets: list[Wordnet], seed: int, folder: Path, cache: Path) -> None:
        self.wordnets, self.folder, self.cache = wordnets, folder, cache
        self.settings = Settings(seed=seed)
        self.first = train_and_propose(wordnets, self.settings, folder=folder, cache=cache)
        self.seconds: list[float] = []

    def unchanged(self, _: Wordnet) -> list[Proposal]:
        return self.first.proposals

    def retrained(self, reviewed: Wordnet) -> list[Proposal]:
        if not reviewed.decisions:
            return self.first.proposals
        start = time.perf_counter()
        wordnets = [reviewed if each.id == reviewed.id else each for each in self.wordnets]
        outcome = train_and_propose(
            wordnets, self.settings, folder=self.folder, cache=self.cache, previous=self.folder
        )
        self.seconds.append(time.perf_counter() - start)
        return outcome.proposals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", default="ar", choices=["ar", "de", "it"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--encodings", type=Path, help="a cache of encodings to use and add to")
    arguments = parser.parse_args()
    wordnets, key = holdout_wordnets(), Key()
    reviewed = next(each for each in wordnets if each.language == arguments.language)
    totals, seconds = {"unchanged": 0, "retrained": 0}, []
    print(f"Accepted by a simulated lexicographer, of {CARDS} a round in {reviewed.id}")
    with TemporaryDirectory(prefix="lexreview-feedback-") as scratch:
        cache = arguments.encodings or Path(scratch, "encodings")
        for seed in range(arguments.seeds):
            trial = Trial(wordnets, seed, Path(scratch, "model"), cache)
            for name in totals:
                accepted = work(reviewed, getattr(trial, name), key)
                totals[name] += sum(accepted)
                rounds = "".join(f"{count:5}" for count in accepted)
                print(f"seed {seed}  {name}{rounds}  total {sum(accepted)}", flush=True)
            seconds += trial.seconds
    ratio = round(totals["retrained"] / totals["unchanged"], 3)
    print(
        json.dumps({"accepted_ratio": ratio, **totals, "retrain_seconds": round(median(seconds))})
    )


if __name__ == "__main__":
    main()
