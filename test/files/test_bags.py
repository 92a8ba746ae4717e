import csv
import sys
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip('rosbags')

from rosbags.typesys import get_types_from_msg
from support.bags import make, messages_of, passes, write_bag, write_messages

from hri_social_nav.errors import InputError
from hri_social_nav.files import BagOptions, read_scenes, survey_bag
from hri_social_nav.files.bags.definitions import KNOWN, standard_types
from hri_social_nav.files.bags.writer import MessageMaker, planar_transform
from hri_social_nav.pipeline.message_parts import header, point, pose

SCENE = passes(seconds=3)
MESSAGES = messages_of(SCENE)
PEOPLE = [each for each in MESSAGES if each[0] == '/people']
TF = [each for each in MESSAGES if each[0] == '/tf']


def track(scene, name):
    rows = scene.who == scene.ids.index(name)
    return np.column_stack([scene.t[rows], scene.states[rows, :2]])


def assert_true_tracks(scene, names=SCENE.ids):
    assert set(scene.ids) == set(names)
    for name in names:
        np.testing.assert_allclose(track(scene, name) - (1000, 0, 0), track(SCENE, name), atol=1e-5)


def in_frame(messages, frame):
    return [(topic, t, replace(m, header=header(make, t, frame))) for topic, t, m in messages]


def renamed(messages, topic):
    return [(topic, t, message) for _, t, message in messages]


def odometry(topic):
    def message(t, stamped):
        at = stamped.transform.translation
        placed = make('geometry_msgs/msg/PoseWithCovariance', pose=pose(make, at.x, at.y))
        return make('nav_msgs/msg/Odometry', header=stamped.header, pose=placed)

    return [(topic, t, message(t, tf.transforms[0])) for _, t, tf in TF]


@pytest.fixture
def read(tmp_path):
    def read(messages, **options):
        path = tmp_path / f'bag{len(list(tmp_path.iterdir()))}'
        write_messages(path, sorted(messages, key=lambda each: each[1]))
        return read_scenes(path, bag=BagOptions(**options))

    return read


def test_every_format_gives_the_true_tracks(tmp_path):
    folder = write_messages(tmp_path / 'folder', MESSAGES)
    for path in [
        folder,
        folder / 'folder.db3',
        write_bag(tmp_path / 'bare.mcap', SCENE),
        write_messages(tmp_path / 'old.bag', MESSAGES),
        write_messages(tmp_path / 'humble', MESSAGES, definitions=False),
    ]:
        (scene,) = read_scenes(path)
        assert_true_tracks(scene)


def test_a_moving_sensor_with_late_tf_and_late_static_tf(read):
    def from_sensor(person, t):
        # The sensor is 0.2 m ahead of the robot's centre and looks left.
        x, y = person.position.x - 0.5 * (t - 1000) - 0.2, person.position.y
        return replace(person, position=point(make, y, -x))

    seen = [
        (topic, t, replace(m, people=[from_sensor(person, t) for person in m.people]))
        for topic, t, m in in_frame(PEOPLE, 'lidar')
    ]
    mount = planar_transform(make, header(make, 0, 'base_link'), 'lidar', (0.2, 0, np.pi / 2))
    late = [(topic, t + 0.25, message) for topic, t, message in TF]
    assert_true_tracks(*read([*seen, *late, ('/tf_static', 1002, mount)]))


@pytest.mark.parametrize('speed', [0.2, 1, 5])
def test_simulated_time_logged_on_the_wall_clock_with_a_pause(read, speed):
    logged = [(topic, 1.7e9 + t / speed + 60 * (t > 1001), m) for topic, t, m in MESSAGES]
    assert_true_tracks(*read(logged))


def test_a_restarted_simulation_is_a_second_scene(read):
    logged = [(topic, 1.7e9 + t + 5 * run, m) for run in (0, 1) for topic, t, m in MESSAGES]
    scenes = read(logged)
    assert [scene.name for scene in scenes] == ['1', '2']
    for scene in scenes:
        assert_true_tracks(scene)


