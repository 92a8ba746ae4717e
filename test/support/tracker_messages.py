"""Every tracker's message layout, and messages that have been through real serialization."""

from functools import cache
from math import cos, sin

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

SHARED = {
    'Header': 'std_msgs/Header',
    'Duration': 'builtin_interfaces/Duration',
    **{
        name: f'geometry_msgs/{name}'
        for name in (
            *('Point', 'Vector3', 'Pose', 'Twist', 'TransformStamped'),
            *('PoseWithCovariance', 'TwistWithCovariance', 'AccelWithCovariance'),
        )
    },
}
ZED = """
    ObjectsStamped: Header header; Object[] objects
    Object: string label; int16 label_id; string sublabel; float32 confidence; float32[3] position;
        float32[6] position_covariance; float32[3] velocity; bool tracking_available;
        int8 tracking_state; int8 action_state; float32[3] dimensions_3d; bool skeleton_available;
        int8 body_format; float32[3] head_position; Skeleton3D skeleton_3d
    Skeleton3D: Keypoint3D[70] keypoints
    Keypoint3D: float32[3] kp
"""
YOLO = """
    DetectionArray: Header header; Detection[] detections
    Detection: int32 class_id; string class_name; float64 score; string id; BoundingBox3D bbox3d;
        KeyPoint3DArray keypoints3d
    BoundingBox3D: Pose center; Vector3 size; string frame_id
    KeyPoint3DArray: KeyPoint3D[] data; string frame_id
    KeyPoint3D: int32 id; Point point; float64 score
"""
SPENCER = """
    TrackedPersons: Header header; TrackedPerson[] tracks
    TrackedPerson: uint64 track_id; bool is_occluded; bool is_matched; uint64 detection_id;
        Duration age; PoseWithCovariance pose; TwistWithCovariance twist
"""
LEGS = """
    PersonArray: Header header; Person[] people
    Person: Pose pose; uint32 id
"""
HUNAV = """
    Agents: Header header; Agent[] agents
    AgentBehavior: uint8 type; uint8 state; uint8 configuration; float32 duration; bool once
    Agent: int32 id; uint8 type; {} int8 group_id; Pose position; float32 yaw; Twist velocity;
        float32 desired_velocity; float32 radius; float32 linear_vel; float32 angular_vel; {}
        Pose[] goals; bool cyclic_goals; float32 goal_radius; Point[] closest_obs
"""
VISION = """
    Detection3DArray: Header header; Detection3D[] detections
    BoundingBox3D: Pose center; Vector3 size
    Detection3D: Header header; ObjectHypothesisWithPose[] results; BoundingBox3D bbox; {}
    ObjectHypothesisWithPose: {} PoseWithCovariance pose
    ObjectHypothesis: string class_id; float64 score
"""
PACKAGES = {
    'tf2_msgs': 'TFMessage: TransformStamped[] transforms',
    'people_msgs': """
        People: Header header; Person[] people
        Person: string name; Point position; Point velocity; float64 reliability;
            string[] tagnames; string[] tags
    """,
    'vision_msgs': VISION.format('string id', 'ObjectHypothesis hypothesis;'),
    'zed_msgs': ZED,
    'zed_interfaces': ZED,
    'yolo_msgs': YOLO,
    'yolov8_msgs': YOLO,
    'hri_msgs': 'IdsList: Header header; string[] ids',
    'hunav_msgs': HUNAV.format('uint8 skin; string name;', 'AgentBehavior behavior;'),
    'spencer_tracking_msgs': SPENCER,
    'pedsim_msgs': SPENCER
    + """
        AgentStates: Header header; AgentState[] agent_states
        AgentState: Header header; uint64 id; uint16 type; string social_state; Pose pose;
            Twist twist; AgentForce forces
        AgentForce: Vector3 desired_force; Vector3 obstacle_force; Vector3 social_force
    """,
    'cohan_msgs': """
        TrackedAgents: Header header; TrackedAgent[] agents
        TrackedAgent: uint64 track_id; int8 state; int8 type; string name; TrackedSegment[] segments
        TrackedSegment: int8 type; PoseWithCovariance pose; TwistWithCovariance twist;
            AccelWithCovariance accel
    """,
    'leg_detector_msgs': LEGS,
    'leg_tracker': LEGS,
    'nav2_dynamic_msgs': """
        ObstacleArray: Header header; Obstacle[] obstacles
        Obstacle: UUID uuid; float32 score; Point position; Vector3 velocity; Vector3 size;
            float64[9] position_covariance; float64[9] velocity_covariance
        UUID: uint8[16] uuid
    """,
    'social_nav_msgs': """
        Pedestrians: Header header; Pedestrian[] pedestrians
        Pedestrian: string identifier; Pose2D pose; Twist2D velocity
        PedestriansWithCovariance: Header header; PedestrianWithCovariance[] pedestrians
        PedestrianWithCovariance: Pedestrian pedestrian; float32[4] covariance
        Pose2D: float64 x; float64 y; float64 theta
        Twist2D: float64 x; float64 y; float64 theta
    """,
}
LAYOUTS = {
    'ros2': {},
    'ros1': {'vision_msgs': VISION.format('', 'int64 id; float64 score;')},
    'hunav-early': {'hunav_msgs': HUNAV.format('uint8 behavior; string name;', '')},
    'hunav-2023': {
        'hunav_msgs': HUNAV.format(
            'uint8 skin; uint8 behavior; string name; uint8 behavior_state;', ''
        )
    },
    'hunav-trees': {
        'hunav_msgs': HUNAV.format(
            'uint8 skin; string name;',
            'AgentBehavior behavior; string behavior_tree; float32[] goal_desired_velocities;',
        )
    },
}


