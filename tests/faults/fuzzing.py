"""Spoilt files through each reader, in a process of its own with capped memory and time.

An input must be read, or refused in one line. What is read must also be usable, and one in every
few goes on into the database and out again. Input N of a seed is always the same: with FUZZ_SEED
and an empty LEXREVIEW_DATA set, `python -m tests.faults.fuzzing lmf=7:8` repeats input 7.
"""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections import Counter
from math import ceil

import django
import psutil

from tests.support import ROOT

MORE_MEGABYTES = 512
"""Address space, beyond what the loaded program takes."""
CPU_SECONDS = 10
INPUTS = {
    **{"lmf": 3000, "extension": 1500, "awn": 2000, "tab": 2000, "nltk": 1500},
    **{"containers": 3000, "insertion": 5000, "csv": 600, "xlsx": 600, "vectors": 2000},
    "backup": 60,
}


class TooSlow(BaseException):
    """Not an Exception, so that no reader takes it for a damaged file."""


def fuzz(site, share=1, seed=0):
    """Each reader's tally and faults, from a share of INPUTS, on the site's empty database."""
    spans = [f"{reader}=0:{ceil(share * count)}" for reader, count in INPUTS.items()]
    command = [sys.executable, "-m", "tests.faults.fuzzing", *spans]
    variables = site.environment | {"FUZZ_SEED": str(seed)}
    result = subprocess.run(command, cwd=ROOT, env=variables, stdout=subprocess.PIPE, check=True)
    return json.loads(result.stdout.splitlines()[-1])  # openpyxl prints some of its complaints.


def try_input(reader, dice, refusals):
    """`read`, `refused`, or what went wrong."""
    signal.signal(signal.SIGPROF, _too_slow)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        reader(dice)
    except refusals as refusal:
        is_clear = len(str(refusal).splitlines()) == 1 and len(str(refusal).encode()) < 2000
        is_for_memory = isinstance(refusal.__cause__, MemoryError)
        return "refused" if is_clear and not is_for_memory else f"unclear: {refusal!r:.200}"
    except (Exception, TooSlow) as error:
        place = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in place if "/lexreview/" in frame.filename] or place
        return f"{error!r:.200} in {own[-1].name}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def _try_all(name, reader, numbers, refusals):
    tally, faults, slowest = Counter(read=0, refused=0), {}, 0
    for number in numbers:
        start = time.process_time()
        dice = random.Random(f"{os.environ.get('FUZZ_SEED', 0)} {name} {number}")
        if (outcome := try_input(reader, dice, refusals)) in tally:
            tally[outcome] += 1
        else:
            faults[number] = outcome
        slowest = max(slowest, time.process_time() - start)
    return {**tally, "faults": faults, "slowest_s": round(slowest, 2)}


def _too_slow(*_):
    raise TooSlow


def main(spans):
    if "LEXREVIEW_DATA" not in os.environ:
        sys.exit("Set LEXREVIEW_DATA to an empty folder: this restores spoilt backups into it.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "lexreview.settings"
    django.setup()
    from tests.faults.fuzzed_readers import REFUSALS, Readers

    readers, results = Readers(), {}
    cap = psutil.Process().memory_info().vms + MORE_MEGABYTES * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for name, span in (each.split("=") for each in spans):
        numbers = range(*map(int, span.split(":")))
        results[name] = _try_all(name, getattr(readers, name), numbers, REFUSALS)
    print(json.dumps(results))


if __name__ == "__main__":
    main(sys.argv[1:])
