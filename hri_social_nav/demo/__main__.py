"""Play a scene to both nodes, print their verdicts and draw what they published."""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

import numpy as np
from tqdm import tqdm

from hri_social_nav.demo import scenes
from hri_social_nav.demo.audience import LEGEND, Audience
from hri_social_nav.demo.player import EPOCH, Player
from hri_social_nav.demo.stage import Stage
from hri_social_nav.errors import InputError
from hri_social_nav.files import read_scenes
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline.grids import Geometry
from hri_social_nav.pipeline.settings import SILENCE
from hri_social_nav.reports.animation import write_animation, write_still
from hri_social_nav.reports.canvas import Bounds, Canvas, Sketch
from hri_social_nav.reports.scene_picture import bounds_around

_PICTURE_STEP = 0.2
_LAG = 0.09  # Seconds given to the nodes before a picture is taken.


def _empty_map(bounds: Bounds) -> Geometry:
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    cell = max(0.05, max(width, height) / 600)
    return Geometry(*bounds[:2], cell, math.ceil(height / cell), math.ceil(width / cell))


def perform(frames: list[Frame]) -> tuple[list[Sketch], list[dict[str, str]]]:
    """Run the nodes on the frames in real time: sketches of their output, and their verdicts."""
    places = [frame.states[:, :2] for frame in frames]
    places += [np.array([frame.robot[:2]]) for frame in frames if frame.robot]
    bounds = bounds_around(np.vstack(places), margin=2.0)
    with Stage() as stage:
        for name in ('social_costmap', 'encounter_monitor'):
            stage.start(name, use_sim_time=True)
        player, audience = Player(stage), Audience(stage)
        player.send_map(_empty_map(bounds))
        player.wait_for_nodes(2)
        stage.wait(lambda: audience.grid.grids, 'the global grid')
        sketches, due, t = [], EPOCH, EPOCH
        for t, frame in tqdm(player.play(frames), 'Playing', len(frames), disable=None):
            if t >= due:
                due = t + _PICTURE_STEP - 0.01
                stage.spin(_LAG)
                sketches.append(audience.sketch(frame, bounds))
        player.send_clock(t + SILENCE + 0.5)
        stage.spin(0.5)
        return sketches, list(audience.verdicts.values())


def _print_verdicts(verdicts: list[dict[str, str]], start: float) -> None:
    print(f'{"person":20}{"verdict":14}{"alarm":10}reason')
    for row in verdicts:
        alarm = row['alarm_t'] and f'{float(row["alarm_t"]) - EPOCH + start:.1f} s'
        print(f'{row["id"]:20}{row["verdict"]:14}{alarm:10}{row["reason"]}'.rstrip())
    if not verdicts:
        print('Nobody approached the robot.')


def main() -> int:
    """Run the demo."""
    parser = argparse.ArgumentParser(prog='make demo', description=__doc__)
    parser.add_argument('tracks', nargs='?', type=Path, help='play 30 s of these tracks')
    parser.add_argument('--output', type=Path, required=True, help='folder for the pictures')
    arguments = parser.parse_args()
    try:
        tracks = arguments.tracks
        frames = scenes.excerpt(read_scenes(tracks)[0]) if tracks else scenes.generated()
    except (InputError, OSError) as error:
        parser.exit(2, f'{error}\n')
    sketches, verdicts = perform(frames)
    _print_verdicts(verdicts, frames[0].t)
    canvas = Canvas(LEGEND, 'grid value / 100')
    film, still = arguments.output / 'demo.gif', arguments.output / 'demo.png'
    step = max((frames[-1].t - frames[0].t) / len(sketches), _PICTURE_STEP)
    write_animation(film, map(canvas.draw, tqdm(sketches, 'Drawing', disable=None)), step)
    write_still(still, canvas.draw(max(sketches, key=lambda each: len(each.lines))))
    print(f'\nDrew {film} and {still}')
    return 0


if __name__ == '__main__':
    sys.exit(main())
