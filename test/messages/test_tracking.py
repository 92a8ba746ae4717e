"""Who is who, and how they move, while the robot drives."""

from cmath import rect
from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.tracker_messages import send, send_people, send_tf, turned

from hri_social_nav.messages.feed import FeedSettings, PeopleFeed

TIMES = [10 + step / 10 for step in range(60)]


@pytest.fixture
def feed():
    return PeopleFeed(FeedSettings())


def place(feed, t, parent, child, point, yaw=0.0):
    send_tf(feed, t, parent, child, (point.real, point.imag, 0), turned(yaw))


def person(name, point):
    return name, point.real, point.imag


def speeds(frames):
    return np.concatenate([np.hypot(*frame.states[:, 3:].T) for frame in frames])


@pytest.mark.parametrize('name', ['a', ''])
def test_someone_standing_stays_still_while_the_robot_drives_and_turns(feed, name):
    def robot(t):
        return rect(1, t - 10), t - 10 + pi / 2

    send_tf(feed, 0, 'base_link', 'laser', (0.2, 0, 0.3), static=True)
    frames = []
    for t in TIMES:
        for then in (t - 0.08, t - 0.05, t - 0.02):
            place(feed, then, 'odom', 'base_link', *robot(then))
        centre, yaw = robot(t)
        seen = (4 + 1j - centre) / rect(1, yaw) - 0.2
        # The tracker's own velocity includes the robot's, and TF for the stamp comes later.
        assert send_people(feed, t, [(*person(name, seen), -1.0, 2.0)], 'laser') == []
        place(feed, t + 0.01, 'odom', 'base_link', *robot(t + 0.01))
        frames += feed.frames(t + 0.01)
    assert_allclose([frame.states[0, :2] for frame in frames], [[4, 1]] * 60, atol=0.002)
    assert speeds(frames).max() < 0.01
    last = frames[-1].robot
    assert abs(complex(last.vx, last.vy) - rect(1, last.yaw)) < 0.15


def test_a_velocity_in_the_map_frame_is_turned_and_believed(feed):
    place(feed, 10, 'map', 'odom', 5, pi / 2)
    place(feed, 10, 'odom', 'base_link', 0)
    [frame] = send_people(feed, 10, [('a', 5, 3, 0, 1)], 'map')
    assert_allclose(frame.states[0, [0, 1, 3, 4]], [3, 0, 1, 0], atol=1e-9)


@pytest.mark.parametrize('rate', [2.5, 10, 30])
@pytest.mark.parametrize('labels', ['none', 'same', 'index', 'ever new'])
def test_people_who_cross_or_walk_abreast_keep_their_ids(feed, labels, rate):
    rng, paths = np.random.default_rng(0), {}
    for step, t in enumerate(np.arange(0, 8, 1 / rate)):
        points = np.array([t - 4, t - 4 + 0.7j, 4 - t + 0.3j, (t - 4.5) * 1j, 3 + 3j])
        points += rng.normal(0, 0.03, (5, 2)) @ [1, 1j]
        names = {'none': [''] * 5, 'same': ['x'] * 5, 'index': '01234'}.get(
            labels, [f'{step}.{i}' for i in range(5)]
        )
        [frame] = send_people(feed, 10 + t, list(map(person, names, points[rng.permutation(5)])))
        for name, state in zip(frame.ids, frame.states, strict=True):
            paths.setdefault(name, set()).add(abs(points - complex(*state[:2])).argmin())
    assert sorted(map(sorted, paths.values())) == [[0], [1], [2], [3], [4]]


@pytest.mark.parametrize(('before', 'after'), [('a', 'a'), ('a', 'b'), ('', '')])
def test_a_short_occlusion_does_not_split_a_track(feed, before, after):
    rng, ids = np.random.default_rng(0), set()
    for t in TIMES:
        seen = person(
            before if t < 13 else after, complex(1.3 * t, 0) + complex(*rng.normal(0, 0.03, 2))
        )
        [frame] = send_people(feed, t, [] if 12 < t < 13.25 else [seen])
        assert abs(frame.states[0, 0] - 1.3 * t) < 0.3
        ids.add(frame.ids)
    assert ids == {(before or '1',)}


def test_an_id_that_returns_beside_its_successor_is_someone_else(feed):
    for t, people in zip(
        TIMES, [[('a', 0, 0)], [('b', 0, 0)], [('b', 0, 0), ('a', 3, 0)]], strict=False
    ):
        [frame] = send_people(feed, t, people)
    assert frame.ids == ('a', 'a#1')


def test_the_lost_expire_and_a_false_detection_goes_at_once(feed):
    counts = []
    for step, t in enumerate(TIMES):
        people = [('', 0, 0)] * (step < 20) + [('', 5, 5)] * (step == 5)
        counts.append(len(send_people(feed, t, people)[0].ids))
    assert (counts[5], counts[8], counts[30], counts[35]) == (2, 1, 1, 0)


