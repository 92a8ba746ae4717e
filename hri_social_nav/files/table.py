"""Read tracks from CSV and from the ETH/UCY text layouts."""

from __future__ import annotations

import csv
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np

from hri_social_nav.arrays import Booleans, Floats
from hri_social_nav.errors import InputError, naming
from hri_social_nav.files.cells import CellError, NumberReader, is_iso, iso_seconds
from hri_social_nav.files.header import SEARCHED_LINES, WHITESPACE, Header, find_header
from hri_social_nav.files.labels import Labels, tidy, tidy_id, without_decimals
from hri_social_nav.files.scenes import Sightings, into_scenes
from hri_social_nav.files.units import time_divisor, yaw_divisor
from hri_social_nav.limits import MAX_COORDINATE, MAX_TABLE_BYTES, MAX_TABLE_LINE
from hri_social_nav.people.model import Scene

STATE_FIELDS = ('x', 'y', 'yaw', 'vx', 'vy')

# Small enough to stay in the cache and below the garbage collector's threshold.
_BATCH = 256
_LATEST_STAMP = 1e20

logger = logging.getLogger(__name__)


def read_table(path: Path, fps: float | None = None) -> list[Scene]:
    """The scenes of one table. `fps` turns frame numbers into seconds."""
    with naming(path):
        if fps is not None and not 1e-6 < fps < math.inf:
            raise InputError(f'--fps must be a positive number, not {fps}.')
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f'is past the limit of {MAX_TABLE_BYTES:,} bytes. Split it.')
        try:
            with path.open(encoding='utf-8-sig', newline='') as stream:
                table = _gather(stream, fps)
        except UnicodeDecodeError:
            raise InputError("is not UTF-8 text. Save it as 'CSV UTF-8', or give a bag.") from None
        except csv.Error as error:
            raise InputError(f'{error}. Look for a stray quote or binary data.') from None
        return into_scenes(table.sightings(path))


def _gather(stream: TextIO, fps: float | None) -> _Table:
    lines = chain.from_iterable(_line_batches(stream))
    top = list(islice(lines, SEARCHED_LINES))
    header = find_header(top, fps)
    table = _Table(header)
    rows = header.rows(chain(top[header.lines :], lines))
    while batch := list(islice(rows, _BATCH)):
        table.add(batch)
    return table


def _line_batches(stream: TextIO) -> Iterator[list[str]]:
    lines = iter(partial(stream.readline, MAX_TABLE_LINE + 1), '')
    while batch := list(islice(lines, _BATCH)):
        if max(map(len, batch)) > MAX_TABLE_LINE:
            raise InputError(
                f'has a line past the limit of {MAX_TABLE_LINE:,} characters. '
                'Give one sighting a line.'
            )
        yield batch


