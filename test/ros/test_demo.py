import subprocess
import sys

import pytest
from PIL import Image

pytest.importorskip('rclpy', reason='needs ROS 2: run `make test`')


def demo(*arguments):
    command = [sys.executable, '-m', 'hri_social_nav.demo', *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_generated_scene(tmp_path):
    done = demo('--output', tmp_path)
    assert done.returncode == 0, done.stderr
    verdicts = {line[:20].strip(): line[20:44].split() for line in done.stdout.splitlines()}
    assert verdicts['steps aside'] == ['satisfied']
    verdict, alarm, _ = verdicts['walks straight on']
    assert verdict == 'violated'
    assert float(alarm) < 10, 'they would collide at 11 s'
    assert 'talker 1' not in verdicts
    with Image.open(tmp_path / 'demo.gif') as film:
        assert film.n_frames > 30


def test_tracks_without_a_robot_get_a_parked_one(data):
    from hri_social_nav.demo.scenes import excerpt
    from hri_social_nav.files import read_scenes

    frames = excerpt(read_scenes(data / 'eth-ucy/students03_tracks.csv')[0])
    assert frames[-1].t - frames[0].t == pytest.approx(30, abs=0.5)
    (robot,) = {frame.robot for frame in frames}
    assert robot.vx == robot.vy == 0


def test_bad_tracks(tmp_path):
    done = demo(tmp_path / 'absent.csv', '--output', tmp_path)
    assert done.returncode == 2
    assert 'absent.csv' in done.stderr
