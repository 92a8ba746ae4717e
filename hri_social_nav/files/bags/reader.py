"""Topics and decoded messages of a ROS 1 or ROS 2 bag."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Connection
from rosbags.typesys.store import Typestore

from hri_social_nav.errors import InputError
from hri_social_nav.files.bags.definitions import types_of


class Topic(NamedTuple):
    """A topic's type, and how many messages it has."""

    type_name: str
    messages: int


class Bag:
    """An open bag. Its errors leave it to the caller to name the file.

    Attributes:
        start: The first log time, in seconds.
        duration: Seconds from there to the last.
        undecodable: Messages that the latest pass skipped, by topic.
    """

    def __init__(self, reader: rosbag1.Reader | rosbag2.Reader, folders: Sequence[Path]) -> None:
        self._reader, self._folders = reader, folders
        self._stores: dict[tuple[str, str], Typestore] = {}
        self.topics: dict[str, Topic] = {}
        for each in sorted(reader.connections, key=lambda each: (each.topic, each.msgcount)):
            earlier = self.topics.get(each.topic, Topic('', 0)).messages
            self.topics[each.topic] = Topic(each.msgtype, earlier + each.msgcount)
        self.start, self.duration = reader.start_time / 1e9, max(reader.duration, 0) / 1e9
        self.undecodable: Counter[str] = Counter()

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, float, Any]]:
        """Topic, log time and message, in order of logging."""
        connections = [each for each in self._reader.connections if each.topic in topics]
        self.undecodable.clear()
        if not connections:
            return
        is_ros1 = isinstance(self._reader, rosbag1.Reader)
        with _damage_explained():
            for connection, nanoseconds, data in self._reader.messages(connections):
                store = self._store(connection)
                decode = store.deserialize_ros1 if is_ros1 else store.deserialize_cdr
                try:
                    message = decode(data, connection.msgtype)
                except Exception:
                    self.undecodable[connection.topic] += 1
                else:
                    yield connection.topic, nanoseconds / 1e9, message

    def _store(self, connection: Connection) -> Typestore:
        key = connection.msgtype, connection.msgdef.data
        if key not in self._stores:
            self._stores[key] = types_of(connection, self._folders)
        return self._stores[key]


@contextmanager
def open_bag(path: Path, folders: Sequence[Path] = ()) -> Iterator[Bag]:
    """Open a rosbag2 folder, a bare .mcap or .db3, or a .bag. `folders` may hold .msg files."""
    if path.is_dir() and not (path / 'metadata.yaml').exists():
        raise InputError(
            'is a folder without metadata.yaml. Give a table or a bag; if this is one, give its '
            '.mcap or .db3 file, or run `ros2 bag reindex` on it.'
        )
    with _damage_explained():
        is_ros1 = path.suffix == '.bag' and path.is_file()
        reader = rosbag1.Reader(path) if is_ros1 else rosbag2.Reader(path)
        reader.open()
    try:
        yield Bag(reader, folders)
    finally:
        reader.close()


@contextmanager
def _damage_explained() -> Iterator[None]:
    # Damage surfaces as whatever SQLite, a decompressor or a parser happens to raise.
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f'cannot be read as a bag: {str(error)[:300].rstrip(".") or type(error).__name__}. '
            'If the recording was cut short, try `mcap recover`, `ros2 bag reindex` or '
            '`rosbag reindex`.'
        ) from error