def test_the_robot_from_odometry(read):
    assert_true_tracks(*read([*odometry('/wheels'), *PEOPLE]))
    both = [*odometry('/wheels'), *odometry('/ekf'), *PEOPLE]
    with pytest.raises(InputError, match=r'/ekf, /wheels\. Choose with --odom-topic'):
        read(both)
    assert_true_tracks(*read(both, odom_topic='ekf'))


def test_a_namespace_brings_its_own_tf(read):
    other = [
        ('/b/tf', t, planar_transform(make, header(make, t, 'odom'), 'base_link', (9, 9, 0)))
        for _, t, _ in TF
    ]
    assert_true_tracks(*read([*renamed(TF, '/a/tf'), *other, *renamed(PEOPLE, '/a/people')]))
    shared = [*renamed(TF, '/a/tf'), *other, *PEOPLE]
    with pytest.raises(InputError, match='several TF trees'):
        read(shared)
    assert_true_tracks(*read(shared, tf_topic='/a/tf'))


def test_two_trackers_are_listed_and_can_be_merged(read):
    messages = [*TF, *renamed(PEOPLE, '/front'), *renamed(PEOPLE, '/rear')]
    with pytest.raises(InputError, match=r'/front \(30 people_msgs/msg/People\), /rear.*--topic'):
        read(messages)
    assert_true_tracks(*read(messages, topics=('rear',)))
    assert len(read(messages, topics=('/front', '/rear'))[0].ids) == 3


def test_people_alone(read):
    assert_true_tracks(*read(in_frame(PEOPLE, 'world')), names=['wide', 'close'])


@pytest.mark.parametrize(
    ('messages', 'options', 'message'),
    [
        (TF, {}, r'no messages of tracked people. Its topics: /tf \(30'),
        (MESSAGES, {'topics': ('/humans',)}, 'no such topic as /humans. Candidates: /people'),
        (MESSAGES, {'topics': ('/tf',)}, 'people cannot be read'),
        (MESSAGES, {'parameters': {'robot_frame': 'base'}}, "no frame 'base'.*base_link, odom"),
        ([*TF, *in_frame(PEOPLE, 'lidar')], {}, "no transform from 'lidar' to 'odom'.*/tf_static"),
        (in_frame(PEOPLE, 'cam_optical_frame'), {}, 'only in the camera frame'),
        ([(topic, t, replace(m, people=[])) for topic, t, m in PEOPLE], {}, 'nobody is listed'),
    ],
)
def test_what_is_missing_is_named(read, messages, options, message):
    with pytest.raises(InputError, match=f'bag0: .*{message}'):
        read(messages, **options)


def test_one_bad_message_is_skipped_and_reported(read, caplog):
    assert_true_tracks(*read([*MESSAGES, ('/people', 1001.05, b'\0\1\0\0junk')]))
    assert '/people: 1 messages do not fit' in caplog.text


def test_a_layout_that_only_the_user_has(tmp_path, monkeypatch):
    monkeypatch.delenv('AMENT_PREFIX_PATH', raising=False)
    texts = {
        'PersonArray': 'std_msgs/Header header\nPerson[] people',
        'Person': 'geometry_msgs/Pose pose\nuint32 id',
    }
    folder = tmp_path / 'src/leg_tracker/msg'
    folder.mkdir(parents=True)
    store = standard_types('std_msgs/msg/Header')
    for name, text in texts.items():
        (folder / f'{name}.msg').write_text(text)
        store.register(get_types_from_msg(text, f'leg_tracker/msg/{name}'))
    own = MessageMaker(store)
    person = own('leg_tracker/msg/Person', pose=pose(own, 1, 2), id=7)
    message = own('leg_tracker/msg/PersonArray', header=header(own, 5, 'odom'), people=[person])
    bag = write_messages(tmp_path / 'bag', [('/legs', 5, message)], store=store, definitions=False)
    with pytest.raises(InputError, match=r'no definition of leg_tracker/msg/PersonArray.*msg-path'):
        read_scenes(bag)
    (scene,) = read_scenes(bag, bag=BagOptions(msg_paths=(tmp_path / 'src',)))
    assert track(scene, '7').tolist() == [[5, 1, 2]]


