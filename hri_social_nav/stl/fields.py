"""Checked reading of plain data, with errors that say where the fault is."""

from __future__ import annotations

from typing import Any

from hri_social_nav.errors import InputError


def fields(
    data: object, required: tuple[str, ...], optional: tuple[str, ...] = ()
) -> dict[Any, Any]:
    """A mapping that has all the required keys and no unknown one."""
    allowed = ', '.join(required + optional)
    if not isinstance(data, dict):
        raise InputError(f'expected a mapping with {allowed}, not {describe(data)}.')
    for key in data:
        if key not in required + optional:
            raise InputError(f'unknown key {describe(key)}. Here the keys are {allowed}.')
    for key in required:
        if key not in data:
            raise InputError(f'"{key}" is missing. Add it.')
    return data


def number(data: object, key: str) -> float:
    """A number. Text counts, because YAML 1.1 reads 1e-3 as text."""
    if isinstance(data, int | float | str) and not isinstance(data, bool):
        try:
            return float(data)
        except (ValueError, OverflowError):
            pass
    raise InputError(f'"{key}" needs a number such as 0.5, not {describe(data)}.')


def text(found: dict[Any, Any], key: str) -> str:
    """The text under an optional key."""
    words = '' if found.get(key) is None else found[key]
    if not isinstance(words, str):
        raise InputError(f'"{key}" must be text, not {describe(words)}. Put it in quotes.')
    return words


def describe(data: object) -> str:
    """A few words on a value. Aliases can make the repr of a short file's container endless."""
    if isinstance(data, str):
        return repr(data[:40])
    if isinstance(data, bool | float) or (isinstance(data, int) and abs(data) < 1e15):
        return str(data)
    kinds = {dict: 'a mapping', list: 'a list', int: 'a huge number', type(None): 'nothing'}
    return kinds.get(type(data), f'a {type(data).__name__}')
