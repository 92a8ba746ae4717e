import pickle
from dataclasses import replace

import numpy as np
import pytest
from support.actors import during, record, stands, talkers, walks

from hri_social_nav.groups import GroupTracker
from hri_social_nav.people.model import Frame
from hri_social_nav.people.playback import frames
from hri_social_nav.pipeline.mapping import Mapping

PAIR = {'a': walks(0j, 1.2), 'b': walks(0.7j, 1.2)}
SENSORS = [
    pytest.param({'rate': 30, 'noise': 0.03}, id='30 Hz'),
    pytest.param({'rate': 30, 'noise': 0.03, 'velocity': True}, id='30 Hz with velocity'),
    pytest.param({'rate': 10, 'noise': 0.05}, id='noisy 10 Hz'),
    pytest.param({'rate': 2.5, 'noise': 0.02, 'velocity': True}, id='2.5 Hz'),
    pytest.param({'rate': 0.25, 'noise': 0.02}, id='4 s apart'),
]
sensors = pytest.mark.parametrize('sensor', SENSORS)


def follow(scene):
    tracker = GroupTracker()
    return [(frame.t, tracker.update(frame)) for frame in frames(scene)]


def outcomes(scene, since=0.0):
    """Every distinct result from a time on, such as '1:ab 2:cd'."""
    return {
        ' '.join(f'{number}:{"".join(sorted(ids))}' for number, ids in grouping.groups.items())
        for t, grouping in follow(scene)
        if t >= since
    }


def strengths(scene):
    return np.array([(t, grouping.bonds[:, 2].sum()) for t, grouping in follow(scene)]).T


def frame_of(t, ids, states):
    count = len(ids)
    return Frame(t, tuple(ids), np.reshape(states, (count, 5)), np.ones(count), np.full(count, t))


def random_crowd(rng, count, side):
    return rng.uniform(-1, 1, (count, 5)) * (side / 2, side / 2, np.pi, 0.3, 0.3)


@sensors
@pytest.mark.parametrize('distance', [0.6, 1.2, 2.0, 2.3])
def test_a_conversation_is_one_steady_group(sensor, distance):
    assert outcomes(record(talkers(distance), 12, **sensor), since=0.5) == {'1:ab'}


@sensors
@pytest.mark.parametrize('distance', [0.5, 1.0, 2.0])
def test_back_to_back_is_never_bonded(sensor, distance):
    scene = record({'a': stands(0j, np.pi), 'b': stands(distance, 0.0)}, 12, **sensor)
    assert not strengths(scene)[1].any()


def test_one_turned_back_is_enough_to_tell():
    def pair(yaw):
        return record({'a': stands(0j, yaw), 'b': stands(1.0, np.nan)}, 3)

    assert outcomes(pair(0.0)) == {'1:ab'}
    assert outcomes(pair(np.pi)) == {''}


def test_facing_that_comes_and_goes_is_remembered():
    scene = record({'a': stands(0j, np.pi), 'b': stands(0.8, 0.0)}, 10)
    scene.states[scene.t % 1 > 0.15, 2] = np.nan
    assert outcomes(scene) == {''}


@sensors
@pytest.mark.parametrize('yaw', [True, False])
def test_two_who_walk_together_are_one_steady_group(sensor, yaw):
    assert outcomes(record(PAIR, 12, yaw=yaw, **sensor), since=0.5) == {'1:ab'}


@sensors
@pytest.mark.parametrize('speed', [0.5, 1.3])
@pytest.mark.parametrize(
    ('distance', 'yaw', 'side'), [(2, True, 0), (1.2, True, 0.7), (1, False, 0.6)]
)
def test_a_passer_by_neither_joins_nor_breaks_a_conversation(sensor, speed, distance, yaw, side):
    start, velocity = (side * 1j - 8 * speed, speed) if side else (-8j * speed, speed * 1j)
    actors = talkers(distance) | {'c': walks(start, velocity)}
    assert outcomes(record(actors, 14, yaw=yaw, **sensor), since=1) == {'1:ab'}


