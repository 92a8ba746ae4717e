"""Dataclass fields that describe and check themselves, and so can become ROS parameters."""

from __future__ import annotations

from dataclasses import Field, field
from typing import Any

from hri_social_nav.errors import InputError


def setting(default: Any, description: str, *limits: float, choices: tuple[str, ...] = ()) -> Any:
    """A field with its description, and its lowest and highest value or its choices."""
    constraints = {'range': limits, 'choices': choices}
    given = {key: value for key, value in constraints.items() if value}
    return field(default=default, metadata={'help': description, **given})


def checked_value(declared: Field[Any], value: Any) -> Any:
    """The value in the setting's own type, or an InputError that says what would fit."""
    kind = type(declared.default)
    if kind is float and type(value) is int:
        value = float(value)
    elif kind is tuple and isinstance(value, str | list):
        value = (value,) if isinstance(value, str) else tuple(map(str, value))
    if type(value) is not kind:
        wanted = 'a list of strings' if kind is tuple else f'of type {kind.__name__}'
    elif value not in declared.metadata.get('choices', [value]):
        wanted = 'one of ' + ', '.join(declared.metadata['choices'])
    elif (limits := declared.metadata.get('range')) and not limits[0] <= value <= limits[1]:
        wanted = f'from {limits[0]} to {limits[1]}'
    else:
        return value
    raise InputError(f'Parameter {declared.name} is {value!r}, but must be {wanted}.')
