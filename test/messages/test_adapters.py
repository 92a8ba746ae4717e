from math import cos, nan, pi, sin

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.tracker_messages import OPTICAL, header, send, send_tf, turned

from hri_social_nav.messages.adapters import ADAPTERS, supports
from hri_social_nav.messages.feed import FeedSettings, PeopleFeed

T = 100.0
AT, GOING, YAW = (2.0, 1.0, 0.0), (0.5, -0.25, 0.0), 0.7
POSE = (AT, turned(YAW))
SPENCER = {'track_id': 7, 'is_matched': True, 'pose': [POSE], 'twist': [[GOING]]}
ZED = {'label': 'Person', 'label_id': 7, 'confidence': 80, 'position': AT, 'tracking_state': 1}
YOLO = {'class_name': 'person', 'score': 0.9, 'id': '7', 'bbox3d': (POSE, (), 'sensor')}
HUNAV = {'id': 7, 'type': 1, 'position': POSE, 'yaw': YAW, 'velocity': [GOING]}
PEDESTRIAN = ('7', (*AT[:2], YAW), GOING)
TORSO = (1, [POSE], [[GOING]])
# One entry of each type, its id, and whether velocity and facing can be read from it.
EXAMPLES = {
    'people_msgs/People': (('7', AT, GOING), '7', True, False),
    'spencer_tracking_msgs/TrackedPersons': (SPENCER, '7', True, False),
    'pedsim_msgs/TrackedPersons': (SPENCER, '7', True, False),
    'leg_detector_msgs/PersonArray': ((POSE, 7), '7', False, False),
    'leg_tracker/PersonArray': ((POSE, 7), '7', False, False),
    'nav2_dynamic_msgs/ObstacleArray': (([[7] * 16], 1, AT, GOING), '07' * 16, True, False),
    'social_nav_msgs/Pedestrians': (PEDESTRIAN, '7', True, True),
    'social_nav_msgs/PedestriansWithCovariance': ([PEDESTRIAN], '7', True, True),
    'hunav_msgs/Agents': (HUNAV, '7', True, True),
    'pedsim_msgs/AgentStates': ({'id': 7, 'pose': POSE, 'twist': [GOING]}, '7', True, False),
    'cohan_msgs/TrackedAgents': ((7, 1, 1, '', [TORSO]), '7', True, True),
    'zed_msgs/ObjectsStamped': ({**ZED, 'velocity': GOING}, '7', True, False),
    'zed_interfaces/ObjectsStamped': ({**ZED, 'velocity': GOING}, '7', True, False),
    'yolo_msgs/DetectionArray': (YOLO, '7', False, False),
    'yolov8_msgs/DetectionArray': (YOLO, '7', False, False),
    'vision_msgs/Detection3DArray': ({'bbox': [POSE]}, '1', False, False),
    'geometry_msgs/PoseArray': (POSE, '1', False, True),
}


def read(kind, *entries, frame='odom', layout='ros2', **settings):
    """The frame that one message gives, and the reasons for what it dropped."""
    feed = PeopleFeed(FeedSettings(**settings))
    send_tf(feed, 0, 'odom', 'sensor', (10, 20, 1), turned(pi / 2), static=True)
    send_tf(feed, 0, 'odom', 'optical', (0, 0, 1), OPTICAL, static=True)
    [result] = send(feed, kind, T, frame, layout=layout, **{ADAPTERS[kind].entries: entries})
    return result, dict(feed.health['people'].dropped)


@pytest.mark.parametrize('layout', ['ros2', 'ros1'])
@pytest.mark.parametrize('kind', ADAPTERS)
def test_every_type_is_read_and_transformed(kind, layout):
    entry, name, moves, faces = EXAMPLES[kind]
    frame, _ = read(kind, entry, frame='/sensor', layout=layout)
    assert (frame.t, frame.ids) == (T, (name,))
    velocity = (0.25, 0.5) if moves else (0, 0)
    assert_allclose(frame.states[0], [9, 22, YAW + pi / 2 if faces else nan, *velocity], atol=1e-6)


@pytest.mark.parametrize('kind', ADAPTERS)
def test_an_empty_list_needs_no_frame(kind):
    frame, _ = read(kind, frame='')
    assert frame.states.shape == (0, 5)


def test_both_spellings_of_a_type_are_supported():
    assert supports('hri_msgs/msg/IdsList')
    assert supports('people_msgs/People')
    assert not supports('visualization_msgs/msg/MarkerArray')


def test_hunav_yaw_in_z_is_read_and_does_not_leak_through_a_tilted_frame():
    tags = ['id', 'group_id', 'behavior']
    entry = ('a', (2, 1, YAW), (0.5, 0, 3.0), 1.0, tags, ['1', '-1', '0'])
    assert_allclose(read('people_msgs/People', entry)[0].states[0], [2, 1, YAW, 0.5, 0])
    tilted = read('people_msgs/People', entry, frame='optical')[0].states[0]
    assert_allclose(tilted[[0, 1, 3, 4]], [0, -2, 0, -0.5], atol=1e-9)


