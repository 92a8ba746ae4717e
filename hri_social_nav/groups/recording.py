"""The groups of a recording, in the recording's own terms."""

from __future__ import annotations

from collections.abc import Iterator

from hri_social_nav.groups.model import GroupModel
from hri_social_nav.groups.tracker import GroupTracker
from hri_social_nav.people.model import Scene
from hri_social_nav.people.playback import frames


def recorded_groups(
    scene: Scene, model: GroupModel | None = None
) -> Iterator[tuple[float, dict[int, list[str]]]]:
    """Each stamp, with those members of each group who have a row at that stamp."""
    tracker = GroupTracker(model)
    for frame in frames(scene):
        seen = dict(zip(frame.ids, (frame.seen == frame.t).tolist(), strict=True))
        groups = tracker.update(frame).groups
        yield frame.t, {n: [name for name in names if seen[name]] for n, names in groups.items()}
