"""Every table of the two papers, and the full model on WN11. docs/papers.md has the method."""

import argparse
import json
import time
from pathlib import Path

from benchmarks.batita import batita_tables
from benchmarks.klein import klein_tables
from benchmarks.tables import SEEDS
from benchmarks.wn11 import full_model

PARTS = "klein", "batita", "wn11"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--arabic-vectors", type=Path, help="in place of the encoder's")
    options, began = parser.parse_args(), time.monotonic()
    seeds, results = range(options.seeds), {}
    papers = {"klein": klein_tables(seeds), "batita": batita_tables(seeds, options.arabic_vectors)}
    for part in [options.only] if options.only else PARTS:
        for table in papers.get(part, ()):
            table.show()
            results[table.title] = table.rows
    accuracies = full_model(seeds) if options.only in (None, "wn11") else {}
    minutes = round((time.monotonic() - began) / 60, 1)
    print(json.dumps({**accuracies, "minutes": minutes, "tables": results}))


if __name__ == "__main__":
    main()
