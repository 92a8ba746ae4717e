"""Adapters for trackers, whose entries have ids."""

from __future__ import annotations

from typing import Any

from hri_social_nav.messages.detection import Detection, Reading, certainty, heading, seconds, xyz
from hri_social_nav.messages.settings import FeedSettings

HUNAV_TAGS = frozenset({'id', 'group_id', 'behavior'})
UNKNOWN_VARIANCE = 99_999.0
HIDDEN = 0.5
"""The certainty of someone whom their tracker only predicts."""
WIDEST_PERSON, TALLEST_PERSON = 1.3, 2.5


def people(person: Any, settings: FeedSettings) -> Reading:
    """people_msgs/Person. HuNavSim keeps yaw and its rate in the two z fields."""
    position, velocity, facing = xyz(person.position), xyz(person.velocity), None
    if settings.z_is_yaw or HUNAV_TAGS.issubset(person.tagnames):
        facing = heading(position[2])
        position, velocity = (*position[:2], 0.0), (*velocity[:2], 0.0)
    return Detection(person.name, position, velocity, facing, None, certainty(person.reliability))


def spencer(track: Any, _: FeedSettings) -> Reading:
    """TrackedPerson. Its yaw is only the direction of travel, whatever its variance claims."""
    if _unknown(track.pose.covariance):
        return 'position unknown to the tracker'
    velocity = None if _unknown(track.twist.covariance) else xyz(track.twist.twist.linear)
    # Simulators fill in neither the age nor is_matched.
    hidden = track.is_occluded or (not track.is_matched and seconds(track.age) > 0.0)
    position = xyz(track.pose.pose.position)
    return Detection(str(track.track_id), position, velocity, certainty=HIDDEN if hidden else 1.0)


def legs(person: Any, _: FeedSettings) -> Reading:
    """leg_detector_msgs/Person. Its yaw is a direction of travel, in another frame."""
    return Detection(str(person.id), xyz(person.pose.position))


def nav2_dynamic(obstacle: Any, _: FeedSettings) -> Reading:
    """nav2_dynamic_msgs/Obstacle. It has no class, so size is all there is to go by."""
    size = obstacle.size
    if max(size.x, size.y) > WIDEST_PERSON or size.z > TALLEST_PERSON:
        return 'too large for a person'
    uuid = bytes(obstacle.uuid.uuid)
    return Detection(
        uuid.hex() if any(uuid) else '',
        xyz(obstacle.position),
        xyz(obstacle.velocity),
        certainty=certainty(obstacle.score),
    )


def social_nav(entry: Any, _: FeedSettings) -> Reading:
    """social_nav_msgs/Pedestrian, bare or with a covariance."""
    person = getattr(entry, 'pedestrian', entry)
    pose, velocity = person.pose, person.velocity
    return Detection(
        person.identifier, (pose.x, pose.y, 0.0), (velocity.x, velocity.y, 0.0), heading(pose.theta)
    )


def _unknown(covariance: Any) -> bool:
    return covariance[0] > UNKNOWN_VARIANCE or covariance[7] > UNKNOWN_VARIANCE
