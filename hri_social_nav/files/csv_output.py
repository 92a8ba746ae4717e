"""CSV in which text stays text and numbers keep every digit."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import numpy as np

from hri_social_nav.arrays import Floats
from hri_social_nav.files.labels import escape
from hri_social_nav.files.table import STATE_FIELDS
from hri_social_nav.people.model import Scene

_BATCH = 10_000


def write_csv(
    header: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO | None = None
) -> None:
    """Write to `stream`, or else to standard output. None and NaN become empty cells."""
    _writer(header, stream).writerows(map(_cell, row) for row in rows)


def write_scenes(scenes: Sequence[Scene], stream: TextIO | None = None) -> None:
    """Write tracks that read back the same. Columns that nobody has are left out."""
    known = np.any([~np.isnan(scene.states).all(axis=0) for scene in scenes], axis=0)
    fields = [field for field, used in zip(STATE_FIELDS, known, strict=True) if used]
    named = any(scene.name for scene in scenes)
    writer = _writer(['encounter'] * named + ['t', 'id', *fields], stream)
    for scene in scenes:
        ids = np.array([escape(name) for name in scene.ids], object)
        for start in range(0, len(scene.t), _BATCH):
            rows = slice(start, start + _BATCH)
            t = scene.t[rows].tolist()
            columns = [[escape(scene.name)] * len(t)] * named + [t, ids[scene.who[rows]].tolist()]
            columns += map(_blanked, scene.states[rows].T[known])
            writer.writerows(zip(*columns, strict=True))


def _writer(header: Sequence[str], stream: TextIO | None) -> Any:
    if stream is None and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding='utf-8')
    writer = csv.writer(stream or sys.stdout, lineterminator='\n')
    writer.writerow(map(escape, header))
    return writer


def _cell(value: object) -> object:
    if isinstance(value, str):
        return escape(value)
    return value if value == value else None


def _blanked(values: Floats) -> list[Any]:
    cells = values.astype(object)
    cells[np.isnan(values)] = None
    return cells.tolist()
