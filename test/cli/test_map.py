import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from hri_social_nav.reports.canvas import ROBOT
from hri_social_nav.reports.scene_picture import LEGEND


@pytest.fixture
def tracks(tmp_path):
    """Scene `talk`: a conversation and a robot, from 0 s. Scene `alone`: one walker, from 10 s."""
    rows = ['encounter,t,id,x,y,yaw']
    for t in np.arange(10) / 5:
        rows += [f'talk,{t},$a_$,0,0,0', f'talk,{t},b,2,0,3.14', f'talk,{t},robot,{t},-2,0']
        rows += [f'alone,{10 + t},a,{t},0,0']
    path = tmp_path / 'tracks.csv'
    path.write_text('\n'.join(rows))
    return path


def shown(path):
    """The names of the things in the plot, the legend left out."""
    pixels = np.asarray(Image.open(path).convert('RGB'))[:-40] / 255
    colours = LEGEND | {'robot': ROBOT}
    return {
        name
        for name, colour in colours.items()
        if (np.abs(pixels - to_rgb(colour)).max(axis=2) < 0.05).sum() > 20
    }


def test_a_still_shows_zones_group_and_robot(cli, tracks, tmp_path):
    done = cli('map', tracks, '--at', 1, '-o', tmp_path / 'talk.png')
    assert done.stdout == ''
    assert "encounter 'talk', one of 2" in done.stderr
    assert shown(tmp_path / 'talk.png') == {*LEGEND, 'robot'}


def test_the_time_chooses_the_scene(cli, tracks, tmp_path):
    cli('map', tracks, '--at', 11, '-o', tmp_path / 'alone.png')
    assert not shown(tmp_path / 'alone.png') & {'group', 'robot'}


@pytest.mark.parametrize('name', ['film.gif', 'film.png'])
def test_an_animation_plays_in_real_time(cli, tracks, tmp_path, name):
    done = cli('map', tracks, '--encounter', 'talk', '--start', 1, '-o', tmp_path / name)
    assert '5/5' in done.stderr
    with Image.open(tmp_path / name) as film:
        assert (film.n_frames, film.info['duration']) == (5, 200)
    assert shown(tmp_path / name) >= {'group', 'robot'}


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        (['--at', '50'], 'run from 0.000 to 11.800 s'),
        (['--at', 'nan'], 'no tracks at the time asked for'),
        (['--start', '3', '--end', '4'], 'no tracks at the time asked for'),
        (['--at', '1', '--end', '4'], 'one or the other'),
        (['--encounter', 'x'], "no encounter 'x'"),
        (['-o', 'film.mp4'], 'End the name in .png or .gif'),
    ],
)
def test_refusals_leave_the_old_picture(cli, tracks, tmp_path, options, message):
    old = tmp_path / 'old.png'
    old.write_text('old')
    assert message in cli('map', tracks, '-o', old, *options, status=2).stderr
    assert old.read_text() == 'old'
