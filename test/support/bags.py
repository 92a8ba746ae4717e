"""Small scenes, and bags of them in every format."""

import sqlite3
from contextlib import closing

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from benchmarks.recordings import PEOPLE, scene_messages, write_bag
from hri_social_nav.files.bags.definitions import standard_types
from hri_social_nav.files.bags.writer import MessageMaker
from hri_social_nav.people.model import Scene

__all__ = ['make', 'messages_of', 'passes', 'write_bag', 'write_messages']

STORE = standard_types(PEOPLE)
make = MessageMaker(STORE)


def passes(ids=('wide', 'close'), seconds=8):
    """The robot drives along x at 0.5 m/s. One person passes 1.2 m away, the other 0.1 m."""
    t = np.arange(10 * seconds) / 10
    states = np.full((len(t), 3, 5), np.nan)
    states[:, 0, :3] = np.column_stack([0.5 * t, 0 * t, 0 * t])
    states[:, 1, :2] = np.column_stack([6 - t, 0 * t + 1.2])
    states[:, 2, :2] = np.column_stack([9 - t, 0 * t - 0.1])
    return Scene(
        '', ('robot', *ids), t.repeat(3), np.tile([0, 1, 2], len(t)), states.reshape(-1, 5)
    )


def messages_of(scene, start=1000.0):
    return list(scene_messages(scene, make, start))


def write_messages(path, messages, *, store=STORE, definitions=True):
    """(topic, log time, message or bytes) into a .bag, or else into a sqlite3 folder."""
    is_ros1 = path.suffix == '.bag'
    connections = {}
    with rosbag1.Writer(path) if is_ros1 else rosbag2.Writer(path, version=8) as writer:
        old = ros1_types(store) if is_ros1 else None
        for topic, t, message in messages:
            if topic not in connections:
                kind = message.__msgtype__
                connections[topic] = writer.add_connection(topic, kind, typestore=old or store)
            kind = connections[topic].msgtype
            data = message if isinstance(message, bytes) else store.serialize_cdr(message, kind)
            writer.write(
                connections[topic], round(t * 1e9), store.cdr_to_ros1(data, kind) if old else data
            )
    if not definitions:
        with closing(sqlite3.connect(next(path.glob('*.db3')))) as database, database:
            database.execute('DROP TABLE message_definitions')
            database.execute('UPDATE schema SET schema_version = 3')
    return path


def ros1_types(store):
    old = get_typestore(Stores.ROS1_NOETIC)
    own = ('people_msgs', 'tf2_msgs')
    old.register({name: kind for name, kind in store.fielddefs.items() if name.startswith(own)})
    return old
