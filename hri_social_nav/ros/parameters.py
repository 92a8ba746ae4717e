"""ROS parameters declared from the fields of a settings dataclass."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.exceptions import InvalidParameterValueException
from rclpy.node import Node
from rclpy.parameter import Parameter

from hri_social_nav.errors import InputError
from hri_social_nav.setting import checked_value

Settings = TypeVar('Settings')


def _descriptor(field: dataclasses.Field[Any], *, read_only: bool) -> ParameterDescriptor:
    # Dynamic typing lets `20` stand for `20.0`; checked_value is the type check.
    descriptor = ParameterDescriptor(
        description=field.metadata['help'], read_only=read_only, dynamic_typing=True
    )
    if 'choices' in field.metadata:
        descriptor.additional_constraints = 'One of ' + ', '.join(field.metadata['choices'])
    if 'range' in field.metadata:
        low, high = field.metadata['range']
        if isinstance(field.default, int):
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
        else:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(low), to_value=float(high))
            ]
    return descriptor


def declare_settings(
    node: Node, kind: type[Settings], on_change: Callable[[Settings], object] | None = None
) -> Settings:
    """Declare each field as a parameter, and return the values that the node started with.

    Without `on_change` the parameters are read-only. It may refuse a change by raising InputError.
    """
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    for name, field in fields.items():
        default = list(field.default) if isinstance(field.default, tuple) else field.default
        try:
            node.declare_parameter(name, default, _descriptor(field, read_only=on_change is None))
        except InvalidParameterValueException:
            low, high = field.metadata['range']
            raise InputError(f'Parameter {name} must be from {low} to {high}.') from None

    def settings_with(changes: list[Parameter]) -> Settings:
        values = {each.name: each.value for each in [*node.get_parameters([*fields]), *changes]}
        return kind(**{name: checked_value(field, values[name]) for name, field in fields.items()})

    def try_change(changes: list[Parameter]) -> SetParametersResult:
        try:
            if on_change and any(change.name in fields for change in changes):
                on_change(settings_with(changes))
        except (InputError, OSError) as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(try_change)
    return settings_with([])
