"""What a user can say about a bag where it leaves a choice."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class BagOptions:
    """Whatever is left empty is found in the bag.

    Attributes:
        topics: The topics of people.
        tf_topic: The one of moving transforms; its static twin is read too.
        odom_topic: The robot's odometry, for a bag whose TF lacks the robot.
        msg_paths: Folders to search for .msg files, for a bag without definitions.
        parameters: Values for fields of FeedSettings, such as fixed_frame and robot_frame.
    """

    topics: tuple[str, ...] = ()
    tf_topic: str = ''
    odom_topic: str = ''
    msg_paths: tuple[Path, ...] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
