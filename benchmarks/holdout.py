"""The holdout from a cold start, through the public commands; then each part of the model alone."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.holdout_files import Key, Scores, holdout_paths, holdout_wordnets
from benchmarks.shared_files import ROOT, shared_file
from ntnmodel.copying import copy_and_bridge
from ntnmodel.records import Proposal, Wordnet
from ntnmodel.settings import Settings


def through_commands(data: Path) -> tuple[Scores, dict[str, float]]:
    """The figures, and the seconds that each command took."""
    elsewhere = "DATABASE_URL", "CELERY_BROKER_URL"
    environment = {name: value for name, value in os.environ.items() if name not in elsewhere}
    environment["LEXREVIEW_DATA"] = str(data)
    sheet, seconds = data / "candidates.csv", {}
    commands: list[list[str | Path]] = [
        ["import_wordnet", *holdout_paths()],
        ["train"],
        ["export_candidates", "-o", sheet],
    ]
    for command in commands:
        start = time.perf_counter()
        line = [sys.executable, ROOT / "manage.py", *command]
        subprocess.run(line, env=environment, stdout=sys.stderr, check=True)
        seconds[str(command[0])] = round(time.perf_counter() - start, 1)
    line = [sys.executable, shared_file("holdout/score.py"), sheet, "--json"]
    return json.loads(subprocess.check_output(line)), seconds


def ablations(data: Path) -> Iterator[tuple[str, list[Proposal]]]:
    # Linux starts a child's peak memory at its parent's, so torch waits for the commands.
    from ntnmodel.pipeline import train_and_propose

    def run(wordnets: Sequence[Wordnet], settings: Settings) -> list[Proposal]:
        folder, cache = data / "ablation", data / "encodings"
        return train_and_propose(wordnets, settings, folder=folder, cache=cache).proposals

    english, *others = wordnets = holdout_wordnets()
    copies = [each for wordnet in others for each in copy_and_bridge([english, wordnet])]
    yield "copying from English", copies
    alone = Settings(use_evidence=False)
    yield "NTN on one language", [each for wordnet in others for each in run([wordnet], alone)]
    yield "NTN alone", run(wordnets, alone)
    yield "ranker without NTN", run(wordnets, Settings(use_ntn=False))


def show(columns: dict[str, Scores]) -> None:
    first = next(iter(columns.values()))
    print(f"Each cell is {' / '.join(first)}.")
    print(" " * 12, *(f"{name:>23}" for name in columns))
    for figure in next(iter(first.values())):
        digits = 0 if figure == "invalid" else 3
        cells = (
            " / ".join(f"{figures[figure]:.{digits}f}" for figures in scores.values())
            for scores in columns.values()
        )
        print(f"{figure:12}", *(f"{cell:>23}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-ablations", action="store_true", help="only the default model")
    parser.add_argument("--encodings", type=Path, help="start from this cache, and so not cold")
    arguments = parser.parse_args()
    with TemporaryDirectory(prefix="lexreview-holdout-") as scratch:
        data = Path(scratch)
        if arguments.encodings:
            shutil.copytree(arguments.encodings, data / "encodings")
        scores, seconds = through_commands(data)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        parts = {}
        if not arguments.no_ablations:
            key = Key()
            parts = {name: key.score(proposals) for name, proposals in ablations(data)}
    show({"default": scores} | parts)
    minutes = round(sum(seconds.values()) / 60, 2)
    peak_gb = round(peak * (1 if sys.platform == "darwin" else 1024) / 1e9, 2)
    cold = not arguments.encodings
    print(f"{minutes} minutes {'cold' if cold else 'from cached encodings'}; {peak_gb} GB at most")
    cost = {"minutes": minutes, "peak_gb": peak_gb, "cold": cold, "seconds": seconds}
    print(json.dumps({**scores, **cost, "ablations": parts}))


if __name__ == "__main__":
    main()
