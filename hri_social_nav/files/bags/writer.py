"""Write an MCAP bag of ROS 2's own message types, with the QoS that a player needs."""

from __future__ import annotations

import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags import interfaces
from rosbags.interfaces import Connection, Nodetype
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

# From version 9 on, QoS is spelt in words that Humble cannot read.
_VERSION: Final = 8


class MessageMaker:
    """Builds messages as pipeline.message_parts asks for them: fields left out are zero."""

    def __init__(self, store: Typestore) -> None:
        self._store = store
        self._makers: dict[str, Callable[..., Any]] = {}

    def __call__(self, type_name: str, /, **fields: Any) -> Any:
        """A message of a type such as 'std_msgs/msg/Header'."""
        if type_name not in self._makers:
            zeros = {name: self._zero(*kind) for name, kind in self._store.fielddefs[type_name][1]}
            self._makers[type_name] = partial(self._store.types[type_name], **zeros)
        return self._makers[type_name](**fields)

    def _zero(self, kind: Nodetype, details: Any) -> Any:
        if kind == Nodetype.NAME:
            return self(details)
        if kind == Nodetype.BASE:
            return '' if details[0] == 'string' else 0
        element, length = details[0], details[1] if kind == Nodetype.ARRAY else 0
        if element[0] == Nodetype.BASE and element[1][0] != 'string':
            return np.zeros(length, element[1][0])
        return [self._zero(*element)] * length


class BagWriter:
    """Opens each topic with its first message."""

    def __init__(self, writer: Writer, store: Typestore) -> None:
        self.make = MessageMaker(store)
        self._writer, self._store = writer, store
        self._connections: dict[str, Connection] = {}

    def write(self, topic: str, t: float, message: Any, *, latched: bool = False) -> None:
        """Log a message at `t`. A latched topic is offered as transient local."""
        kind = message.__msgtype__
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                topic, kind, typestore=self._store, offered_qos_profiles=[_qos(latched)]
            )
        data = self._store.serialize_cdr(message, kind)
        self._writer.write(self._connections[topic], round(t * 1e9), data)


@contextmanager
def writing_mcap(path: Path, store: Typestore | None = None) -> Iterator[BagWriter]:
    """Write one compressed .mcap file, which holds its own metadata."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        folder = Path(scratch, path.stem)
        writer = Writer(folder, version=_VERSION, storage_plugin=StoragePlugin.MCAP)
        writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        with writer:
            yield BagWriter(writer, store or get_typestore(Stores.ROS2_JAZZY))
        (folder / f'{path.stem}.mcap').replace(path)


def _qos(latched: bool) -> interfaces.Qos:
    unset = interfaces.QosTime(0, 0)
    durability = interfaces.QosDurability
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=1 if latched else 100,
        reliability=interfaces.QosReliability.RELIABLE,
        durability=durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
        deadline=unset,
        lifespan=unset,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=unset,
        avoid_ros_namespace_conventions=False,
    )


def planar_transform(make: MessageMaker, head: Any, child: str, pose: Sequence[float]) -> Any:
    """A TFMessage that puts `child` at x, y and yaw in the header's frame."""
    x, y, yaw = pose
    half = 0.0 if math.isnan(yaw) else yaw / 2
    transform = make(
        'geometry_msgs/msg/Transform',
        translation=make('geometry_msgs/msg/Vector3', x=x, y=y),
        rotation=make('geometry_msgs/msg/Quaternion', z=math.sin(half), w=math.cos(half)),
    )
    stamped = make(
        'geometry_msgs/msg/TransformStamped', header=head, child_frame_id=child, transform=transform
    )
    return make('tf2_msgs/msg/TFMessage', transforms=[stamped])