def test_cabot_does_not_face_along_x_and_may_have_a_tag_without_a_name():
    frame, _ = read('people_msgs/People', ('3', AT, (), 0.9, [], ['stationary']))
    assert np.isnan(frame.states[0, 2])
    assert frame.certainty[0] == 0.9


def test_z_is_yaw_on_request():
    assert read('people_msgs/People', ('a', (2, 1, YAW)), z_is_yaw=True)[0].states[
        0, 2
    ] == pytest.approx(YAW)


def test_scores_become_certainty_and_an_unset_one_is_full():
    scores = [0.0, 0.1, 0.6, 3.0, nan]
    frame, dropped = read(
        'people_msgs/People', *[('', (i, 0), (), s) for i, s in enumerate(scores)]
    )
    assert frame.certainty.tolist() == [1, 0.6, 1, 1]
    assert dropped == {'below min_certainty': 1}


def oak(label, position):
    return {'results': [((label, 0.8), [[position]])], 'bbox': ([(320, 200)], (90, 300))}


def test_oak_has_pixels_in_the_box_and_metres_in_the_hypothesis():
    entries = oak('15', (1, 0.3, 4)), oak('0', (-1, -0.3, 3)), oak('9', (0, 0, 2)), oak('15', ())
    frame, dropped = read('vision_msgs/Detection3DArray', *entries, frame='optical')
    assert_allclose(frame.states[:, :2], [[4, -1], [3, 1]])
    assert dropped == {"class '9' is not in person_classes": 1, 'no 3D position': 1}


def test_vision_goes_by_the_best_hypothesis_and_the_inner_header():
    def box(*results):
        return {'header': header(T, 'sensor'), 'results': [[r] for r in results], 'bbox': [POSE]}

    entries = box(('dog', 0.2), ('Worker', 0.7)), box(('worker', 0.3), ('dog', 0.6))
    frame, dropped = read(
        'vision_msgs/Detection3DArray', *entries, frame='', person_classes=('worker',)
    )
    assert_allclose(frame.states[:, :2], [[9, 22]])
    assert dropped == {"class 'dog' is not in person_classes": 1}


def test_vision_in_ros1_has_numeric_classes():
    entries = [{'results': [(number, 0.8)], 'bbox': [POSE]} for number in (0, 56)]
    frame, dropped = read('vision_msgs/Detection3DArray', *entries, layout='ros1')
    assert frame.certainty.tolist() == [0.8]
    assert dropped == {"class '56' is not in person_classes": 1}


@pytest.mark.parametrize('rotation', [(0, 0, 0, 0), (0, 0, 0, 1), (nan, 0, 0, 1)])
def test_an_untouched_or_broken_quaternion_is_unknown_facing(rotation):
    frame, _ = read('geometry_msgs/PoseArray', (AT, rotation), frame='sensor')
    assert_allclose(frame.states[0, :3], [9, 22, nan])


def side(sign, half_width=0.2):
    """A joint on the left (1) or right (-1) of someone at AT who faces YAW."""
    return AT[0] - sign * half_width * sin(YAW), AT[1] + sign * half_width * cos(YAW), 1.4


@pytest.mark.parametrize(
    ('body_format', 'left', 'right'),
    [(0, 5, 2), (0, 11, 8), (1, 5, 12), (1, 18, 22), (2, 12, 13), (2, 18, 19)],
)
def test_zed_skeletons_face_by_shoulders_or_else_hips(body_format, left, right):
    joints = [[(nan, nan, nan)]] * 70
    joints[left], joints[right] = [side(1)], [side(-1)]
    body = {'label': 'Body_7', 'skeleton_available': True, 'body_format': body_format}
    frame, _ = read('zed_msgs/ObjectsStamped', {**ZED, **body, 'skeleton_3d': [joints]})
    assert frame.states[0, 2] == pytest.approx(YAW, abs=1e-5)


def test_zed_percentages_states_and_classes():
    changes = [
        {},
        {'tracking_state': 2, 'label_id': 8},
        {'tracking_state': 0, 'label_id': -1},
        {'tracking_state': 3},
        {'label': 'Vehicle'},
    ]
    frame, dropped = read('zed_msgs/ObjectsStamped', *[{**ZED, **change} for change in changes])
    assert frame.ids == ('7', '8', '1')
    assert_allclose(frame.certainty, [0.8, 0.4, 0.8])
    assert dropped == {'given up by the tracker': 1, "class 'Vehicle' is not in person_classes": 1}


