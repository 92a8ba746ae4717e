"""Find a table's header, and what its columns mean."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from hri_social_nav.errors import InputError

SEARCHED_LINES = 100
_SEARCHED_COLUMNS = 1000

WHITESPACE = ' '
_SEPARATORS = (',', ';', '\t', '|', WHITESPACE)
_REQUIRED = ('t', 'id', 'x', 'y')
_ETH_UCY = {
    4: ('frame', 'id', 'x', 'y'),
    8: ('frame', 'id', 'x', 'z', 'y', 'vx', 'vz', 'vy'),
}
# Where a table has several names for one field, the first of these wins.
_NAMES = {
    't': ('t', 'time', 'timestamp', 'stamp'),
    'frame': ('frame', 'frame_number'),
    'id': ('id', 'person_id', 'track_id', 'pedestrian_id', 'ped_id', 'agent_id', 'person'),
    'x': ('x', 'pos_x', 'position_x'),
    'y': ('y', 'pos_y', 'position_y'),
    'yaw': ('yaw', 'theta'),
    'vx': ('vx', 'v_x', 'vel_x', 'velocity_x'),
    'vy': ('vy', 'v_y', 'vel_y', 'velocity_y'),
    'encounter': ('encounter', 'encounter_id'),
}
_LENGTHS = {'m': 1.0, 'metres': 1.0, 'meters': 1.0, 'cm': 100.0, 'mm': 1000.0}
_SPEEDS = {'m/s': 1.0, 'mps': 1.0, 'cm/s': 100.0, 'mm/s': 1000.0, 'km/h': 3.6}
_DEGREES = math.degrees(1)
_UNITS = {
    't': {'s': 1.0, 'sec': 1.0, 'seconds': 1.0, 'utc': 1.0, 'ms': 1e3, 'us': 1e6, 'ns': 1e9},
    'x': _LENGTHS,
    'y': _LENGTHS,
    'yaw': {'rad': 1.0, 'radians': 1.0, 'deg': _DEGREES, 'degrees': _DEGREES, '°': _DEGREES},
    'vx': _SPEEDS,
    'vy': _SPEEDS,
}


@dataclass(frozen=True)
class Column:
    """Where a field is, and how many of its units make one SI unit, if the table says."""

    index: int
    title: str
    divisor: float | None = None


@dataclass(frozen=True)
class Header:
    """How to read the rows that follow the first `lines` lines."""

    separator: str
    columns: dict[str, Column]
    width: int
    lines: int
    titled: bool = True

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Split lines into cells."""
        return _split(lines, self.separator)


def find_header(lines: Sequence[str], fps: float | None) -> Header:
    """Read the header among a table's first lines, or recognise the ETH/UCY layouts."""
    nearest: dict[str, Column] = {}
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            columns = _columns(cells[:_SEARCHED_COLUMNS])
            if not _missing(columns):
                header = Header(separator, columns, len(cells), number)
                return _checked(_with_units_row(header, lines), cells, fps)
            nearest = max(nearest, columns, key=len)
    if len(nearest) > 1:
        found = ', '.join(column.title for column in nearest.values())
        raise InputError(
            f'has no column {" or ".join(map(repr, _missing(nearest)))} beside {found}. '
            'Tracks need the columns t, id, x and y.'
        )
    return _untitled(lines, fps)


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WHITESPACE:
        return map(str.split, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _cells(line: str, separator: str) -> list[str]:
    return next(_split([line.lstrip('#%')], separator), [])


def _missing(columns: dict[str, Column]) -> list[str]:
    present = {*columns, 't'} if 'frame' in columns else set(columns)
    return [name for name in _REQUIRED if name not in present]


def _name_and_unit(title: str) -> tuple[str, str]:
    """Split 'X (mm)', 'x [mm]' or 'x_mm'."""
    name, _, unit = title.casefold().replace('[', '(').partition('(')
    name = re.sub(r'[\s.-]+', '_', name.strip())
    stem, _, suffix = name.rpartition('_')
    if not unit and any(suffix in units for units in _UNITS.values()):
        return stem, suffix
    return name, unit.strip(')] ')


def _columns(cells: list[str]) -> dict[str, Column]:
    names = [_name_and_unit(cell)[0] for cell in cells]
    columns = {}
    for field, aliases in _NAMES.items():
        index = next((names.index(alias) for alias in aliases if alias in names), None)
        if index is not None:
            columns[field] = Column(index, cells[index].strip())
    return columns


def _with_units_row(header: Header, lines: Sequence[str]) -> Header:
    """Fold a row of units below the header into the titles."""
    cells = _cells(''.join(lines[header.lines : header.lines + 1]), header.separator)
    cells = [cell.strip('()[] ') for cell in cells] + [''] * header.width
    below_x = cells[header.columns['x'].index].casefold()
    if below_x not in (*_LENGTHS, '-') or re.search(r'\d', ''.join(cells)):
        return header
    columns = {
        field: replace(column, title=f'{column.title} ({cells[column.index]})')
        if cells[column.index].strip('-') and not _name_and_unit(column.title)[1]
        else column
        for field, column in header.columns.items()
    }
    return replace(header, columns=columns, lines=header.lines + 1)


def _checked(header: Header, cells: list[str], fps: float | None) -> Header:
    names = [_name_and_unit(cell)[0] for cell in cells]
    columns = dict(header.columns)
    frame = columns.pop('frame', None)
    for field, column in columns.items():
        if names.count(names[column.index]) > 1:
            raise InputError(f'has two columns {names[column.index]!r}. Rename or remove one.')
        unit = _name_and_unit(column.title)[1].replace('μ', 'u')
        if unit and field in _UNITS:
            if unit not in _UNITS[field]:
                raise InputError(
                    f'column {column.title!r} has an unknown unit. '
                    f'Use one of {", ".join(_UNITS[field])}.'
                )
            columns[field] = replace(column, divisor=_UNITS[field][unit])
    if ('vx' in columns) != ('vy' in columns):
        raise InputError('has only one of the columns vx and vy. Give both or neither.')
    if frame and 't' not in columns:
        if fps is None:
            raise InputError('counts frames and has no column t. Give the frame rate with --fps.')
        columns['t'] = replace(frame, divisor=fps)
    elif fps is not None:
        raise InputError(
            f'--fps is for frame numbers, but column {columns["t"].title!r} holds times. '
            "Leave it out, or name that column 'frame'."
        )
    return replace(header, columns=columns)


def _untitled(lines: Sequence[str], fps: float | None) -> Header:
    filled = [number for number, line in enumerate(lines) if line.strip()[:1] not in '#%']
    if not filled:
        raise InputError('is empty. Tracks need the columns t, id, x and y.')
    for separator in (WHITESPACE, ','):
        cells = _cells(lines[filled[0]], separator)
        if len(cells) in _ETH_UCY and all(re.fullmatch(r'[-+\d.eE]+', cell) for cell in cells):
            titles = list(_ETH_UCY[len(cells)])
            if fps is None:
                raise InputError(
                    f'has no header. If its columns are {", ".join(titles)}, as in ETH/UCY, give '
                    "the frame rate with --fps (25 for most, 15 for eth's obsmat). "
                    'Otherwise add a header that names t, id, x and y.'
                )
            header = Header(separator, _columns(titles), len(titles), filled[0], titled=False)
            return _checked(header, titles, fps)
    raise InputError(
        f'no header with the columns t, id, x and y in its first {SEARCHED_LINES} lines, which '
        f'start {lines[filled[0]].strip()[:40]!r}. Add one, or give a bag or an ETH/UCY file.'
    )