@pytest.mark.parametrize('name', ['a', ''])
@pytest.mark.parametrize(('shift', 'turn'), [(0.12, 0), (0.3j, 0.05), (5 + 2j, 2)])
@pytest.mark.parametrize('source', ['base_link', 'odom', 'map', 'camera on the wall'])
@pytest.mark.parametrize('fixed', ['odom', 'map'])
def test_a_localisation_jump_is_neither_velocity_nor_a_new_person(fixed, source, shift, turn, name):
    feed, frames = PeopleFeed(FeedSettings(fixed_frame=fixed)), []
    for t in TIMES[:40]:
        origin, yaw = (shift, turn) if t > 12 else (0, 0)
        robot, walker = 0.5 * (t - 10), 4 + (t - 10) * 1j
        place(feed, t, 'map', 'odom', origin, yaw)
        place(feed, t, 'odom', 'base_link', robot)
        point = {'base_link': walker - robot, 'map': origin + rect(1, yaw) * walker}.get(
            source, walker
        )
        frames += send_people(feed, t, [person(name, point)], 'map' if ' ' in source else source)
    assert len({frame.ids for frame in frames}) == 1
    assert_allclose(speeds(frames[10:]), 1, atol=0.02)
    assert_allclose([np.hypot(*frame.robot[3:]) for frame in frames[10:]], 0.5, atol=0.02)


def test_reset_odometry_is_neither_velocity_nor_a_new_person(feed):
    frames = []
    for t in TIMES:
        place(feed, t, 'odom', 'base_link', *((7 + 3j, 1) if t < 12 else (0, 0)))
        frames += send_people(feed, t, [('', 2, 0), ('', 2, 1)], 'base_link')
    assert {frame.ids for frame in frames} == {('1', '2')}
    assert speeds(frames).max() < 0.01
    assert max(np.hypot(*frame.robot[3:]) for frame in frames) < 0.01


def test_a_row_of_people_who_jump_by_their_spacing_keep_their_ids(feed):
    for t in TIMES:
        [frame] = send_people(feed, t, [(str(i), i + (t > 12), 0) for i in range(4)])
        assert frame.ids == ('0', '1', '2', '3')
        assert frame.states[:, 0].tolist() == [i + (t > 12) for i in range(4)]
        assert speeds([frame]).max() < 0.01


def test_the_robot_is_no_person_but_someone_who_walks_into_it_is(feed):
    for t in TIMES:
        place(feed, t, 'odom', 'base_link', 0.3 * t)
        people = [('self', 0.3 * t, 0.05), ('robot', 0, 0), ('a', 3.9, t - 13)]
        assert send_people(feed, t, people)[0].ids == ('a',)
    assert feed.health['people'].dropped == {'the robot itself': 120}


def test_a_person_seen_by_two_trackers_counts_once_and_outlives_either(feed):
    frames = []
    for t in TIMES:
        if t < 13:
            frames += send_people(feed, t, [('1', t, 0), ('2', t, 0.7)], topic='legs')
        # The camera is slower, is 25 cm off, and uses an id of the other tracker for someone else.
        if round(t * 10) % 2:
            then = t - 0.15
            seen = [('', then + 0.25, 0.7), ('', then + 0.25, 0), ('1', 20, 5)]
            frames += send_people(feed, then, seen, now=t, topic='camera')
    assert all(np.diff([frame.t for frame in frames]) > 0)
    assert len({tuple(sorted(frame.ids)) for frame in frames[2:]}) == 1
    for frame in frames[10:]:
        states = dict(zip(frame.ids, frame.states, strict=True))
        assert len(states) == 3
        assert_allclose([states['1'][[1, 3]], states['2'][[1, 3]]], [[0, 1], [0.7, 1]], atol=0.05)


def test_fusion_takes_facing_from_whichever_tracker_has_it(feed):
    for t in TIMES[:3]:
        [frame] = send_people(feed, t, [('a', 1, 0)])
        send(feed, 'geometry_msgs/PoseArray', t, topic='poses', poses=[((1.2, 0), turned(2))])
    assert_allclose(frame.states, [[1.1, 0, 2, 0, 0]])


def test_two_people_taken_for_one_part_again(feed):
    for t in TIMES[:20]:
        [frame] = send_people(feed, t, [('a', 0, 0)])
        send_people(feed, t, [('b', t - 10, 0)], topic='other')
    assert frame.ids == ('a', 'b')


def test_a_noisy_detector_gives_one_still_track_a_person(feed):
    rng, frames = np.random.default_rng(0), []
    for t in TIMES:
        points = np.arange(1 if t < 13 else 9) * 2 + rng.normal(0, 0.1, (1 if t < 13 else 9, 2)) @ [
            1,
            1j,
        ]
        frames += send_people(feed, t, [person('', point) for point in points])
    assert len({name for frame in frames for name in frame.ids}) == 9
    assert np.percentile(speeds(frames[30:]), 95) < 0.4


@pytest.mark.parametrize('period', [0.02, 0.1, 0.4])
def test_the_robot_s_velocity_ignores_a_jump_between_two_messages(feed, period):
    stamps = iter(np.arange(9, 20, period))
    for t in TIMES:
        while (feed.transforms.newest or 0) < t + 0.05:
            then = float(next(stamps))
            place(feed, then, 'odom', 'base_link', 0.5 * then + 1.5j * (then > 12.01))
        [frame] = send_people(feed, t + 0.05, [])
        assert_allclose(frame.robot[3:], [0.5, 0], atol=0.15 if t < 11 else 0.02)
