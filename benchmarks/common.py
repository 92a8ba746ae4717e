"""Timing, data and tables shared by the benchmarks."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path


def data_folder() -> Path:
    """The public data sets; without them the benchmark ends here and says why."""
    folder = os.environ.get('HRI_SOCIAL_NAV_DATA')
    if not folder:
        print('Skipped: set HRI_SOCIAL_NAV_DATA to the folder of public data sets.')
        sys.exit(0)
    return Path(folder)


def cpu_seconds(*jobs: Callable[[], object], repeats: int = 15) -> list[float]:
    """The median CPU time of each job. They take turns, so that load hits them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, taken in zip(jobs, times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return [sorted(taken)[repeats // 2] for taken in times]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, floats to three significant digits."""
    print(f'\n{title}\n')
    for row in [header, ['---'] * len(header), *rows]:
        cells = (f'{cell:.3g}' if isinstance(cell, float) else str(cell) for cell in row)
        print('|', ' | '.join(cells), '|', flush=True)
