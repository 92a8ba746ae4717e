"""The social_costmap node: tracked people in, cost grids for Nav2 and markers for RViz out."""

from __future__ import annotations

import time

from diagnostic_msgs.msg import DiagnosticArray
from visualization_msgs.msg import MarkerArray

from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline import displays, message_parts
from hri_social_nav.pipeline.grids import RollingWindow
from hri_social_nav.pipeline.mapping import Mapping, MapState
from hri_social_nav.pipeline.message_parts import Status
from hri_social_nav.pipeline.settings import CostSettings, GridSettings
from hri_social_nav.ros.grid_topics import GridTopic, MapGrid, RollingGrid, WholeRollingGrid
from hri_social_nav.ros.interfaces import make
from hri_social_nav.ros.parameters import declare_settings
from hri_social_nav.ros.people_node import PeopleNode
from hri_social_nav.ros.process import run
from hri_social_nav.ros.watched import WatchedTopics

_REPEAT = 0.15  # Seconds without a frame after which patches, which may be lost, are sent again.


class SocialCostmap(PeopleNode):
    """Publishes the social map as a local and a global grid."""

    def __init__(self) -> None:
        super().__init__('social_costmap')
        self._cost = declare_settings(self, CostSettings, self._set_cost)
        self._grids = self._create_grids(declare_settings(self, GridSettings))
        self._mapping = Mapping()
        self._state: MapState | None = None
        self._drawn = 0.0
        self._displays = WatchedTopics(self)
        self._displays.add(
            MarkerArray, '~/markers', lambda head: displays.people_markers(make, head, self._state)
        )
        self._displays.add(
            MarkerArray, '~/zones', lambda head: displays.zone_markers(make, head, self._state)
        )
        self._displays.add(
            DiagnosticArray,
            '~/groups',
            lambda head: message_parts.diagnostics(make, head, displays.group_rows(self._state)),
        )

    def on_frames(self, frames: list[Frame]) -> None:
        """Groups need every frame; the grids only the last."""
        for frame in frames:
            self._state = self._mapping.update(frame)
        self._draw()
        self._displays.changed(frames[-1].t)

    def on_tick(self) -> None:
        """Repeat patches, and serve RViz."""
        if time.monotonic() - self._drawn > _REPEAT:
            self._draw()
        else:
            for grid in self._grids:
                grid.sweep(self._cost.peak_cost)
        self._displays.publish()

    def forget(self) -> None:
        """Clear the cost. Groups are kept, since some trackers speak only every few seconds."""
        self._state = None
        self._draw()
        self._displays.changed(self.inputs.now)

    def on_jump(self) -> None:
        """Forget the groups too."""
        self._mapping = Mapping()
        self.forget()

    def close(self) -> None:
        """Nav2 keeps the last grid for ever."""
        for grid in self._grids:
            grid.withdraw()

    def statuses(self) -> list[Status]:
        """One row a grid."""
        return [grid.status() for grid in self._grids]

    def _create_grids(self, settings: GridSettings) -> list[GridTopic]:
        local = RollingGrid if settings.local_patches else WholeRollingGrid
        window = RollingWindow(settings.local_size, settings.local_resolution)
        grids: list[GridTopic] = [
            local(self, 'local', self.inputs.feed.settings.fixed_frame, window)
        ]
        if settings.global_mode == 'map':
            grids.append(MapGrid(self, settings.map_topic, latched=settings.map_transient_local))
        elif settings.global_mode == 'rolling':
            window = RollingWindow(settings.global_size, settings.global_resolution)
            grids.append(RollingGrid(self, 'global', settings.global_frame, window))
        return grids

    def _set_cost(self, settings: CostSettings) -> None:
        self._cost = settings

    def _draw(self) -> None:
        crowd = self._state.crowd(self._cost) if self._state else None
        for grid in self._grids:
            grid.draw(crowd, self._cost.peak_cost)
        self._drawn = time.monotonic()


def main() -> None:
    """Run the node."""
    run(SocialCostmap)


if __name__ == '__main__':
    main()
