"""Read a path as a table or as a bag, importing only what that needs."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hri_social_nav.errors import InputError, naming
from hri_social_nav.files.options import BagOptions
from hri_social_nav.files.table import read_table
from hri_social_nav.people.model import Frame, Scene

if TYPE_CHECKING:
    from hri_social_nav.files.bags.player import Player
    from hri_social_nav.files.bags.survey import Survey

_NO_OPTIONS = BagOptions()
_EVERY_MESSAGE = {'max_rate': 1e9}

logger = logging.getLogger(__name__)


class Recording(NamedTuple):
    """An input as a stream.

    Attributes:
        path: Where it came from.
        frames: Each with its scene's name. A bag starts a new scene where its clock jumps back.
        duration: About how many seconds they cover.
        done: Tells the share of them that has been taken.
        fixed_frame: The name of their frame.
        robot_frame: The name of the robot's.
    """

    path: Path
    frames: Iterator[tuple[str, Frame]]
    duration: float
    done: Callable[[], float]
    fixed_frame: str = 'odom'
    robot_frame: str = 'base_link'


def read_scenes(
    path: str | Path, *, fps: float | None = None, bag: BagOptions = _NO_OPTIONS
) -> list[Scene]:
    """Read a table or a bag whole. `fps` turns a table's frame numbers into seconds."""
    path = Path(path)
    if not _is_bag(path, fps, bag):
        return read_table(path, fps)
    from hri_social_nav.files.bags.tracks import scenes_of

    bag = replace(bag, parameters={**_EVERY_MESSAGE, **bag.parameters})
    with open_recording(path, bag=bag) as recording:
        return scenes_of(recording.frames)


@contextmanager
def open_recording(
    path: Path, *, fps: float | None = None, bag: BagOptions = _NO_OPTIONS
) -> Iterator[Recording]:
    """The frames that live nodes would have seen. A bag is never in memory whole."""
    if not _is_bag(path, fps, bag):
        yield _table_recording(path, read_table(path, fps))
        return
    from hri_social_nav.files.bags.plan import make_plan
    from hri_social_nav.files.bags.player import Player
    from hri_social_nav.files.bags.reader import open_bag

    with ExitStack() as stack:
        with naming(path):
            opened = stack.enter_context(open_bag(path, bag.msg_paths))
            player = Player(opened, make_plan(opened, bag))
        settings = player.plan.settings
        yield Recording(
            path,
            _bag_frames(path, player),
            opened.duration,
            lambda: player.done,
            settings.fixed_frame,
            settings.robot_frame,
        )


def survey_bag(path: Path, bag: BagOptions = _NO_OPTIONS) -> Survey:
    """A bag's topics and candidates, and the feed's health after playing it."""
    if not _is_bag(path, None, _NO_OPTIONS):
        raise InputError(f'{path}: is not a bag. Give a rosbag2 folder, .mcap, .db3 or .bag.')
    from hri_social_nav.files.bags.survey import survey

    with naming(path):
        return survey(path, bag)


def _is_bag(path: Path, fps: float | None, bag: BagOptions) -> bool:
    """Also refuses the options of the other kind of input."""
    with naming(path):
        if not path.exists():
            raise InputError('does not exist. Check the path.')
        if not path.is_dir() and path.suffix not in ('.mcap', '.db3', '.bag'):
            if bag != _NO_OPTIONS:
                raise InputError('is a table. Leave out the options for bags.')
            return False
        if fps is not None:
            raise InputError('is a bag, which has its own stamps. Leave out --fps.')
        require_rosbags()
    return True


def require_rosbags() -> None:
    """Say how to get the one dependency that rosdep cannot install."""
    if find_spec('rosbags') is None:
        raise InputError(
            'bags need the rosbags library, which only pip has: run `pip install --user rosbags`, '
            'with --break-system-packages on Ubuntu 24.04 and later.'
        )


def _bag_frames(path: Path, player: Player) -> Iterator[tuple[str, Frame]]:
    from hri_social_nav.files.bags import findings

    number, last = 1, -math.inf
    with naming(path):
        for frame in player.frames():
            number += frame.t <= last
            last = frame.t
            yield str(number), frame
        if problem := findings.why_nobody(player):
            raise InputError(problem)
    logger.info('%s: %s', path, findings.choices(player))
    for loss in findings.losses(player):
        logger.warning('%s: %s.', path, loss)


def _table_recording(path: Path, scenes: list[Scene]) -> Recording:
    from hri_social_nav.people.playback import frames

    duration = float(sum(scene.t[-1] - scene.t[0] for scene in scenes))
    played = 0.0

    def named_frames() -> Iterator[tuple[str, Frame]]:
        nonlocal played
        for scene in scenes:
            offset = played - scene.t[0]
            for frame in frames(scene):
                played = frame.t + offset
                yield scene.name, frame

    return Recording(path, named_frames(), duration, lambda: played / max(duration, 1e-9))
