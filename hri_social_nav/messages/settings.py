"""What a user can set about the way from messages to people."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from hri_social_nav.people.tracker import TIMEOUT


def _setting(default: Any, text: str, *limits: float) -> Any:
    return field(default=default, metadata={'help': text, **({'range': limits} if limits else {})})


@dataclass(frozen=True)
class FeedSettings:
    """Each field is a parameter of both nodes."""

    fixed_frame: str = _setting('odom', 'The frame in which people are tracked.')
    robot_frame: str = _setting('base_link', "The robot's own frame.")
    odom_frame: str = _setting(
        'odom', 'The frame that never jumps. Used only if fixed_frame is another one.'
    )
    person_classes: tuple[str, ...] = _setting(
        ('person', 'people', 'pedestrian', 'human', '0', '15'),
        "A detector's classes that mean a person, in any case. 0 is COCO's number, 15 is VOC's.",
    )
    z_is_yaw: bool = _setting(
        False, "Read position.z of people_msgs as yaw. HuNavSim's messages need no setting."
    )
    min_certainty: float = _setting(0.2, 'Detections with a lower score are dropped.', 0.0, 1.0)
    max_range: float = _setting(
        100.0, 'People further than this from the robot are dropped, in m.', 1.0, 100_000.0
    )
    self_radius: float = _setting(
        0.2, "A track that stays this close to the robot's centre is the robot, in m.", 0.0, 2.0
    )
    track_timeout: float = _setting(
        TIMEOUT, 'How long someone out of sight is still predicted, in s.', 0.1, 10.0
    )
    transform_wait: float = _setting(0.5, 'How long a message waits for late TF, in s.', 0.0, 5.0)
    max_rate: float = _setting(
        50.0, 'Messages on one topic beyond this rate are skipped, in Hz.', 1.0, 10_000.0
    )
