"""CSV in which text stays text and numbers keep every digit."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TextIO

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.files.labels import escape
from hri_social_nav.files.table import STATE_FIELDS
from hri_social_nav.people.model import Scene

_BATCH = 100_000


def write_csv(
    header: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO | None = None
) -> None:
    """Write to `stream`, or else to standard output. None and NaN become empty cells."""
    _write_rows(chain([header], rows), stream or sys.stdout)


def write_scenes(scenes: Sequence[Scene], stream: TextIO | None = None) -> None:
    """Write tracks that read back the same. Columns that nobody has are left out."""
    stream = stream or sys.stdout
    known = np.any([~np.isnan(scene.states).all(axis=0) for scene in scenes], axis=0)
    fields = [field for field, used in zip(STATE_FIELDS, known, strict=True) if used]
    named = any(scene.name for scene in scenes)
    _write_rows([['encounter'] * named + ['t', 'id', *fields]], stream)
    for scene in scenes:
        name, ids = _quoted(scene.name), np.array(list(map(_quoted, scene.ids)), object)
        for start in range(0, len(scene.t), _BATCH):
            rows = slice(start, start + _BATCH)
            t = _digits(scene.t[rows])
            columns = [[name] * len(t)] * named + [t, ids[scene.who[rows]].tolist()]
            columns += map(_digits, scene.states[rows].T[known])
            stream.write('\n'.join(map(','.join, zip(*columns, strict=True))) + '\n')


def _write_rows(rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator='\n').writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return escape(value)
    return value if value == value else None


def _quoted(text: str) -> str:
    if text.isalnum():
        return text
    line = io.StringIO()
    _write_rows([[text]], line)
    return line.getvalue()[:-1]


def _digits(values: Floats) -> list[str]:
    """Printing a float is the slow part, and recorded values repeat."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = np.array(list(map(repr, distinct.tolist())), object)
    texts[np.isnan(distinct)] = ''
    return texts[places].tolist()
