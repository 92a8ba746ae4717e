"""The encounter_monitor node: tracked people in; verdicts, markers and a speed limit out."""

from __future__ import annotations

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from visualization_msgs.msg import MarkerArray

from hri_social_nav import encounters
from hri_social_nav.people.model import Frame
from hri_social_nav.pipeline import displays, message_parts
from hri_social_nav.pipeline.message_parts import OK, Status
from hri_social_nav.pipeline.settings import FormulaSettings
from hri_social_nav.ros.interfaces import make
from hri_social_nav.ros.parameters import declare_settings
from hri_social_nav.ros.people_node import PeopleNode
from hri_social_nav.ros.process import run
from hri_social_nav.ros.speed_limit import SpeedLimiter
from hri_social_nav.ros.watched import WatchedTopics

_LINGER = 2.0  # Seconds for which an ended encounter stays in RViz.


class EncounterMonitor(PeopleNode):
    """Checks everyone who approaches the robot against a formula, and slows the robot."""

    def __init__(self) -> None:
        super().__init__('encounter_monitor')
        self._formula = declare_settings(self, FormulaSettings, self._load).formula
        self._monitor = encounters.EncounterMonitor(encounters.load_formulas(self._formula))
        self._limiter = SpeedLimiter(self, self.inputs.feed.transforms)
        self._running = 0
        self._shown: dict[int, tuple[float, encounters.Encounter]] = {}
        self._verdicts = self.create_publisher(DiagnosticArray, '~/verdicts', 100)
        self._displays = WatchedTopics(self)
        self._displays.add(MarkerArray, '~/markers', self._markers)

    def on_frames(self, frames: list[Frame]) -> None:
        """Monitor every frame."""
        for frame in frames:
            current = self._monitor.update(frame)
            self._limiter.update(frame, current)
            self._publish(frame.t, current)

    def on_tick(self) -> None:
        """Keep the speed limit current, and serve RViz."""
        self._limiter.tick(self.inputs.now, self.silent)
        self._displays.publish()

    def forget(self) -> None:
        """End the running encounters."""
        self._publish(self.inputs.now, self._monitor.finish())

    def on_jump(self) -> None:
        """Drop the speed limit too."""
        self.forget()
        self._shown.clear()
        self._limiter.reset()

    def close(self) -> None:
        """Nav2 keeps the last limit for ever."""
        self._limiter.close()
        self.forget()

    def statuses(self) -> list[Status]:
        """The formula in use."""
        values = {'formula': self._formula, 'running': self._running}
        return [Status('encounters', OK, f'{self._running} running.', values)]

    def _load(self, settings: FormulaSettings) -> None:
        monitor = encounters.EncounterMonitor(encounters.load_formulas(settings.formula))
        self.forget()
        self._monitor, self._formula = monitor, settings.formula
        self._shown.clear()
        self.get_logger().info(f'Loaded the formula {settings.formula}.')

    def _publish(self, t: float, current: list[encounters.Encounter]) -> None:
        if (current or self._running) and self._verdicts.get_subscription_count():
            rows = map(displays.verdict_row, current)
            self._verdicts.publish(message_parts.diagnostics(make, self.header(t), rows))
        self._running = sum(not encounter.ended for encounter in current)
        if current or self._shown:
            self._shown = {n: each for n, each in self._shown.items() if t - each[0] < _LINGER}
            self._shown.update((encounter.number, (t, encounter)) for encounter in current)
            self._displays.changed(t)

    def _markers(self, head: Any) -> Any:
        return displays.encounter_markers(make, head, (each for _, each in self._shown.values()))


def main() -> None:
    """Run the node."""
    run(EncounterMonitor)


if __name__ == '__main__':
    main()