@sensors
@pytest.mark.parametrize('speed', [-1.2, 0.6, 1.8])
def test_meeting_or_overtaking_a_pair_is_not_joining_it(sensor, speed):
    actors = PAIR | {'c': walks(1.4j + 8 * (1.2 - speed), speed)}
    assert outcomes(record(actors, 14, **sensor), since=0.5) == {'1:ab'}


@pytest.mark.parametrize('rate', [10, 30])
def test_a_walker_first_detected_beside_a_group_does_not_join(rate):
    actors = talkers(1.0) | {'c': during(3, 9, walks(0.7j - 3.9, 1.2))}
    assert outcomes(record(actors, 6, rate, noise=0.03, yaw=False), since=1) == {'1:ab'}


@sensors
@pytest.mark.parametrize('distance', [0.7, 1.2])
def test_two_who_walk_up_to_each_other_are_soon_a_group_without_facing(sensor, distance):
    actors = {'a': walks(-6, 1.2, stop=5), 'b': walks(6 + distance, -1.2, stop=5)}
    scene = record(actors, 14, yaw=False, **sensor)
    t, strength = strengths(scene)
    assert not strength[t < 6].any()
    assert outcomes(scene, since=9.5) == {'1:ab'}


@pytest.mark.parametrize('rate', [2.5, 10, 30])
def test_a_short_pause_beside_someone_is_not_joining_them(rate):
    def pauses(t):
        return 0.8j + 1.2 * (min(t, 5) + max(t - 7, 0) - 5), 0.0

    scene = record({'a': stands(0j, 0.0), 'b': pauses}, 12, rate, noise=0.02, yaw=False)
    assert outcomes(scene) == {''}


@sensors
@pytest.mark.parametrize(('count', 'spacing'), [(2, 0.7), (2, 1.1), (4, 0.8)])
def test_companions_who_stop_side_by_side_stay_a_group(sensor, count, spacing):
    actors = {str(k): walks(k * spacing * 1j, 1.2, stop=6) for k in range(count)}
    (outcome,) = outcomes(record(actors, 24, **sensor), since=3)
    assert outcome.endswith(':' + ''.join(actors))


@sensors
def test_strangers_who_stop_side_by_side_are_no_group(sensor):
    actors = {'a': stands(0j, 0.0), 'b': walks(1j - 6, 1.2, stop=5)}
    assert outcomes(record(actors, 17, **sensor)) == {''}


@sensors
def test_companions_who_turn_their_backs_on_each_other_part(sensor):
    def turns(side):
        return lambda t: (0.4j * side + 1.2 * min(t, 6), side * np.pi / 2 * (t > 10))

    scene = record({'a': turns(1), 'b': turns(-1)}, 14, **sensor)
    assert outcomes(scene, since=1) == {'1:ab', ''}
    assert outcomes(scene, since=12) == {''}


@pytest.mark.parametrize(('count', 'radius'), [(3, 1.15), (4, 1.0), (6, 1.1), (8, 1.2)])
def test_a_circle_is_one_group(count, radius):
    angles = 2 * np.pi * np.arange(count) / count
    actors = {str(k): stands(-radius * np.exp(1j * a), a) for k, a in enumerate(angles)}
    assert outcomes(record(actors, 3), since=1) == {'1:' + ''.join(actors)}


def test_neighbouring_conversations_stay_apart():
    actors = talkers(1.0) | {'c': stands(1.2, 0.0), 'd': stands(2.2, np.pi)}
    assert outcomes(record(actors, 5, noise=0.02)) == {'1:ab 2:cd'}


def test_a_group_keeps_its_number_while_members_come_and_go():
    actors = talkers(1.2) | {'c': walks(5.7j, -1j, stop=5)}
    actors['a'] = during(0, 10, actors['a'])
    scene = record(actors, 14)
    assert outcomes(scene) == {'1:ab', '1:abc', '1:bc'}