def test_every_known_layout_is_complete():
    for short in KNOWN:
        name = short.replace('/', '/msg/')
        store = standard_types(name)
        assert store.serialize_cdr(MessageMaker(store)(name), name)


@pytest.mark.parametrize('name', ['a.mcap', 'a.bag', 'a/a.db3'])
def test_damaged_bags_are_read_or_refused(tmp_path, name):
    path = tmp_path / name
    if path.suffix == '.mcap':
        write_bag(path, passes(seconds=1))
    else:
        write_messages(tmp_path / name.partition('/')[0], MESSAGES[:20])
    whole = path.read_bytes()
    for cut in (b'', whole[:100]):
        path.write_bytes(cut)
        with pytest.raises(InputError, match='cannot be read as a bag'):
            read_scenes(path)
    rng = np.random.default_rng(0)
    for at in rng.integers(len(whole), size=12):
        path.write_bytes(whole[:at] + rng.bytes(8) + whole[at + 8 :])
        try:
            assert all(np.isfinite(scene.states[:, :2]).all() for scene in read_scenes(path))
        except InputError as error:
            refusal = str(error)
            assert refusal.startswith(str(path))


def test_a_damaged_definition_of_tf(tmp_path):
    path = write_messages(tmp_path / 'a.bag', MESSAGES)
    path.write_bytes(path.read_bytes().replace(b'child_frame_id', b'child_frame_ix'))
    with pytest.raises(InputError, match=r'damaged message definition.*child_frame_id'):
        read_scenes(path)


def test_without_rosbags_the_remedy_is_given(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, 'rosbags', None)
    with pytest.raises(InputError, match=r'pip install .*rosbags'):
        read_scenes(tmp_path)


def test_a_survey_reports_instead_of_raising(tmp_path):
    good = survey_bag(write_messages(tmp_path / 'good', MESSAGES))
    assert (good.candidates, good.problem, good.player.with_robot) == (['/people'], '', 30)
    assert good.player.feed.health['/people'].kept == 60
    bad = survey_bag(write_messages(tmp_path / 'bad', TF))
    assert (list(bad.topics), bad.player) == (['/tf'], None)
    assert 'no messages of tracked people' in bad.problem


@pytest.mark.parametrize('name', ['.bag', '', '/2p_AA_FV_eng_1.db3'])
def test_the_real_ros4hri_bag(data, name):
    (scene,) = read_scenes(data / f'bags/ros4hri/2p_AA_FV_eng_1{name}')
    with (data / 'bags/ros4hri/2p_AA_FV_eng_1_expected.csv').open() as stream:
        rows = list(csv.DictReader(stream))
    assert scene.ids == ('eloek', 'ghfbv')
    for person in scene.ids:
        expected = [[float(row[key]) for key in 'txy'] for row in rows if row['id'] == person]
        ours = track(scene, person) - (1659537624.280279, 0, 0)
        np.testing.assert_allclose(ours, expected, atol=0.003)


def test_the_real_leg_bag_keeps_every_pose(data):
    from rosbags.highlevel import AnyReader

    path = data / 'bags/leg_tracker/positive_2_extracted.bag'
    with AnyReader([path]) as reader:
        messages = reader.messages(reader.topics['/leg_cluster_positions'].connections)
        arrays = [reader.deserialize(raw, each.msgtype) for each, _, raw in messages]
    poses = [(each.position.x, each.position.y) for array in arrays for each in array.poses]
    (scene,) = read_scenes(path)
    np.testing.assert_allclose(sorted(scene.states[:, :2].tolist()), sorted(poses), atol=1e-6)


@pytest.mark.parametrize(
    ('name', 'message'),
    [
        ('evo/nav2_turtlebot.mcap', 'no messages of tracked people.*/odom'),
        ('evo', 'without metadata.yaml'),
        ('ros4hri/1p_AA_eng_1', "no frame 'person_rorql'.*--topic: /humans/faces/tracked"),
        ('ros4hri/bag_1_engaged', "only in the camera frame 'default_cam'"),
    ],
)
def test_real_bags_that_lack_something(data, name, message):
    with pytest.raises(InputError, match=message):
        read_scenes(data / 'bags' / name)