@cache
def _store(layout):
    store = get_typestore(Stores.ROS1_NOETIC if layout == 'ros1' else Stores.ROS2_JAZZY)
    types = {}
    for package, text in {**PACKAGES, **LAYOUTS[layout]}.items():
        lines = {}
        for word in text.split():
            if word.endswith(':'):
                name = f'{package}/msg/{word[:-1]}'
                lines[name] = ''
            else:
                bare = word.removesuffix('[]')
                lines[name] += word.replace(bare, SHARED.get(bare, bare)) + ' '
        for name, line in lines.items():
            if name not in store.fielddefs:
                fields = '\n'.join(field.strip() for field in line.split(';'))
                types.update(get_types_from_msg(fields, name))
    store.register(types)
    return store


def _build(store, description, value):
    kind, detail = description
    if kind == Nodetype.NAME:
        fields, value = dict(store.fielddefs[detail][1]), value or {}
        if not isinstance(value, dict):
            value = dict(zip(fields, value, strict=False))
        assert set(value) <= {*fields}, (detail, value)
        return store.types[detail](**{k: _build(store, v, value.get(k)) for k, v in fields.items()})
    if kind == Nodetype.BASE:
        return ('' if detail[0] == 'string' else 0) if value is None else value
    element, length = detail
    values = list(value or ())
    values += [None] * (length - len(values)) if kind == Nodetype.ARRAY else []
    values = [_build(store, element, each) for each in values]
    numeric = element[0] == Nodetype.BASE and element[1][0] != 'string'
    return np.array(values, dtype=element[1][0]) if numeric else values


def message(type_name, layout='ros2', **fields):
    """Fields are given as dicts, or as tuples in wire order. All others are zero."""
    store, name = _store(layout), type_name.replace('/msg/', '/').replace('/', '/msg/')
    built = _build(store, (Nodetype.NAME, name), fields)
    if layout == 'ros1':
        return store.deserialize_ros1(store.serialize_ros1(built, name), name)
    return store.deserialize_cdr(store.serialize_cdr(built, name), name)


def header(t, frame='odom'):
    return {'stamp': divmod(round(t * 1e9), 10**9), 'frame_id': frame}


def turned(yaw):
    return 0.0, 0.0, sin(yaw / 2), cos(yaw / 2)


OPTICAL = (-0.5, 0.5, -0.5, 0.5)


def send_tf(feed, t, parent, child, position=(0, 0, 0), rotation=(0, 0, 0, 1), static=False):
    stamped = (header(t, parent), child, (position, rotation))
    feed.add_transforms(message('tf2_msgs/TFMessage', transforms=[stamped]), static)


def send(feed, type_name, t, frame='odom', now=None, topic='people', layout='ros2', **fields):
    """Deliver a message, at its stamp unless `now` is given, and return the frames it releases."""
    now = t if now is None else now
    sent = message(type_name, layout, header=header(t, frame), **fields)
    feed.add_message(topic, type_name, sent, now)
    return feed.frames(now)


def send_people(feed, t, people, frame='odom', **options):
    """People as (name, x, y) or (name, x, y, vx, vy)."""
    entries = [(name, rest[:2], rest[2:]) for name, *rest in people]
    return send(feed, 'people_msgs/msg/People', t, frame, people=entries, **options)
