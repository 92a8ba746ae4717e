"""What a played bag lacked, in words."""

from __future__ import annotations

from collections import Counter

from hri_social_nav.files.bags.player import Player
from hri_social_nav.files.bags.topics import describe, people_candidates


def choices(player: Player) -> str:
    """The topics and frames that were used."""
    plan = player.plan
    source = f' from {plan.odometry}' if plan.odometry else ''
    robot = f'the robot is {plan.settings.robot_frame!r}{source}' if plan.has_robot else 'no robot'
    return f'people from {", ".join(plan.people)} in frame {plan.settings.fixed_frame!r}; {robot}.'


def losses(player: Player) -> list[str]:
    """Everything that was in the bag and is not in the frames."""
    found = [
        f'{topic}: {count} messages do not fit the definition of their type; for a bag that '
        'stores none, give the right one with --msg-path'
        for topic, count in player.bag.undecodable.items()
    ]
    for topic, health in player.feed.health.items():
        parts = [
            health.missing_transform,
            health.rejected and f'messages lost: {_counted(health.rejected)}',
            health.dropped and f'entries dropped: {_counted(health.dropped)}',
            health.thinned and f'{health.thinned} messages beyond max_rate were skipped',
        ]
        found += [f'{topic}: {part}' for part in parts if part]
    plan, without = player.plan, player.frame_count - player.with_robot
    if plan.has_robot and without:
        why = f' ({player.feed.missing_robot})' if player.feed.missing_robot else ''
        found.append(f"{without} of {player.frame_count} frames lack the robot's pose{why}")
    elif plan.has_robot and not plan.moving_frame:
        found.append('no TF or odometry moves the robot, so it is taken to stand still')
    return found


def why_nobody(player: Player) -> str:
    """The reason that the bag gave no people; empty if it gave some."""
    if player.with_people:
        return ''
    topics, plan = player.bag.topics, player.plan
    health = player.feed.health.values()
    others = [name for name in people_candidates(topics) if name not in plan.people]
    causes = losses(player) or [f'nobody is listed in {describe(topics, plan.people)}']
    remedy = ''
    if any(each.unconnected for each in health):
        remedy = " Record /tf and /tf_static too, or give the people's own frame as --fixed-frame."
    elif any(each.unplaced for each in health):
        remedy = ' Record /tf while the tracker places them.'
    if others:
        remedy += f' Other candidates for --topic: {describe(topics, others)}.'
    return f'gives no people. {"; ".join(causes)}.{remedy}'


def _counted(reasons: Counter[str]) -> str:
    return ', '.join(f'{reason} ({count})' for reason, count in reasons.most_common(5))
