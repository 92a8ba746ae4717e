import numpy as np
import pytest

from hri_social_nav import InputError, SocialMap
from hri_social_nav.social_map import PaperSettings, Settings

NAN, INF = np.nan, np.inf
TWO = [[0, 0, 0, 0, 0], [2, 0, NAN, 0, 0]]


@pytest.mark.parametrize('settings', [Settings(), PaperSettings()])
@pytest.mark.parametrize('arguments', [([],), (np.empty((0, 5)), []), (TWO, [0, 0])])
def test_nobody_gives_an_empty_map(settings, arguments):
    for social_map in SocialMap(settings), SocialMap(settings).fit(TWO).fit(*arguments):
        assert social_map.bounds is None
        assert social_map.sociality([[0, 0]]).tolist() == [0]
        assert social_map.rasterize((0, 0), 0.1, (1, 2)).tolist() == [[0, 0]]
        assert not list(social_map.patches((0, 0), 0.1, (9, 9)))


def test_results_take_the_shape_of_the_question():
    social_map = SocialMap().fit(TWO)
    for shape in (), (0,), (3,), (3, 4):
        assert social_map.sociality(np.zeros((*shape, 2))).shape == shape
    assert social_map.sociality([]).shape == (0,)
    assert social_map.sociality([1e300, 0]) == 0
    assert social_map.rasterize((0, 0), 0.1, (0, 5)).shape == (0, 5)


@pytest.mark.parametrize(
    ('arguments', 'message'),
    [
        (([[0, 0, 0]],), r'people: has shape \(1, 3\). Give rows of x, y, yaw, vx, vy'),
        ((None,), 'people: has shape'),
        (([[0, 0, 0, 0, 0], [0]],), 'people: .* Give an array of numbers'),
        (([['a'] * 5],), 'people: .* Give an array of numbers'),
        (([*TWO, [NAN, 0, 0, 0, 0]],), 'people: row 2 .* only yaw may be NaN'),
        (([[0, 0, INF, 0, 0]],), 'people: row 0'),
        (([[0, 0, 0, NAN, 0]],), 'people: row 0'),
        (([[1e300, 0, 0, 0, 0]],), 'people: row 0'),
        ((np.zeros((5001, 5)),), 'past the limit of 5,000'),
        ((TWO, [1]), 'certainty: .* one value a person: 2'),
        ((TWO, [1, 1.5]), 'certainty: row 1 is 1.5. Give values from 0 to 1'),
        ((TWO, [NAN, 1]), 'certainty: row 0'),
        ((TWO, None, [[0, 1]]), 'bonds: .* Give rows of i, j, strength'),
        ((TWO, None, [[0, 2, 1]]), 'bonds: row 0 .* below 2'),
        ((TWO, None, [[-1, 1, 1]]), 'bonds: row 0'),
        ((TWO, None, [[0.5, 1, 1]]), 'bonds: row 0'),
        ((TWO, None, [[0, 1, NAN]]), 'bonds: row 0'),
    ],
)
def test_bad_people_are_refused_and_the_map_is_kept(arguments, message):
    social_map = SocialMap().fit(TWO)
    with pytest.raises(InputError, match=message):
        social_map.fit(*arguments)
    assert social_map.sociality([2, 0]) > 0.9


@pytest.mark.parametrize(
    ('window', 'message'),
    [
        (((0, NAN), 0.1, (5, 5)), 'origin: '),
        (((0, 0, 0), 0.1, (5, 5)), r'Give origin \(x, y\)'),
        (((0, 0), 0, (5, 5)), 'resolution: is 0'),
        (((0, 0), NAN, (5, 5)), 'resolution: is nan'),
        (((0, 0), 0.1, (5.5, 5)), r'whole \(rows, columns\)'),
        (((0, 0), 0.1, (-1, 5)), 'neither negative'),
        (((0, 0), 0.1, (10**6, 10**6)), 'past the limit of 100,000,000 cells'),
    ],
)
def test_bad_rasters_are_refused(window, message):
    for method in SocialMap().fit(TWO).rasterize, SocialMap().patches:
        with pytest.raises(InputError, match=message):
            method(*window)


def test_bad_points_and_settings_are_refused():
    with pytest.raises(InputError, match='points: has shape'):
        SocialMap().sociality([[0, 0, 0]])
    with pytest.raises(InputError, match='points: row 1'):
        SocialMap().sociality([[0, 0], [NAN, 0]])
    with pytest.raises(InputError, match=r'kernel_width: is 0. Give a value from 0.3 to 2'):
        Settings(kernel_width=0)
    with pytest.raises(InputError, match='gamma: is nan'):
        PaperSettings(gamma=NAN)
