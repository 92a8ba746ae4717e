"""The arguments of every command that reads tracks."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hri_social_nav.errors import InputError

if TYPE_CHECKING:
    from hri_social_nav.files import BagOptions
    from hri_social_nav.people.model import Scene


def add_input_arguments(parser: argparse.ArgumentParser, metavar: str = 'TRACKS') -> None:
    parser.add_argument(
        'tracks',
        metavar=metavar,
        type=Path,
        help='CSV with t, id, x, y; an ETH/UCY file; a rosbag2 folder, .mcap, .db3 or ROS 1 .bag',
    )
    parser.add_argument('--fps', type=float, help='frames a second, for tables that count frames')
    add_bag_arguments(parser)


def add_bag_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group('bags', 'What is left out is found in the bag.').add_argument
    add('--topic', action='append', default=[], help='topic of people; repeat it for each tracker')
    add('--fixed-frame', metavar='FRAME', help='frame of the tracks')
    add('--robot-frame', metavar='FRAME', help="the robot's frame")
    add('--tf-topic', metavar='TOPIC', default='', help="TF, in a bag with several robots'")
    add('--odom-topic', metavar='TOPIC', default='', help="the robot's pose, if TF lacks it")
    add(
        '--msg-path',
        metavar='FOLDER',
        type=Path,
        action='append',
        default=[],
        help='where to find .msg files, for a bag that stores no definitions',
    )
    add(
        '--param',
        metavar='NAME=VALUE',
        action='append',
        default=[],
        help="one of the nodes' tracking parameters, such as min_certainty=0.5",
    )


def bag_options(arguments: argparse.Namespace) -> BagOptions:
    from hri_social_nav.files import BagOptions

    frames = {'fixed_frame': arguments.fixed_frame, 'robot_frame': arguments.robot_frame}
    parameters = dict(map(_parameter, arguments.param))
    return BagOptions(
        topics=tuple(arguments.topic),
        tf_topic=arguments.tf_topic,
        odom_topic=arguments.odom_topic,
        msg_paths=tuple(arguments.msg_path),
        parameters=parameters | {name: frame for name, frame in frames.items() if frame},
    )


def read_input(arguments: argparse.Namespace, path: Path | None = None) -> list[Scene]:
    """Read `path`, or else the positional argument, with the options given."""
    from hri_social_nav.files import read_scenes

    return read_scenes(path or arguments.tracks, fps=arguments.fps, bag=bag_options(arguments))


def _parameter(assignment: str) -> tuple[str, Any]:
    from dataclasses import fields

    import yaml

    from hri_social_nav.messages.settings import FeedSettings
    from hri_social_nav.setting import checked_value

    name, _, text = assignment.replace(':=', '=').partition('=')
    settings = {setting.name: setting for setting in fields(FeedSettings)}
    if name not in settings:
        raise InputError(f'--param {name} is unknown. Use one of {", ".join(settings)}.')
    try:
        return name, checked_value(settings[name], yaml.safe_load(text))
    except yaml.YAMLError:
        raise InputError(f'--param {name}: write the value as in a parameter file.') from None
