"""The groups of a recording, in the recording's own terms."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress

from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.tracker import GroupTracker
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames


def recorded_groups(
    scene: Scene, model: GroupModel | None = None
) -> Iterator[tuple[float, dict[int, list[str]]]]:
    """Each stamp, with its groups of two or more people who have a row at that stamp."""
    tracker = GroupTracker(model)
    for frame in frames(scene):
        seen = set(compress(frame.ids, frame.seen == frame.t))
        present = {
            number: [name for name in names if name in seen]
            for number, names in tracker.update(frame).groups.items()
        }
        yield frame.t, {number: names for number, names in present.items() if len(names) > 1}
