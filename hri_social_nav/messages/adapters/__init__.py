"""One small adapter a message type. They read fields by name and import no message package."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from hri_social_nav.messages.adapters import detectors, simulators, trackers
from hri_social_nav.messages.detection import Reading
from hri_social_nav.messages.settings import FeedSettings


class Adapter(NamedTuple):
    """The field that lists a message's entries, and how to read one of them."""

    entries: str
    read: Callable[[Any, FeedSettings], Reading]


ADAPTERS = {
    'people_msgs/People': Adapter('people', trackers.people),
    'spencer_tracking_msgs/TrackedPersons': Adapter('tracks', trackers.spencer),
    'pedsim_msgs/TrackedPersons': Adapter('tracks', trackers.spencer),
    'leg_detector_msgs/PersonArray': Adapter('people', trackers.legs),
    'leg_tracker/PersonArray': Adapter('people', trackers.legs),
    'nav2_dynamic_msgs/ObstacleArray': Adapter('obstacles', trackers.nav2_dynamic),
    'social_nav_msgs/Pedestrians': Adapter('pedestrians', trackers.social_nav),
    'social_nav_msgs/PedestriansWithCovariance': Adapter('pedestrians', trackers.social_nav),
    'hunav_msgs/Agents': Adapter('agents', simulators.hunav),
    'pedsim_msgs/AgentStates': Adapter('agent_states', simulators.pedsim),
    'cohan_msgs/TrackedAgents': Adapter('agents', simulators.cohan),
    'zed_msgs/ObjectsStamped': Adapter('objects', detectors.zed),
    'zed_interfaces/ObjectsStamped': Adapter('objects', detectors.zed),
    'yolo_msgs/DetectionArray': Adapter('detections', detectors.yolo),
    'yolov8_msgs/DetectionArray': Adapter('detections', detectors.yolo),
    'vision_msgs/Detection3DArray': Adapter('detections', detectors.vision),
    'geometry_msgs/PoseArray': Adapter('poses', detectors.pose_array),
}
ID_LIST = 'hri_msgs/IdsList'
TYPES = (*ADAPTERS, ID_LIST)


def short_name(type_name: str) -> str:
    """`package/Name`, which is also how ROS 1 spells it."""
    return type_name.replace('/msg/', '/')


def supports(type_name: str) -> bool:
    """Whether people can be read from this message type."""
    return short_name(type_name) in TYPES
