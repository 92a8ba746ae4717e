"""The layout of each message type: from the bag, or else from .msg files, or else from here."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, MessageDefinitionFormat, Nodetype
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from hri_social_nav.errors import InputError

_HEADER = 'std_msgs/Header header'
_POINT, _VECTOR, _POSE = 'geometry_msgs/Point', 'geometry_msgs/Vector3', 'geometry_msgs/Pose'
_MOTION = f'{_POSE}WithCovariance pose; geometry_msgs/TwistWithCovariance twist'
_TRACKED_PERSON = (
    'uint64 track_id; bool is_occluded; bool is_matched; uint64 detection_id; '
    f'builtin_interfaces/Duration age; {_MOTION}'
)
_FORCES = 'desired obstacle social group_coherence group_gaze group_repulsion random'

# Bags from before Iron store no definitions. These are the types that have only one layout.
KNOWN = {
    'people_msgs/People': f'{_HEADER}; Person[] people',
    'people_msgs/Person': (
        f'string name; {_POINT} position; {_POINT} velocity; float64 reliability; '
        'string[] tagnames; string[] tags'
    ),
    'hri_msgs/IdsList': f'{_HEADER}; string[] ids',
    'vision_msgs/Detection3DArray': f'{_HEADER}; Detection3D[] detections',
    'vision_msgs/Detection3D': (
        f'{_HEADER}; ObjectHypothesisWithPose[] results; BoundingBox3D bbox; string id'
    ),
    'vision_msgs/ObjectHypothesisWithPose': (
        f'ObjectHypothesis hypothesis; {_POSE}WithCovariance pose'
    ),
    'vision_msgs/ObjectHypothesis': 'string class_id; float64 score',
    'vision_msgs/BoundingBox3D': f'{_POSE} center; {_VECTOR} size',
    'spencer_tracking_msgs/TrackedPersons': f'{_HEADER}; TrackedPerson[] tracks',
    'spencer_tracking_msgs/TrackedPerson': _TRACKED_PERSON,
    'pedsim_msgs/TrackedPersons': f'{_HEADER}; TrackedPerson[] tracks',
    'pedsim_msgs/TrackedPerson': _TRACKED_PERSON,
    'pedsim_msgs/AgentStates': f'{_HEADER}; AgentState[] agent_states',
    'pedsim_msgs/AgentState': (
        f'{_HEADER}; uint64 id; uint16 type; string social_state; {_POSE} pose; '
        'geometry_msgs/Twist twist; AgentForce forces'
    ),
    'pedsim_msgs/AgentForce': '; '.join(f'{_VECTOR} {name}_force' for name in _FORCES.split()),
    'cohan_msgs/TrackedAgents': f'{_HEADER}; TrackedAgent[] agents',
    'cohan_msgs/TrackedAgent': (
        'uint64 track_id; int8 state; int8 type; string name; TrackedSegment[] segments'
    ),
    'cohan_msgs/TrackedSegment': f'int8 type; {_MOTION}; geometry_msgs/AccelWithCovariance accel',
    'leg_detector_msgs/PersonArray': f'{_HEADER}; Person[] people',
    'leg_detector_msgs/Person': f'{_POSE} pose; uint32 id',
    'nav2_dynamic_msgs/ObstacleArray': f'{_HEADER}; Obstacle[] obstacles',
    'nav2_dynamic_msgs/Obstacle': (
        f'unique_identifier_msgs/UUID uuid; float32 score; {_POINT} position; {_VECTOR} velocity; '
        f'{_VECTOR} size; float64[9] position_covariance; float64[9] velocity_covariance'
    ),
    'social_nav_msgs/Pedestrians': f'{_HEADER}; Pedestrian[] pedestrians',
    'social_nav_msgs/Pedestrian': (
        f'string identifier; {_POSE}2D pose; nav_2d_msgs/Twist2D velocity'
    ),
    'social_nav_msgs/PedestriansWithCovariance': (
        f'{_HEADER}; PedestrianWithCovariance[] pedestrians'
    ),
    'social_nav_msgs/PedestrianWithCovariance': 'Pedestrian pedestrian; float32[4] covariance',
    'nav_2d_msgs/Twist2D': 'float64 x; float64 y; float64 theta',
}


def types_of(connection: Connection, folders: Sequence[Path]) -> Typestore:
    """A store that decodes one connection, so that no other's definition can get in the way."""
    kind, text = connection.msgdef.format, connection.msgdef.data
    if kind == MessageDefinitionFormat.NONE or not text:
        return standard_types(connection.msgtype, folders)
    store = get_typestore(Stores.EMPTY)
    if kind == MessageDefinitionFormat.MSG:
        store.register(get_types_from_msg(text, connection.msgtype))
    else:
        for part in filter(str.strip, text.split('=' * 80 + '\n')):
            idl = part.partition('\n')[2] if part.startswith('IDL: ') else part
            store.register(get_types_from_idl(idl))
    return store


def standard_types(type_name: str, folders: Sequence[Path] = ()) -> Typestore:
    """ROS 2's own types, with this one and all that it is made of."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    wanted = [type_name]
    while wanted:
        name = wanted.pop()
        if name not in store.fielddefs:
            definitions = get_types_from_msg(_definition(name, folders), name)
            store.register(definitions)
            wanted += filter(None, (_nested(field) for _, field in definitions[name][1]))
    return store


def _nested(field: Any) -> str:
    kind, details = field
    if kind in (Nodetype.ARRAY, Nodetype.SEQUENCE):
        return _nested(details[0])
    return details if kind == Nodetype.NAME else ''


def _definition(type_name: str, folders: Sequence[Path]) -> str:
    prefixes = filter(None, os.environ.get('AMENT_PREFIX_PATH', '').split(os.pathsep))
    file = f'{type_name}.msg'
    paths = [
        *(path for folder in folders for path in sorted(folder.rglob(file))),
        *(folder / file.partition('/')[2] for folder in folders),
        *(Path(prefix, 'share', file) for prefix in prefixes),
    ]
    if found := next(filter(Path.is_file, paths), None):
        return found.read_text('utf-8')
    if known := KNOWN.get(type_name.replace('/msg/', '/')):
        return known.replace('; ', '\n')
    raise InputError(
        f'stores no definition of {type_name}. Source the workspace that has its package, '
        'or name a folder with its .msg files with --msg-path.'
    )
