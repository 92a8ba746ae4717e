"""Reading tables beside NumPy's loadtxt, and replay beside real time."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import cpu_seconds, print_table
from benchmarks.recordings import hall, write_bag
from hri_social_nav.files import read_scenes
from hri_social_nav.files.csv_output import write_scenes

ROWS = 1_000_000
# Linux hands a parent's peak memory down, so the command is started from a small process.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def command(*arguments: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a whole command, start-up included."""
    line = [sys.executable, '-c', _MEASURE, sys.executable, '-m', 'hri_social_nav', *arguments]
    one_thread = os.environ | {'OPENBLAS_NUM_THREADS': '1'}
    seconds, megabytes = subprocess.check_output(list(map(str, line)), env=one_thread).split()
    return float(seconds), float(megabytes)


def write_table(path: Path, rows: int, fields: list[str]) -> None:
    values = np.random.default_rng(0).uniform(-3, 3, (rows, len(fields)))
    index = np.arange(rows)
    table = np.column_stack([index // 10 / 10, index % 10 + index // 3000 * 10, values])
    layout = ['%.1f', '%d'] + ['%.3f'] * len(fields)
    np.savetxt(path, table, layout, ',', header=','.join(['t', 'id', *fields]), comments='')


def tables(folder: Path) -> None:
    results = []
    for rows, fields in [(1000, 'x y'), (ROWS, 'x y'), (ROWS, 'x y yaw vx vy')]:
        path = folder / 'table.csv'
        write_table(path, rows, fields.split())
        peer = partial(np.loadtxt, path, delimiter=',', skiprows=1)
        ours, theirs = cpu_seconds(partial(read_scenes, path), peer, repeats=3)
        name = f'{rows:,} rows of t id {fields}'
        results.append((name, ours, theirs, ours / theirs, *command('tracks', path)))
    header = ['table', 'read_scenes s', 'loadtxt s', 'ratio', '`tracks` s', 'MB']
    print_table('Reading tables. Target: a million rows in about 1 s.', header, results)


def replays(folder: Path) -> None:
    results = []
    cases = [('csv', 5, 10, ''), ('mcap', 1, 10, ''), ('mcap', 5, 10, ''), ('mcap', 5, 10, '--bag')]
    cases += [('mcap', 1, 100, '')] + [('mcap', 60, 10, '')] * ('--hour' in sys.argv)
    for kind, minutes, people, option in cases:
        path, scene = folder / f'hall.{kind}', hall(60 * minutes, people)
        if kind == 'csv':
            with path.open('w') as stream:
                write_scenes([scene], stream)
        else:
            write_bag(path, scene)
        seconds, megabytes = command('replay', path, '-o', folder, *option.split())
        size = (folder / 'report.html').stat().st_size / 1e6
        name = f'{minutes} min {kind}, {people} people {option}'.strip()
        results.append((name, 60 * minutes / seconds, megabytes, size))
    header = ['input', 'times real time', 'MB', 'report MB']
    print_table('Replay at 10 Hz. Target: 30 times real time for 10 people.', header, results)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tables(Path(folder))
        replays(Path(folder))


if __name__ == '__main__':
    main()
