"""The groups of a recording, in the recording's own terms."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.tracker import GroupTracker
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames


def recorded_groups(
    scene: Scene, model: GroupModel | None = None
) -> Iterator[tuple[float, dict[int, list[str]]]]:
    """Each stamp, with the members of each group who have a row at that stamp.

    A member whose partners are all missing is left out. Where people are stamped in turn,
    a partner who had a row since the member's previous one is not missing.
    """
    tracker = GroupTracker(model)
    before: dict[str, float] = {}
    for frame in frames(scene):
        seen = dict(zip(frame.ids, frame.seen.tolist(), strict=True))
        groups = {}
        for number, names in tracker.update(frame).groups.items():
            present = [name for name in names if seen[name] == frame.t]
            previous = min((before.get(name, -inf) for name in present), default=inf)
            if sum(seen[name] > previous for name in names) > 1:
                groups[number] = present
        yield frame.t, groups
        before = seen
