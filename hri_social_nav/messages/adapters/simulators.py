"""Adapters for lists of agents, in which the robot appears beside the people."""

from __future__ import annotations

from typing import Any

from hri_social_nav.messages.detection import THE_ROBOT, Detection, Reading, forward, heading, xyz
from hri_social_nav.messages.settings import FeedSettings

HUNAV_NOT_PEOPLE = {2: THE_ROBOT, 3: 'agent type is other'}
PEDSIM_ROBOT = 2
COHAN_HUMAN = COHAN_TORSO = 1


def hunav(agent: Any, _: FeedSettings) -> Reading:
    """hunav_msgs/Agent, by the fields that all its layouts share."""
    if agent.type in HUNAV_NOT_PEOPLE:
        return HUNAV_NOT_PEOPLE[agent.type]
    facing = (
        heading(agent.yaw) if agent.yaw else forward(agent.position.orientation) or heading(0.0)
    )
    return Detection(
        str(agent.id), xyz(agent.position.position), xyz(agent.velocity.linear), facing
    )


def pedsim(agent: Any, _: FeedSettings) -> Reading:
    """pedsim_msgs/AgentState. Its orientation is only the direction of travel."""
    if agent.type == PEDSIM_ROBOT:
        return THE_ROBOT
    position, velocity = xyz(agent.pose.position), xyz(agent.twist.linear)
    return Detection(str(agent.id), position, velocity, frame=agent.header.frame_id)


def cohan(agent: Any, _: FeedSettings) -> Reading:
    """cohan_msgs/TrackedAgent, by its torso."""
    if agent.type != COHAN_HUMAN:
        return 'agent type is robot (0), not human (1)'
    for segment in agent.segments:
        if segment.type == COHAN_TORSO:
            pose, velocity = segment.pose.pose, xyz(segment.twist.twist.linear)
            return Detection(
                str(agent.track_id), xyz(pose.position), velocity, forward(pose.orientation)
            )
    return 'no torso segment'
