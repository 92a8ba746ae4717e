"""Turn a batch of one column's cells into numbers."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from hri_social_nav.arrays import Floats

_UNKNOWN = frozenset(['', '-', 'na', 'n/a', '#n/a', 'null', 'none'])
_ISO = re.compile(r'\s*\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d')
_GROUPED = re.compile(r'\s*-?[1-9]\d{0,2},\d{3}\s*')


class CellError(ValueError):
    """The cell at `index` of a batch cannot be used, and the message says why."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


class NumberReader:
    """Reads the numbers of one table, which may use a decimal point or a comma, but not both.

    Attributes:
        doubtful: A cell like 1,500, for as long as no other has shown the comma to be decimal.
    """

    def __init__(self, comma_is_decimal: bool) -> None:
        self.doubtful = ''
        self._comma_is_decimal = comma_is_decimal
        self._marks: set[str] = set()

    def __call__(self, cells: Sequence[str]) -> Floats:
        """One float a cell; NaN where it is blank."""
        text = '\n'.join(cells)
        for mark in '.,':
            if mark in text:
                self._marks.add(mark)
                if len(self._marks) > 1:
                    raise CellError(
                        next(index for index, cell in enumerate(cells) if mark in cell),
                        'is ambiguous, as the numbers hold both points and commas. '
                        'Use one decimal mark and no thousands separator.',
                    )
        if ',' in text and not self._comma_is_decimal:
            with_comma = [cell for cell in cells if ',' in cell]
            self._comma_is_decimal = not all(map(_GROUPED.fullmatch, with_comma))
            self.doubtful = '' if self._comma_is_decimal else with_comma[0]
        # float() would read 1_0 as 10.
        if '_' not in text:
            plain = [cell.replace(',', '.') for cell in cells] if ',' in text else cells
            with suppress(ValueError):
                return np.fromiter(map(float, plain), float, len(cells))
            with suppress(ValueError):
                return np.array([cell or 'nan' for cell in plain], float)
        return _each(cells, _number, 'is not a number. Correct the cell or remove the row.')


def is_iso(cell: str) -> bool:
    """Whether a cell starts as an ISO 8601 date and time."""
    return bool(_ISO.match(cell))


def iso_seconds(cells: Sequence[str]) -> Floats:
    """Seconds since 1970. Stamps without a zone count as UTC."""
    with warnings.catch_warnings():
        # NumPy applies the zone, and warns that it does not keep it.
        warnings.simplefilter('ignore')
        return _each(cells, _iso, 'is not a time like 2024-05-01T12:30:00.1Z, as the others are.')


def _each(cells: Sequence[str], read: Callable[[str], float], reason: str) -> Floats:
    values = dict.fromkeys(cells, 0.0)
    try:
        for cell in values:
            values[cell] = read(cell)
    except ValueError:
        raise CellError(cells.index(cell), reason) from None
    return np.array([values[cell] for cell in cells])


def _number(cell: str) -> float:
    if cell.strip().casefold() in _UNKNOWN:
        return np.nan
    return float(cell.replace(',', '.').replace('−', '-').replace('_', '?'))


def _iso(cell: str) -> float:
    if not is_iso(cell):
        raise ValueError(cell)
    stamp = np.datetime64(cell.strip().replace(',', '.').replace('/', '-'), 'us')
    return int(stamp.astype('int64')) / 1e6
