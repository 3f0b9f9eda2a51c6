"""Import and whole export beside the `wn` package, and how they grow with a file's size.

Each measurement is a fresh process on a fresh database. Its time is that of the work alone,
without starting Python and loading modules; the table also gives that of the whole process.
"""

import gzip
import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.shared_files import shared_file

REPEATS = 3
ACCEPTED = 1000
"""Relations that a simulated reviewer accepts before LexReview's export; `wn` adds none."""
GROWTH = 10

Work = Callable[[], Any]
Figures = dict[str, float]


def _command(*arguments: Any) -> Work:
    import django
    from django.core.management import call_command, load_command_class

    django.setup()
    loaded = load_command_class("lexreview", arguments[0])
    return lambda: call_command(loaded, *arguments[1:])


def _wn(folder: Path) -> Any:
    import wn

    wn.config.data_directory = folder
    return wn


def our_migrate(folder: Path, source: Path) -> Work:
    return _command("add_user", "simulated", "--role", "admin")


def our_import(folder: Path, source: Path) -> Work:
    return _command("import_wordnet", source)


def our_review(folder: Path, source: Path) -> Work:
    import django

    django.setup()
    from lexreview.accounts.models import User
    from lexreview.review.changes.add_relation import AddRelation
    from lexreview.review.verdicts.entries import Entry
    from lexreview.review.verdicts.recording import record_verdicts
    from lexreview.wordnets.models import Synset, Wordnet

    Wordnet.objects.update(is_reference=False)
    nouns = list(Synset.objects.filter(pos="n").order_by("key").values_list("key", flat=True))
    draw = random.Random(0)
    pairs = (draw.sample(nouns, 2) for _ in range(ACCEPTED))
    entries = [Entry(AddRelation(below, "hypernym", above), "accept") for below, above in pairs]
    return lambda: record_verdicts(User.objects.get(), Wordnet.objects.get(), entries, partly=True)


def our_export(folder: Path, source: Path) -> Work:
    with gzip.open(source, "rt", encoding="utf-8") as file:
        key = re.findall(r'<Lexicon id="([^"]+)"', file.read(4096))[0]
    return _command("export_lmf", key, "-o", folder / "ours.xml")


def wn_import(folder: Path, source: Path) -> Work:
    wn = _wn(folder)
    return lambda: wn.add(source, progress_handler=None)


def wn_export(folder: Path, source: Path) -> Work:
    wn = _wn(folder)
    return lambda: wn.export(wn.lexicons(), folder / "theirs.xml", version="1.1")


OURS = (our_migrate, our_import, our_review, our_export)
THEIRS = (wn_import, wn_export)


def _peak_mb() -> float:
    # Linux's ru_maxrss would start from the parent's; VmHWM is this process's own.
    if (status := Path("/proc/self/status")).exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure_here(name: str, folder: str, source: str) -> None:
    prepare = next(step for step in (*OURS, *THEIRS) if step.__name__ == name)
    work = prepare(Path(folder), Path(source))
    loaded, start = _peak_mb(), time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "peak_mb": _peak_mb(), "work_mb": _peak_mb() - loaded}))


def _measure(name: str, folder: str, source: Path) -> Figures:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("LEXREVIEW_")}
    environment.pop("DATABASE_URL", None)
    environment |= {"LEXREVIEW_DATA": folder, "DJANGO_SETTINGS_MODULE": "lexreview.settings"}
    command = [sys.executable, "-m", "benchmarks.files", name, folder, str(source)]
    start = time.perf_counter()
    output = subprocess.check_output(command, env=environment, text=True)
    return {**json.loads(output.splitlines()[-1]), "process_seconds": time.perf_counter() - start}


def medians(source: Path, steps: tuple[Callable[[Path, Path], Work], ...]) -> dict[str, Figures]:
    """The steps take turns, so that a busy spell on the machine falls on both sides."""
    rounds = []
    for _ in range(REPEATS):
        with TemporaryDirectory() as folder:
            rounds.append({s.__name__: _measure(s.__name__, folder, source) for s in steps})
    return {
        step: {key: statistics.median(each[step][key] for each in rounds) for key in figures}
        for step, figures in rounds[0].items()
        if step.endswith(("import", "export"))
    }


def enlarged(source: Path, target: Path) -> Path:
    """The lexicon's entries and synsets GROWTH times over, each copy with ids of its own."""
    text = gzip.decompress(source.read_bytes()).decode()
    first, middle, last = (text.index(tag) for tag in ("<LexicalEntry", "<Synset ", "</Lexicon>"))
    parts = [
        re.sub(r'(?<=[" ])ar-(?=w?\d)', f"a{copy}-", part).replace('ili="i', f'ili="i{copy}')
        for part in (text[first:middle], text[middle:last])
        for copy in range(GROWTH)
    ]
    target.write_bytes(gzip.compress((text[:first] + "".join(parts) + text[last:]).encode(), 6))
    return target


def _print_table(results: dict[str, dict[str, Figures]]) -> None:
    print(f"Medians of {REPEATS}; LexReview exports with {ACCEPTED} simulated verdicts.")
    print(f"{'file':<12}{'step':<12}{'work s':>9}{'process s':>11}{'work MB':>9}{'peak MB':>9}")
    for file, steps in results.items():
        for step, got in steps.items():
            times = f"{got['seconds']:>9.2f}{got['process_seconds']:>11.2f}"
            print(f"{file:<12}{step:<12}{times}{got['work_mb']:>9.0f}{got['peak_mb']:>9.0f}")


def main() -> None:
    load = os.getloadavg()[0]
    english = medians(shared_file("holdout/en.xml.gz"), OURS + THEIRS)
    arabic = shared_file("holdout/ar.xml.gz")
    with TemporaryDirectory() as scratch:
        small = medians(arabic, OURS)
        large = medians(enlarged(arabic, Path(scratch, "large.xml.gz")), OURS)
    _print_table({"English": english, "Arabic": small, f"Arabic x{GROWTH}": large})

    figures = {"load_before": load, "load_after": os.getloadavg()[0]}
    for job in ("import", "export"):
        ours, theirs = english[f"our_{job}"], english[f"wn_{job}"]
        figures[f"{job}_ratio"] = theirs["seconds"] / ours["seconds"]
        figures[f"{job}_process_ratio"] = theirs["process_seconds"] / ours["process_seconds"]
        for name, key in (("time", "seconds"), ("memory", "work_mb")):
            figures[f"{job}_{name}_growth"] = large[f"our_{job}"][key] / small[f"our_{job}"][key]
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    measure_here(*sys.argv[1:]) if sys.argv[1:] else main()
