"""Ids and encounter names: text that is compared, never computed with."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from hri_social_nav.arrays import Integers
from hri_social_nav.people.model import ROBOT_ID

# A spreadsheet would run such a cell. An apostrophe in front keeps it text.
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)'*\s*[-=+@]")
_WHOLE = re.compile(r'\d+\.0')


def escape(text: str) -> str:
    """The cell that a spreadsheet shows as this text. Reading a table undoes it."""
    text = text.replace('\r', '\n').replace('\0', '')
    return f"'{text}" if _FORMULA.match(text) else text


def tidy(cell: str) -> str:
    """A cell's text without padding or escape, its accents in one form."""
    text = unicodedata.normalize('NFC', cell.replace('\0', '').replace('\r', '\n').strip())
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def tidy_id(cell: str) -> str:
    """Like `tidy`, and the robot is the robot however it was typed."""
    text = tidy(cell)
    is_robot = unicodedata.normalize('NFKC', text).casefold().rstrip('.') == ROBOT_ID
    return ROBOT_ID if is_robot else text


def without_decimals(names: list[str]) -> list[str]:
    """Undo the export of a whole column of integers as 1.0, 2.0 and so on."""
    if all(name == ROBOT_ID or _WHOLE.fullmatch(name) for name in names):
        return [name.removesuffix('.0') for name in names]
    return names


class Labels:
    """Numbers the distinct texts of a column as they come."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = defaultdict(count().__next__)

    def __call__(self, cells: Sequence[str]) -> Integers:
        """The index of each cell in `texts`."""
        return np.fromiter(map(self._codes.__getitem__, cells), np.int32, len(cells))

    @property
    def texts(self) -> list[str]:
        """The distinct cells so far."""
        return list(self._codes)


def in_order(names: list[str], codes: Integers) -> tuple[list[str], Integers]:
    """Merge equal names and sort them, 2 before 10, so that the order of rows cannot matter."""
    distinct = sorted(
        set(names), key=lambda name: (0, len(name), name) if name.isdecimal() else (1, 0, name)
    )
    rank = {name: index for index, name in enumerate(distinct)}
    return distinct, np.array([rank[name] for name in names], np.int32)[codes]
