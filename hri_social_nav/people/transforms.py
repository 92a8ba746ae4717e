"""A small TF buffer without ROS, so that live nodes and replay place people alike."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from math import hypot, inf

from hri_social_nav.limits import MAX_COORDINATE, MAX_TF_FRAMES
from hri_social_nav.people.rigid import IDENTITY, Quaternion, Transform, Vector, unit

HISTORY = 10.0
# A stamp this far (s) behind a frame's last one means that time went back, as when a bag loops.
REWIND = 2.0
MAX_SAMPLES = 4096
MAX_DEPTH = 100


class MissingTransform(LookupError):  # noqa: N818
    """TF cannot relate two frames at some time. The message says which, and why."""


class _Link:
    """One frame's poses in its parent, by time."""

    __slots__ = ('parent', 'poses', 'static', 'times')

    def __init__(self, parent: str, static: bool) -> None:
        self.parent, self.static = parent, static
        self.times: list[float] = []
        self.poses: list[Transform] = []

    @property
    def timeless(self) -> bool:
        """Static, or from a publisher that never sets the stamp."""
        return self.static or self.times[-1] == 0.0

    def add(self, t: float, pose: Transform) -> None:
        times, poses = self.times, self.poses
        # Starting anew keeps one wild stamp from shutting out all later ones.
        if times and (self.static or abs(t - times[-1]) > HISTORY):
            del times[:], poses[:]
        at = bisect_left(times, t)
        if times and t < times[-1] - REWIND:
            del times[at:], poses[at:]
        place = slice(at, at + (at < len(times) and times[at] == t))
        times[place], poses[place] = [t], [pose]
        old = max(bisect_left(times, times[-1] - HISTORY), len(times) - MAX_SAMPLES)
        del times[:old], poses[:old]

    def at(self, t: float) -> Transform:
        after = bisect_left(self.times, t)
        if after == len(self.times):
            return self.poses[-1]
        if after == 0 or self.times[after] == t:
            return self.poses[after]
        start, end = self.times[after - 1], self.times[after]
        return self.poses[after - 1].towards(self.poses[after], (t - start) / (end - start))


class TransformBuffer:
    """The last ten seconds of a TF tree. Lookups interpolate as tf2's do.

    Attributes:
        newest: The stamp of the moving transform that came last; None before any.
    """

    def __init__(self) -> None:
        self.newest: float | None = None
        self._links: dict[str, _Link] = {}

    def add(
        self,
        parent: str,
        child: str,
        t: float,
        translation: Vector,
        rotation: Quaternion,
        static: bool = False,
    ) -> bool:
        """Store the child's pose in its parent. False if it is invalid and was ignored."""
        parent, child = parent.lstrip('/'), child.lstrip('/')
        turn = unit(rotation)
        named = parent and child and parent != child
        if not (named and turn and hypot(*translation) < MAX_COORDINATE):
            return False
        # Taken out and put back, so that the links stay in order of their last update.
        link = self._links.pop(child, None)
        if link is None:
            self._make_room(t, static)
        if link is None or link.parent != parent or link.static != static:
            link = _Link(parent, static)
        link.add(t, Transform(translation, turn))
        self._links[child] = link
        if not link.timeless:
            self.newest = t
        return True

    def clear(self) -> None:
        """Forget all but the static transforms, which are sent only once."""
        self._links = {child: link for child, link in self._links.items() if link.static}
        self.newest = None

    def lookup(
        self, target: str, source: str, t: float | None = None, tolerance: float = 0.0
    ) -> Transform:
        """The transform from `source` into `target` at `t`, or at the latest common time.

        A link whose data ends within `tolerance` seconds of `t` holds its nearest pose.
        """
        up, down = self._path(target, source)
        if t is None:
            t, tolerance = self._latest(up + down), inf
        result = self._chain(up, t, tolerance)
        return self._chain(down, t, tolerance).inverse().after(result) if down else result

    def planar(self, target: str, source: str, t: float | None = None) -> Vector:
        """The x, y and yaw of `source` in `target`."""
        return self.lookup(target, source, t).planar()

    def latest(self, target: str, source: str) -> float:
        """The last time at which the two frames can be related; infinite if that never ends."""
        up, down = self._path(target, source)
        return self._latest(up + down)

    def stamps(self, frame: str) -> Sequence[float]:
        """When a frame's own pose was given, oldest first. Infinite if it holds for ever."""
        link = self._links.get(frame)
        if link is None:
            return ()
        return (inf,) if link.timeless else link.times

    def own_pose(self, frame: str, t: float) -> tuple[str, Transform]:
        """The parent of a frame that has stamps, and its pose there as near to `t` as is known."""
        link = self._links[frame]
        return link.parent, link.at(t)

    def frames(self) -> set[str]:
        """The names of all known frames."""
        return {*self._links, *(link.parent for link in self._links.values())}

    def ancestry(self, frame: str) -> list[str]:
        """The frame, its parent, and so on up to the root."""
        names = [frame.lstrip('/')]
        while (link := self._links.get(names[-1])) is not None:
            if len(names) > MAX_DEPTH:
                raise MissingTransform(f"TF has a loop above '{names[0]}'")
            names.append(link.parent)
        return names

    def carrier(self, frame: str) -> str:
        """The topmost frame that this one is rigidly attached to."""
        links = self._links
        return next(n for n in self.ancestry(frame) if n not in links or not links[n].static)

    def _path(self, target: str, source: str) -> tuple[list[str], list[str]]:
        """The frames from each end up to, but without, the first ancestor that they share."""
        up, down = self.ancestry(source), self.ancestry(target)
        if up[-1] != down[-1]:
            known = self.frames()
            absent = ' or '.join(f"'{names[0]}'" for names in (up, down) if names[0] not in known)
            cause = (
                f'TF has no frame {absent}'
                if absent
                else f"their trees, under '{up[-1]}' and '{down[-1]}', are not connected"
            )
            raise MissingTransform(f"no transform from '{up[0]}' to '{down[0]}': {cause}")
        while up and down and up[-1] == down[-1]:
            del up[-1], down[-1]
        return up, down

    def _latest(self, children: list[str]) -> float:
        return min((self.stamps(child)[-1] for child in children), default=inf)

    def _chain(self, children: list[str], t: float, tolerance: float) -> Transform:
        result = IDENTITY
        for child in children:
            link = self._links[child]
            early, late = link.times[0] - t, t - link.times[-1]
            if not link.timeless and max(early, late) > tolerance + 1e-6:
                cause = f'ends {late:.2f} s before' if late > 0 else f'starts {early:.2f} s after'
                raise MissingTransform(
                    f"the transform from '{child}' to '{link.parent}' {cause} the stamp"
                )
            result = link.at(t) if result is IDENTITY else link.at(t).after(result)
        return result

    def _make_room(self, t: float, static: bool) -> None:
        """Forget abandoned frames: some trackers make a new one for every person."""
        links = self._links
        if len(links) % 256 == 255 and not static:
            parents = {link.parent for link in links.values()}
            for child, link in list(links.items()):
                if not link.timeless and child not in parents and link.times[-1] < t - HISTORY:
                    del links[child]
        if len(links) >= MAX_TF_FRAMES:
            moving = (child for child, link in links.items() if not link.static)
            del links[next(moving, next(reversed(links)))]