class _Table:
    """The columns that matter, gathered batch by batch."""

    def __init__(self, header: Header) -> None:
        self._header = header
        self._used = 1 + max(column.index for column in header.columns.values())
        self._next_row = header.lines + 1
        self._labels = {'id': Labels(), 'encounter': Labels()}
        self._numbers = NumberReader(comma_is_decimal=header.separator == ';')
        self._readers: dict[str, Callable[[Sequence[str]], Floats]] = {
            field: self._labels.get(field, self._numbers) for field in header.columns
        }
        self._parts: dict[str, list[Floats]] = {field: [] for field in [*header.columns, 'row']}

    def add(self, rows: list[list[str]]) -> None:
        numbers = np.arange(self._next_row, self._next_row + len(rows))
        self._next_row += len(rows)
        columns = self._header.columns
        cells = self._columns_of(rows)
        if set(map(len, rows)) != {self._header.width} or '' in cells[columns['t'].index]:
            kept = [index for index, row in enumerate(rows) if self._mend(row, numbers[index])]
            if not kept:
                return
            cells, numbers = self._columns_of([rows[index] for index in kept]), numbers[kept]
        if not self._parts['row'] and any(map(is_iso, cells[columns['t'].index])):
            self._readers['t'] = iso_seconds
        self._parts['row'].append(numbers)
        try:
            for field, column in columns.items():
                self._parts[field].append(self._readers[field](cells[column.index]))
        except CellError as error:
            cell = cells[column.index][error.index].strip()[:40]
            hint = ' Times are seconds, or ISO 8601.' if field == 't' else ''
            raise InputError(
                f'row {numbers[error.index]}, column {column.title!r}: {cell!r} {error}{hint}'
            ) from None

    def _columns_of(self, rows: list[list[str]]) -> list[tuple[str, ...]]:
        return list(islice(zip(*rows, strict=False), self._used))

    def _mend(self, row: list[str], number: int) -> bool:
        """Pad a row that lacks its empty last cells. False if it is blank or a comment."""
        width = self._header.width
        if not ''.join(row).strip() or (len(row) != width and row[0].startswith('#')):
            return False
        # Without separators between empty cells, nothing says which one is missing.
        short = len(row) < width and self._header.separator == WHITESPACE
        if short or ''.join(row[width:]).strip():
            raise InputError(
                f'row {number} has {len(row)} cells for {width} columns. Correct it; '
                'decimal commas need semicolons between the cells.'
            )
        row += [''] * (self._used - len(row))
        return True

    def sightings(self, path: Path) -> Sightings:
        if not self._parts['row']:
            raise InputError('has a header but no rows. Export the tracks again.')
        if cell := self._numbers.doubtful:
            raise InputError(
                f'the comma in {cell!r} may mark decimals or thousands. Use decimal points.'
            )
        values = {field: np.concatenate(self._parts.pop(field)) for field in list(self._parts)}
        unseen = np.isnan(values['x']) & np.isnan(values['y'])
        if unseen.all():
            raise InputError('has no positions: columns x and y are empty. Fill them in.')
        if unseen.any():
            logger.warning('%s: skipped %d rows without a position.', path, unseen.sum())
            values = {field: column[~unseen] for field, column in values.items()}
        states = np.full((len(values['t']), len(STATE_FIELDS)), np.nan)
        for index, field in enumerate(STATE_FIELDS):
            if field in values:
                states[:, index] = self._in_si_units(field, values)
        states[np.isnan(states[:, 3]) | np.isnan(states[:, 4]), 3:] = np.nan
        ids, names = self._texts('id', values), self._texts('encounter', values)
        scene = values.get('encounter', np.zeros(len(states), np.int32))
        return Sightings(self._in_si_units('t', values), states, ids, values['id'], names, scene)

    def _in_si_units(self, field: str, values: dict[str, Floats]) -> Floats:
        column, numbers = self._header.columns[field], values[field]
        if field in ('t', 'x', 'y'):
            self._refuse(np.isnan(numbers), field, values, 'has no value. Fill it in')
        limit = _LATEST_STAMP if field == 't' else MAX_COORDINATE
        self._refuse(np.abs(numbers) > limit, field, values, f'is beyond ±{limit:g}. Correct it')
        if field == 't' and self._readers['t'] is iso_seconds:
            return numbers
        infer = {'t': time_divisor, 'yaw': yaw_divisor}.get(field)
        return numbers / (column.divisor or (infer(numbers, column.title) if infer else 1))

    def _texts(self, field: str, values: dict[str, Floats]) -> list[str]:
        if field not in values:
            return ['']
        texts = list(map(tidy_id if field == 'id' else tidy, self._labels[field].texts))
        if not self._header.titled:
            texts = list(map(_whole_number, texts))
        if field == 'id' or any(texts):
            blank = np.array([not text for text in texts])
            self._refuse(blank[values[field]], field, values, 'has no value. Fill it in')
        return without_decimals(texts)

    def _refuse(self, bad: Booleans, field: str, values: dict[str, Floats], why: str) -> None:
        if bad.any():
            title = self._header.columns[field].title
            raise InputError(
                f'row {values["row"][bad.argmax()]}, column {title!r} {why} or remove the row.'
            )


def _whole_number(text: str) -> str:
    """ETH/UCY files write id 1 as 1.0000000e+00."""
    try:
        number = float(text)
    except ValueError:
        return text
    if not number.is_integer():
        raise InputError(
            f'has no header, and {text!r} in its second column is not an id as in ETH/UCY. '
            'Add a header that names t, id, x and y.'
        )
    return str(int(number))
