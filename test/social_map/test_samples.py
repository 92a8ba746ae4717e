"""Shared space in the training set."""

import numpy as np
import pytest

from hri_social_nav import SocialMap

NAN, PI = np.nan, np.pi
WINDOW = (-5, -3), 0.1, (60, 100)


def pair(distance=2.0, turn=0.0, speed=0.0):
    """Two people about the origin, each turned from the other by `turn`."""
    return [[-distance / 2, 0, turn, speed, 0], [distance / 2, 0, PI - turn, -speed, 0]]


def gap(people, **options):
    return float(SocialMap().fit(people, **options).sociality([0, 0]))


def largest_jump(maps):
    return np.abs(np.diff([social_map.rasterize(*WINDOW) for social_map in maps], axis=0)).max()


def test_the_gap_in_a_conversation_is_costly_and_back_to_back_is_passable():
    line = np.linspace([-1, 0], [1, 0], 41)
    assert SocialMap().fit(pair()).sociality(line).min() > 0.8
    assert gap(pair(turn=PI)) < 0.4


def test_only_those_who_stand_facing_each_other_share_space_by_default():
    assert gap(pair(3.4)) > gap(pair(3.4), bonds=[]) + 0.15
    one_turned_away = [[-1.7, 0, 0, 0, 0], [1.7, 0, 0, 0, 0]]
    for strangers in (
        pair(3.4, PI / 2),
        pair(3.4, NAN),
        pair(3.4, speed=1),
        pair(6),
        one_turned_away,
    ):
        assert gap(strangers) == gap(strangers, bonds=[])


def test_a_given_bond_fills_the_gap_of_people_with_unknown_facing():
    people = pair(turn=NAN)
    assert gap(people) < 0.45
    assert gap(people, bonds=[[0, 1, 1]]) > gap(people) + 0.25
    assert gap(people, bonds=[[1, 0, 1]]) == pytest.approx(gap(people, bonds=[[0, 1, 1]]))
    assert gap(people, bonds=[[0, 1, 0]]) == gap(people)


def test_a_bond_is_no_surer_than_its_more_doubtful_member():
    alone = gap(pair()[:1])
    assert gap(pair(), certainty=[1, 0], bonds=[[0, 1, 1]]) == alone
    assert alone < gap(pair(), certainty=[1, 0.5]) < gap(pair())


def test_a_bond_fades_without_jumps():
    people = pair(4, NAN)
    maps = (SocialMap().fit(people, bonds=[[0, 1, level]]) for level in np.linspace(0, 1, 51))
    assert largest_jump(maps) < 0.02


@pytest.mark.parametrize(
    'scenes',
    [
        [pair(distance) for distance in np.arange(0, 5.5, 0.01)],
        [pair(3.4, turn) for turn in np.arange(0, 1, 0.01)],
        [pair(3.4, speed=speed) for speed in np.arange(0, 0.7, 0.01)],
    ],
    ids=['walking apart', 'turning away', 'setting off'],
)
def test_a_conversation_ends_without_jumps(scenes):
    assert largest_jump(SocialMap().fit(people) for people in scenes) < 0.03