def test_yolo_boxes_are_in_their_own_frame_and_need_3d():
    entries = YOLO, {**YOLO, 'bbox3d': ()}, {**YOLO, 'class_name': 'cat', 'class_id': 15}
    frame, dropped = read('yolo_msgs/DetectionArray', *entries, frame='optical')
    assert_allclose(frame.states[:, :2], [[9, 22]])
    assert [reason.split(':')[0] for reason in dropped] == [
        'no 3D position',
        "class 'cat' is not in person_classes",
    ]


@pytest.mark.parametrize(
    ('width', 'score', 'yaw'), [(0.2, 0.9, YAW), (2, 0.9, nan), (0.2, 0.1, nan)]
)
def test_yolo_keypoints_count_from_one_and_work_in_an_optical_frame(width, score, yaw):
    def optical(x, y, z):
        return -y, 1 - z, x

    joints = [(6, optical(*side(1, width)), score), (7, optical(*side(-1, width)), 0.9)]
    entry = {'bbox3d': ([optical(*AT)], (), 'optical'), 'keypoints3d': (joints, 'optical')}
    frame, _ = read('yolo_msgs/DetectionArray', {**YOLO, **entry, 'id': ''})
    assert_allclose(frame.states[0, :3], [2, 1, yaw])


@pytest.mark.parametrize('layout', ['ros2', 'hunav-early', 'hunav-2023', 'hunav-trees'])
def test_hunav_layouts_and_agent_types(layout):
    entries = [{**HUNAV, 'id': kind, 'type': kind} for kind in (1, 2, 3)]
    frame, dropped = read('hunav_msgs/Agents', *entries, layout=layout)
    assert_allclose(frame.states, [[2, 1, YAW, 0.5, -0.25]], atol=1e-6)
    assert dropped == {'the robot itself': 1, 'agent type is other': 1}


def test_spencer_unknown_variances_and_missed_tracks():
    unknown = [1e7] * 36
    changes = [
        {'track_id': 2**63 + 1, 'twist': ([GOING], unknown)},
        {'track_id': 2, 'is_matched': False, 'age': (3, 0)},
        {'track_id': 3, 'is_matched': False},
        {'track_id': 4, 'pose': (POSE, [0.1] * 8 + unknown[8:])},
        {'pose': (POSE, unknown)},
    ]
    frame, dropped = read(
        'spencer_tracking_msgs/TrackedPersons', *[{**SPENCER, **c} for c in changes]
    )
    assert frame.ids == (str(2**63 + 1), '2', '3', '4')
    assert frame.states[:, 3].tolist() == [0, 0.5, 0.5, 0.5]
    assert frame.certainty.tolist() == [1, 0.5, 1, 1]
    assert dropped == {'position unknown to the tracker': 1}


def test_pedsim_robot_is_no_person():
    entries = [{'id': kind, 'type': kind, 'pose': POSE} for kind in range(4)]
    assert read('pedsim_msgs/AgentStates', *entries)[0].ids == ('0', '1', '3')


def test_cohan_takes_the_torso_of_humans_only():
    head = (0, [((5, 5, 1.7), turned(2))])
    entries = (1, 0, 0, '', [TORSO]), (2, 0, 1, '', [head, TORSO]), (3, 0, 1, '', [head])
    frame, dropped = read('cohan_msgs/TrackedAgents', *entries)
    assert_allclose(frame.states[:, :3], [[2, 1, YAW]])
    assert list(dropped) == ['agent type is robot (0), not human (1)', 'no torso segment']


def test_nav2_dynamic_keeps_what_has_the_size_of_a_person():
    entries = [((), 0, AT, GOING, size) for size in [(0.5, 0.6, 1.8), (2.5, 1, 1.5)]]
    frame, dropped = read('nav2_dynamic_msgs/ObstacleArray', *entries)
    assert (frame.ids, dropped) == (('1',), {'too large for a person': 1})


def test_a_message_from_rclpy_reads_like_one_from_a_bag():
    serialization = pytest.importorskip(
        'rclpy.serialization', reason='needs ROS 2: run `make test`'
    )
    from geometry_msgs.msg import Pose, PoseArray

    pose, sent = Pose(), PoseArray()
    pose.position.x, pose.position.y, _ = AT
    _, _, pose.orientation.z, pose.orientation.w = turned(YAW)
    sent.header.frame_id, sent.poses = 'odom', [pose, Pose()]
    received = serialization.deserialize_message(serialization.serialize_message(sent), PoseArray)
    feed = PeopleFeed(FeedSettings())
    feed.add_message('people', 'geometry_msgs/msg/PoseArray', received, T)
    expected, _ = read('geometry_msgs/PoseArray', POSE, ())
    assert_allclose(feed.frames(T)[0].states, expected.states)
