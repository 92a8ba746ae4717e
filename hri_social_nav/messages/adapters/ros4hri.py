"""ROS4HRI (REP-155): a list says who is there, perhaps only once, and TF says where."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any

from hri_social_nav.messages.detection import Detection
from hri_social_nav.people.transforms import REWIND, TransformBuffer

PREFIXES = {'bodies': 'body_', 'persons': 'person_', 'faces': 'face_'}
DETAILS = {'location_confidence': 'std_msgs/msg/Float32', 'body_id': 'std_msgs/msg/String'}
# Frames that are given once and for all are read this often (s).
STILL_PERIOD = 0.09
# Poses stamped within this time (s) belong to one instant.
TOGETHER = 0.015


class Roster:
    """One `tracked` topic's latest list, turned into detections whenever TF moves on."""

    def __init__(self, topic: str) -> None:
        self._folder = topic.rpartition('/')[0]
        kind = self._folder.rpartition('/')[2]
        self._prefixes = [PREFIXES[kind]] if kind in PREFIXES else list(PREFIXES.values())
        self._has_details = kind == 'persons'
        self._details: dict[str, dict[str, Any]] = {}
        self.rewind()

    def rewind(self) -> None:
        """Read TF from the start again. The list stays, since it may not be sent twice."""
        self._read_until, self._first_sight = -inf, inf

    def replace(self, ids: Sequence[str]) -> None:
        """Take a new list."""
        self._details = {name: self._details.get(name, {}) for name in ids}

    def detail_topics(self) -> dict[str, str]:
        """The topics that say more about each listed person, with their types."""
        names = self._details if self._has_details else ()
        return {f'{self._folder}/{n}/{key}': kind for n in names for key, kind in DETAILS.items()}

    def add_detail(self, topic: str, message: Any) -> None:
        """Take a message from one of `detail_topics`; any other is ignored."""
        person, _, key = topic.rpartition('/')
        folder, _, name = person.rpartition('/')
        if folder == self._folder and name in self._details:
            self._details[name][key] = message.data

    def poll(
        self, tf: TransformBuffer, now: float, period: float
    ) -> tuple[float, list[Detection]] | None:
        """The next stamp for which TF has everyone, and those people; None if there is none yet."""
        frames = {name: frame for name in self._details if (frame := self._frame(tf, name))}
        # A frame from before a rewind lies in the future, and would make all others look stale.
        horizon = (tf.newest or now) + REWIND
        frames = {
            n: frame for n, frame in frames.items() if not horizon < tf.stamps(frame)[-1] < inf
        }
        if not frames:
            return None
        self._first_sight = min(self._first_sight, now)
        if len(frames) < len(self._details) and now - self._first_sight < TOGETHER:
            return None
        stamps = {name: tf.stamps(frame) for name, frame in frames.items()}
        newest = max((times[-1] for times in stamps.values() if times[-1] < inf), default=now)
        live = [name for name, times in stamps.items() if _is_live(times, newest)]
        t = min(stamps[name][-1] for name in live)
        if t == inf:
            t, period = now, STILL_PERIOD
        if -1.0 < t - self._read_until < period:
            return None
        self._read_until = t
        begun = (name for name in live if not t + TOGETHER < stamps[name][0] < inf)
        return t, [self._detection(tf, name, frames[name], t) for name in begun]

    def unplaced(self, tf: TransformBuffer) -> str:
        """Names the frames of listed people that TF lacks; empty if there are none."""
        absent = [name for name in self._details if not self._frame(tf, name)]
        frames = ', '.join(f"'{self._prefixes[0]}{name}'" for name in absent[:5])
        return frames and f'TF has no frame {frames}, though the list names that id'

    def _detection(self, tf: TransformBuffer, name: str, frame: str, t: float) -> Detection:
        last = tf.stamps(frame)[-1]
        parent, pose = tf.own_pose(frame, last if last - t < TOGETHER else t)
        confidence = self._details[name].get('location_confidence', 1.0)
        forward = pose.rotate((1.0, 0.0, 0.0))
        return Detection(name, pose.translation, None, forward, None, min(1.0, confidence), parent)

    def _frame(self, tf: TransformBuffer, name: str) -> str:
        """The body's frame if it is known and current, since a person's follows the head."""
        own = next((p + name for p in self._prefixes if tf.stamps(p + name)), '')
        body = f'body_{self._details[name].get("body_id", "")}'
        times = tf.stamps(body)
        return body if times and (not own or _is_live(times, tf.stamps(own)[-1])) else own


def _is_live(times: Sequence[float], newest: float) -> bool:
    """Whether a frame's next pose is still to be expected."""
    period = times[-1] - times[-2] if len(times) > 1 else 0.4
    return newest - times[-1] <= min(1.5 * period + 0.05, 1.0)