@pytest.mark.parametrize('rate', [10, 30])
@pytest.mark.parametrize(
    'second',
    [
        pytest.param(walks(7.0, -1.0, stop=5), id='arrives'),
        pytest.param(during(5, 99, stands(2.0, np.pi)), id='appears'),
        pytest.param(lambda t: (2.0, np.pi * (t >= 5)), id='turns round'),
    ],
)
def test_a_bond_fades_in_within_seconds(rate, second):
    t, strength = strengths(record({'a': stands(0j, 0.0), 'b': second}, 9, rate, noise=0.01))
    assert not strength[t < 5].any()
    assert strength[t >= 7].min() > 0.8
    assert np.abs(np.diff(strength)).max() <= 1.001 / rate


@pytest.mark.parametrize(
    'second',
    [
        pytest.param(lambda t: (2.0, np.pi * (t < 2)), id='turns away'),
        pytest.param(lambda t: (2.0 + 4 * max(t - 2, 0), np.pi), id='runs off'),
        pytest.param(during(0, 2, stands(2.0, np.pi)), id='vanishes'),
    ],
)
def test_shared_space_fades_out_of_the_map(second):
    mapping = Mapping()
    scene = record({'a': stands(0j, 0.0), 'b': second}, 5, rate=20)
    gap = [mapping.update(frame).social_map.sociality([[1.2, 0.0]])[0] for frame in frames(scene)]
    assert gap[0] > gap[-1] + 0.1
    assert np.abs(np.diff(gap)).max() < 0.08
    assert not len(follow(scene)[-1][1].bonds)


def test_the_order_of_rows_and_the_place_on_earth_do_not_matter():
    rng = np.random.default_rng(0)
    ids, states = np.array([f'p{k}' for k in range(40)]), random_crowd(rng, 40, 9)
    plain, other = GroupTracker(), GroupTracker()
    for t in np.arange(30) / 5:
        states[:, :2] += states[:, 3:] / 5
        here = np.flatnonzero(rng.random(40) < 0.95)
        shuffled = rng.permutation(here)
        x, y, yaw, vx, vy = states[shuffled].T
        turned = np.column_stack([5e5 - y, 5e6 + x, yaw + np.pi / 2, -vy, vx])
        one = plain.update(frame_of(t, ids[here], states[here]))
        two = other.update(frame_of(t, ids[shuffled], turned))
        assert set(map(frozenset, one.groups.values())) == set(map(frozenset, two.groups.values()))
        np.testing.assert_array_equal(
            here[one.bonds[:, :2].astype(int)], shuffled[two.bonds[:, :2].astype(int)]
        )
        np.testing.assert_allclose(one.bonds[:, 2], two.bonds[:, 2], atol=1e-6)
    assert len(one.groups) > 2


def test_memory_is_flat_under_ever_new_ids():
    states = random_crowd(np.random.default_rng(0), 20, 6)
    tracker, sizes = GroupTracker(), []
    for step in range(600):
        ids = [f'{k}-{(step + k) // 20:04}' for k in range(20)]
        tracker.update(frame_of(step / 10, ids, states))
        sizes.append(len(pickle.dumps(tracker)))
    assert max(sizes[300:]) <= 1.02 * max(sizes[:100])


def test_a_crush_on_one_spot_has_few_bonds():
    grouping = GroupTracker().update(frame_of(0, [*map(str, range(500))], np.zeros((500, 5))))
    assert 0 < len(grouping.bonds) <= 13 * 500


def test_empty_frames_repeated_stamps_and_a_clock_that_jumps_back():
    talking = next(frames(record(talkers(1.5), 1)))
    apart = replace(talking, t=-9.0, states=talking.states * (-1, 1, 1, 1, 1))
    tracker = GroupTracker()
    assert tracker.update(frame_of(-1, [], [])).bonds.shape == (0, 3)
    assert tracker.update(talking).groups == tracker.update(talking).groups == {1: ('a', 'b')}
    after = tracker.update(apart)
    assert (after.groups, len(after.bonds)) == ({}, 0)
