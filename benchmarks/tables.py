"""Tables of means over seeds, printed as Markdown."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

SEEDS = 3


def spread(shares: Sequence[float]) -> str:
    """In percent: the mean and the sample standard deviation."""
    percents = 100 * np.array(shares)
    return f"{percents.mean():.1f}" + (f" ± {percents.std(ddof=1):.1f}" if len(shares) > 1 else "")


class Table:
    def __init__(self, title: str, columns: Sequence[str]) -> None:
        self.title, self.rows = title, [list(columns)]

    def add(self, *cells: object) -> None:
        self.rows.append([f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells])

    def show(self) -> None:
        widths = [max(map(len, column)) for column in zip_longest(*self.rows, fillvalue="")]
        head, *body = self.rows
        print(f"\n{self.title}\n")
        for row in (head, ["-" * width for width in widths], *body):
            cells = map(str.ljust, [*row, *[""] * len(widths)], widths)
            print(f"| {' | '.join(cells)} |", flush=True)
