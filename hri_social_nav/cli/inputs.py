"""The arguments of every command that reads tracks."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hri_social_nav.people.model import Scene


def add_input_arguments(parser: argparse.ArgumentParser, metavar: str = 'TRACKS') -> None:
    parser.add_argument(
        'tracks',
        metavar=metavar,
        type=Path,
        help='CSV with t, id, x, y; an ETH/UCY file; a rosbag2 folder, .mcap, .db3 or ROS 1 .bag',
    )
    parser.add_argument('--fps', type=float, help='frames a second, for tables that count frames')


def read_input(arguments: argparse.Namespace, path: Path | None = None) -> list[Scene]:
    """Read `path`, or else the positional argument, with the options given."""
    from hri_social_nav.files import read_scenes

    return read_scenes(path or arguments.tracks, fps=arguments.fps)
