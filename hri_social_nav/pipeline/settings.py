"""The settings of the two nodes. Each field is a ROS parameter."""

from __future__ import annotations

from dataclasses import dataclass

from hri_social_nav.errors import InputError
from hri_social_nav.limits import MAX_ROLLING_SIDE
from hri_social_nav.setting import setting

SILENCE = 2.0
"""Seconds for which cost and speed limit outlive the tracker's last message."""


@dataclass(frozen=True)
class TopicSettings:
    """Where people come from."""

    people_topics: tuple[str, ...] = setting(
        ('people',), 'Topics of tracked people. Their types and QoS are found at run time.'
    )


@dataclass(frozen=True)
class CostSettings:
    """How sociality becomes cost."""

    # 99 is inscribed on Lyrical, and no planner starts from inside a lethal core.
    peak_cost: int = setting(90, 'Grid value where sociality is 1.', 1, 98)
    anticipate: bool = setting(True, 'Add cost where the robot is likely to meet a walker.')
    max_speed: float = setting(0.5, "The robot's top speed in m/s.", 0.05, 10.0)


@dataclass(frozen=True)
class GridSettings:
    """Where the grids lie."""

    local_size: float = setting(
        16.0,
        'Side of the local grid in metres: over twice that of the local costmap.',
        2.0,
        200.0,
    )
    local_resolution: float = setting(0.05, 'Cell of the local grid in metres.', 0.01, 1.0)
    local_patches: bool = setting(
        False, 'Send the local grid as patches: on Lyrical each whole grid stalls the controller.'
    )
    global_mode: str = setting(
        'map',
        'The global grid copies the map, rolls with the robot, or is not published.',
        choices=('map', 'rolling', 'off'),
    )
    map_topic: str = setting('map', 'The map whose size and origin the global grid copies.')
    map_transient_local: bool = setting(True, 'Set to false if the map is not latched.')
    global_frame: str = setting('map', 'Frame of a rolling global grid.')
    global_size: float = setting(
        40.0,
        'Side of a rolling global grid in metres: over twice that of the global costmap.',
        2.0,
        2000.0,
    )
    global_resolution: float = setting(0.1, 'Cell of a rolling global grid in metres.', 0.01, 2.0)

    def __post_init__(self) -> None:
        for grid in ('local', 'global'):
            side = getattr(self, f'{grid}_size') / getattr(self, f'{grid}_resolution')
            if side > MAX_ROLLING_SIDE:
                raise InputError(
                    f'The {grid} grid would be {side:.0f} cells wide, past the limit of '
                    f'{MAX_ROLLING_SIDE}. Lower {grid}_size or raise {grid}_resolution.'
                )


@dataclass(frozen=True)
class FormulaSettings:
    """What encounters are checked against."""

    formula: str = setting('default', "A bundled formula's name, or the path of a formula file.")
