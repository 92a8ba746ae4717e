import csv
from math import pi

import pytest
from numpy.testing import assert_allclose
from rosbags.highlevel import AnyReader
from support.tracker_messages import message, send, send_tf, turned

from hri_social_nav.messages.feed import FeedSettings, PeopleFeed

LIST, BODIES, PERSONS = 'hri_msgs/msg/IdsList', '/humans/bodies/tracked', '/humans/persons/tracked'


@pytest.fixture
def feed():
    feed = PeopleFeed(FeedSettings())
    send_tf(feed, 0, 'odom', 'camera', (1, 0, 1), static=True)
    return feed


def play(feed, start, steps, period=0.1, **frames):
    """Everyone walks along y at 1 m/s, each with a slightly different stamp."""
    out = []
    for step in range(steps):
        for i, (frame, x) in enumerate(frames.items()):
            t = start + step * period + i * 0.001
            send_tf(feed, t, 'camera', frame, (x, t - 10, 0), turned(pi / 2))
            out += feed.frames(t)
    return out


@pytest.mark.parametrize('period', [1 / 30, 0.1, 0.4])
def test_a_list_sent_once_gives_a_frame_for_each_round_of_tf(feed, period):
    assert send(feed, LIST, 0, '', now=10, topic=BODIES, ids=['a', 'b']) == []
    frames = play(feed, 10, 30, period, body_a=1, body_b=3, body_unlisted=5)
    assert [frame.ids for frame in frames] == [('a', 'b')] * 30
    y = 29 * period
    assert_allclose(frames[-1].states, [[2, y, pi / 2, 0, 1], [4, y, pi / 2, 0, 1]], atol=0.02)
    assert feed.frames(frames[-1].t + 1) == []


def test_someone_whose_frame_stops_does_not_hold_up_the_others(feed):
    send(feed, LIST, 10, topic=BODIES, ids=['a', 'b'])
    play(feed, 10, 10, body_a=1, body_b=3)
    frames = play(feed, 11, 20, body_a=1)
    assert len(frames) >= 18
    assert frames[-1].ids == ('a',)


def test_a_listed_person_without_a_frame_is_named_and_the_others_count(feed):
    send(feed, LIST, 10, topic=PERSONS, ids=['a', 'voice'])
    assert play(feed, 10, 5, person_a=1)[-1].ids == ('a',)
    assert "TF has no frame 'person_voice'" in feed.health[PERSONS].missing_transform


def test_an_empty_list_is_a_frame(feed):
    assert [frame.ids for frame in send(feed, LIST, 10, topic=BODIES, ids=[])] == [()]


def test_the_list_outlives_a_clock_jump(feed):
    send(feed, LIST, 20, topic=BODIES, ids=['a'])
    play(feed, 20, 5, body_a=1)
    feed.reset()
    assert len(play(feed, 10, 5, body_a=1)) == 5


def test_a_fresh_transform_is_no_fresh_sighting_when_confidence_says_so(feed):
    send(feed, LIST, 10, topic=PERSONS, ids=['a'])
    topic = '/humans/persons/a/location_confidence'
    kind = feed.detail_topics()[topic]
    feed.add_message(topic, kind, message(kind, data=0.5), 10)
    assert play(feed, 10, 3, person_a=1)[-1].certainty.tolist() == [0.5]
    assert list(feed.health) == [PERSONS]


def test_the_torso_is_preferred_to_the_head(feed):
    send(feed, LIST, 10, topic=PERSONS, ids=['a'])
    link = message('std_msgs/String', data='x')
    feed.add_message('/humans/persons/a/body_id', 'std_msgs/msg/String', link, 10)
    send_tf(feed, 10, 'camera', 'person_a', (2, 0, 0.7), turned(1.5))
    send_tf(feed, 10, 'camera', 'body_x', (2, 0, 0), turned(0.5))
    assert_allclose(feed.frames(10)[0].states[0, :3], [3, 0, 0.5])


def test_someone_listed_as_body_and_as_person_counts_once(feed):
    send(feed, LIST, 10, topic=BODIES, ids=['x'])
    send(feed, LIST, 10, topic=PERSONS, ids=['a'])
    assert {frame.ids for frame in play(feed, 10, 20, body_x=1, person_a=1.1)} == {('x',)}


def test_a_real_recording_gives_every_recorded_position(data):
    feed, rows = PeopleFeed(FeedSettings(fixed_frame='map')), []
    with AnyReader([data / 'bags/ros4hri/2p_AA_FV_eng_1.bag']) as bag:
        for link, t, raw in bag.messages():
            if link.topic == PERSONS:
                feed.add_message(PERSONS, link.msgtype, bag.deserialize(raw, link.msgtype), t / 1e9)
            elif link.topic.startswith('/tf'):
                feed.add_transforms(bag.deserialize(raw, link.msgtype), 'static' in link.topic)
            for frame in feed.frames(t / 1e9):
                rows += zip(frame.ids, frame.states[:, :2], strict=True)
    with (data / 'bags/ros4hri/2p_AA_FV_eng_1_expected.csv').open() as file:
        expected = list(csv.DictReader(file))
    for name in ('eloek', 'ghfbv'):
        recorded = [(float(row['x']), float(row['y'])) for row in expected if row['id'] == name]
        assert_allclose([point for who, point in rows if who == name], recorded, atol=1e-3)


def test_a_short_bag_may_loop_without_a_clock(feed):
    send(feed, LIST, 0, now=900, topic=BODIES, ids=['a', 'late'])
    frames = []
    for step in range(120):
        t = 10 + step % 60 / 10
        for name in ['a', 'late'][: 1 + (t > 14)]:
            send_tf(feed, t, 'camera', f'body_{name}', (len(name), 0, 0))
        frames += feed.frames(900 + step / 10)
        if step == 75:
            assert (frames[-1].t, frames[-1].ids) == (907.5, ('a',))
    assert frames[-1].ids == ('a', 'late')
